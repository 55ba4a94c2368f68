package dev.weir.datasets.models.connections;

import dev.weir.table.Value;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// DuckDB's type for each of PostgreSQL's and MySQL's. Those it has no like of stay text.
final class ServerTypes {
  private static final ColumnReader BLOB = new ColumnReader.FromBytes("BLOB", Value.Bytes::of);
  private static final ColumnReader FLOAT =
      new ColumnReader.FromText("FLOAT", text -> Value.of(Double.parseDouble(text)));
  private static final ColumnReader DOUBLE =
      new ColumnReader.FromText("DOUBLE", text -> Value.of(Double.parseDouble(text)));

  private ServerTypes() {}

  static ColumnReader postgres(String type, ResultSetMetaData metadata, int column)
      throws SQLException {
    if (metadata.getColumnType(column) == Types.ARRAY && type.startsWith("_")) {
      return new ListColumn(postgres(type.substring(1), metadata, column));
    }
    return switch (type) {
      case "bool" -> new ColumnReader.FromText("BOOLEAN", text -> Value.of(text.equals("t")));
      case "int2", "smallserial" -> integer("SMALLINT");
      case "int4", "serial" -> integer("INTEGER");
      case "int8", "bigserial", "oid" -> integer("BIGINT");
      case "float4" -> FLOAT;
      case "float8" -> DOUBLE;
      case "numeric" -> decimal(metadata, column);
      case "bytea" -> BLOB;
      case "uuid" -> text("UUID");
      case "time" -> text("TIME");
      case "timetz" -> text("TIMETZ");
      case "date" -> postgresMoment("DATE");
      case "timestamp" -> postgresMoment("TIMESTAMP");
      case "timestamptz" -> postgresMoment("TIMESTAMP WITH TIME ZONE");
      case "interval" ->
          new ColumnReader.FromText("INTERVAL", text -> Value.of(text.replace("+", "")));
      default -> text("VARCHAR");
    };
  }

  static ColumnReader mysql(String type, ResultSetMetaData metadata, int column)
      throws SQLException {
    return switch (type) {
      case "TINYINT", "TINYINT UNSIGNED", "SMALLINT", "YEAR" -> integer("SMALLINT");
      case "SMALLINT UNSIGNED", "MEDIUMINT", "MEDIUMINT UNSIGNED", "INTEGER" -> integer("INTEGER");
      case "INTEGER UNSIGNED", "BIGINT" -> integer("BIGINT");
      case "BIGINT UNSIGNED" -> text("UBIGINT");
      case "BIT" ->
          new ColumnReader.FromBytes("UBIGINT", bits -> Value.of(new BigInteger(1, bits)));
      case "FLOAT", "FLOAT UNSIGNED" -> FLOAT;
      case "DOUBLE", "DOUBLE UNSIGNED" -> DOUBLE;
      case "DECIMAL", "DECIMAL UNSIGNED" -> decimal(metadata, column);
      case "DATE" -> mysqlMoment("DATE");
      case "DATETIME", "TIMESTAMP" -> mysqlMoment("TIMESTAMP");
      case "TIME" -> new MysqlTimeColumn();
      case String _ when type.matches(".*(BLOB|BINARY)|GEOMETRY") -> BLOB;
      default -> text("VARCHAR");
    };
  }

  private static ColumnReader text(String type) {
    return new ColumnReader.FromText(type, Value::of);
  }

  private static ColumnReader integer(String type) {
    return new ColumnReader.FromText(type, text -> Value.of(Long.parseLong(text)));
  }

  private static ColumnReader decimal(ResultSetMetaData metadata, int column) throws SQLException {
    return new DecimalColumn(
        metadata.getColumnLabel(column), metadata.getPrecision(column), metadata.getScale(column));
  }

  /// DuckDB has the era in brackets, after the date.
  private static ColumnReader postgresMoment(String type) {
    return new ColumnReader.FromText(
        type,
        text ->
            Value.of(
                text.endsWith(" BC") ? text.replaceFirst("(\\S+)(.*) BC", "$1 (BC)$2") : text));
  }

  /// MySQL's date of zeros stands for none.
  private static ColumnReader mysqlMoment(String type) {
    return new ColumnReader.FromText(
        type, text -> text.startsWith("0000-00-00") ? Value.NULL : Value.of(text));
  }

  /// A PostgreSQL array of one dimension.
  private record ListColumn(ColumnReader item) implements ColumnReader {
    private static final int ITEM_COLUMN = 2;

    @Override
    public Value read(ResultSet results, int column) throws SQLException {
      Array array = results.getArray(column);
      if (array == null) {
        return Value.NULL;
      }
      if (results.getString(column).startsWith("{{")) {
        throw new StatementFailure("an array has several dimensions. Cast it to text.");
      }
      List<Value> items = new ArrayList<>();
      try (ResultSet rows = array.getResultSet()) {
        while (rows.next()) {
          items.add(item.read(rows, ITEM_COLUMN));
        }
      }
      return new Value.Items(items);
    }

    @Override
    public String type() {
      return item.type() + "[]";
    }
  }

  /// MySQL's `TIME` is a time of day or a length of time, of up to 838 hours either way.
  private static final class MysqlTimeColumn implements ColumnReader {
    private static final Pattern TIME_OF_DAY = Pattern.compile("([01]\\d|2[0-3]):.*");

    private boolean hasLengths;

    @Override
    public Value read(ResultSet results, int column) throws SQLException {
      String text = results.getString(column);
      hasLengths |= text != null && !TIME_OF_DAY.matcher(text).matches();
      return Value.of(text);
    }

    @Override
    public String type() {
      return hasLengths ? "INTERVAL" : "TIME";
    }
  }
}
