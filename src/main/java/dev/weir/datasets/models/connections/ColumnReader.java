package dev.weir.datasets.models.connections;

import dev.weir.table.Value;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.function.Function;

/// Reads one column of a JDBC result.
interface ColumnReader {
  /// A whole number or a double as such; anything else may be the text that DuckDB casts.
  Value read(ResultSet results, int column) throws SQLException;

  /// DuckDB's type for all the values read so far.
  String type();

  /// A column whose type is known, and whose values are made from their text.
  record FromText(String type, Function<String, Value> parser) implements ColumnReader {
    @Override
    public Value read(ResultSet results, int column) throws SQLException {
      String text = results.getString(column);
      return text == null ? Value.NULL : parser.apply(text);
    }
  }

  /// A column whose type is known, and whose values are made from their bytes.
  record FromBytes(String type, Function<byte[], Value> parser) implements ColumnReader {
    @Override
    public Value read(ResultSet results, int column) throws SQLException {
      byte[] bytes = results.getBytes(column);
      return bytes == null ? Value.NULL : parser.apply(bytes);
    }
  }
}
