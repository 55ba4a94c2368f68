package dev.weir.engine;

import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/// Reads DuckDB's JDBC results into [Value]s.
final class ResultReader {
  private ResultReader() {}

  static Result read(ResultSet results, int mostRows, long mostBytes) throws SQLException {
    ResultSetMetaData metadata = results.getMetaData();
    List<Column> columns = new ArrayList<>();
    for (int column = 1; column <= metadata.getColumnCount(); column++) {
      columns.add(new Column(metadata.getColumnLabel(column), metadata.getColumnTypeName(column)));
    }
    List<List<Value>> rows = new ArrayList<>();
    long bytes = 0;
    boolean hasMore;
    while ((hasMore = results.next()) && rows.size() < mostRows && bytes < mostBytes) {
      List<Value> row = new ArrayList<>(columns.size());
      for (int column = 1; column <= columns.size(); column++) {
        row.add(value(results.getObject(column)));
      }
      bytes += Rows.bytes(row);
      rows.add(row);
    }
    return new Result(new Rows(columns, rows), hasMore);
  }

  private static Value value(@Nullable Object cell) throws SQLException {
    return switch (cell) {
      case null -> Value.NULL;
      case Boolean flag -> Value.of(flag.booleanValue());
      case Double number -> Value.of(number.doubleValue());
      // Through its shortest decimal form, so that 0.1f is 0.1.
      case Float number -> Value.of(Double.parseDouble(number.toString()));
      case BigDecimal number -> new Value.Decimal(number);
      case BigInteger number -> Value.of(number);
      case Number number -> Value.of(number.longValue());
      case LocalDate date -> new Value.Date(date);
      case LocalTime time -> new Value.Time(time);
      case java.sql.Timestamp time -> new Value.Timestamp(time.toLocalDateTime());
      case OffsetDateTime time -> new Value.Moment(time.toInstant());
      case Blob blob -> Value.Bytes.of(blob.getBytes(1, Math.toIntExact(blob.length())));
      case Array array -> items((Object[]) array.getArray());
      case DuckDBStruct struct -> entries(struct.getMap());
      case Map<?, ?> map -> entries(map);
      default -> Value.of(cell.toString());
    };
  }

  private static Value items(Object[] cells) throws SQLException {
    List<Value> values = new ArrayList<>();
    for (Object cell : cells) {
      values.add(value(cell));
    }
    return new Value.Items(values);
  }

  private static Value entries(Map<?, ?> map) throws SQLException {
    List<Value.Entry> entries = new ArrayList<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      entries.add(new Value.Entry(value(entry.getKey()), value(entry.getValue())));
    }
    return new Value.Entries(entries);
  }
}
