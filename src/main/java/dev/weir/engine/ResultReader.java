package dev.weir.engine;

import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/// One pass over the rows that a statement gave.
sealed interface ResultReader permits JdbcReader, ChunkReader {
  List<Column> columns();

  boolean hasNext();

  List<Value> next() throws SQLException;

  default Result head(int mostRows, long mostBytes) throws SQLException {
    List<List<Value>> rows = new ArrayList<>();
    long bytes = 0;
    while (hasNext() && rows.size() < mostRows && bytes < mostBytes) {
      rows.add(next());
      bytes += Rows.bytes(rows.getLast());
    }
    return new Result(new Rows(columns(), rows), hasNext());
  }

  static List<Column> columnsOf(ResultSetMetaData metadata) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int column = 1; column <= metadata.getColumnCount(); column++) {
      columns.add(new Column(metadata.getColumnLabel(column), metadata.getColumnTypeName(column)));
    }
    return columns;
  }
}
