package dev.weir.datasets.models.connections;

import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.engine.RowStream;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// Reads a JDBC result as the values and types that DuckDB holds without loss.
final class JdbcRows {
  private JdbcRows() {}

  static List<Column> drain(ResultSet results, Dialect dialect, RowStream.Sink sink, long mostBytes)
      throws SQLException, IOException, InterruptedException {
    ResultSetMetaData metadata = results.getMetaData();
    List<String> names = new ArrayList<>();
    List<ColumnReader> readers = new ArrayList<>();
    for (int column = 1; column <= metadata.getColumnCount(); column++) {
      names.add(metadata.getColumnLabel(column));
      readers.add(reader(metadata, column, dialect));
    }
    long bytes = 0;
    while (results.next()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedException();
      }
      List<Value> row = new ArrayList<>(readers.size());
      for (ColumnReader reader : readers) {
        row.add(reader.read(results, row.size() + 1));
      }
      bytes += Rows.bytes(row);
      if (bytes > mostBytes) {
        throw Refusal.of(
                CommonCode.TOO_LARGE, "A dbview gave over %,d MB of rows.", mostBytes >> 20)
            .next("Select less, or have the operator raise query_spill.");
      }
      sink.accept(row);
    }
    return IntStream.range(0, names.size())
        .mapToObj(index -> new Column(names.get(index), readers.get(index).type()))
        .toList();
  }

  static List<Column> declared(ResultSet results, Dialect dialect) throws SQLException {
    ResultSetMetaData metadata = results.getMetaData();
    List<Column> columns = new ArrayList<>();
    for (int column = 1; column <= metadata.getColumnCount(); column++) {
      String type =
          switch (dialect == Dialect.SQLITE ? metadata.getColumnTypeName(column) : "") {
            case "DATE" -> "DATE";
            case "DATETIME", "TIMESTAMP" -> "TIMESTAMP";
            default -> reader(metadata, column, dialect).type();
          };
      columns.add(new Column(metadata.getColumnLabel(column), type));
    }
    return columns;
  }

  private static ColumnReader reader(ResultSetMetaData metadata, int column, Dialect dialect)
      throws SQLException {
    String type = metadata.getColumnTypeName(column);
    return switch (dialect) {
      case SQLITE -> new SqliteColumn(type);
      case POSTGRES -> ServerTypes.postgres(type, metadata, column);
      case MYSQL -> ServerTypes.mysql(type, metadata, column);
      case DUCKDB -> throw new IllegalArgumentException("Workers read DuckDB");
    };
  }
}
