package dev.weir.engine;

import dev.weir.table.Column;
import dev.weir.table.Value;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;

/// Reads results straight from DuckDB's vectors. JDBC calls back into the JVM for each text, which
/// takes three times as long, but it alone reads every type.
final class ChunkReader implements ResultReader {
  private interface Getter {
    Value get(DuckDBReadableVector vector, long row) throws SQLException;
  }

  private final DuckDBChunkedResult results;
  private final List<Column> columns;
  private final Getter[] getters;
  private final DuckDBReadableVector[] vectors;
  private long rowsInChunk;
  private long row;

  ChunkReader(DuckDBChunkedResult results, List<Column> columns) throws SQLException {
    this.results = results;
    this.columns = columns;
    getters = columns.stream().map(column -> getter(column).orElseThrow()).toArray(Getter[]::new);
    vectors = new DuckDBReadableVector[getters.length];
    fetch();
  }

  static boolean canRead(List<Column> columns) {
    return columns.stream().allMatch(column -> getter(column).isPresent());
  }

  private static Optional<Getter> getter(Column column) {
    DuckType type = new DuckType(column.type());
    return Optional.ofNullable(
        switch (type.kind()) {
          case "BOOLEAN" -> (vector, row) -> Value.of(vector.getBoolean(row));
          case "TINYINT" -> (vector, row) -> Value.of(vector.getByte(row));
          case "SMALLINT" -> (vector, row) -> Value.of(vector.getShort(row));
          case "INTEGER" -> (vector, row) -> Value.of(vector.getInt(row));
          case "BIGINT" -> (vector, row) -> Value.of(vector.getLong(row));
          case "HUGEINT" -> (vector, row) -> Value.of(vector.getHugeInt(row));
          case "DOUBLE" -> (vector, row) -> Value.of(vector.getDouble(row));
          case "DECIMAL" -> (vector, row) -> new Value.Decimal(vector.getBigDecimal(row));
          case "VARCHAR" -> (vector, row) -> Value.of(vector.getString(row));
          case "FLOAT" -> (vector, row) -> JdbcReader.value(vector.getFloat(row), type);
          case "DATE" -> (vector, row) -> JdbcReader.value(vector.getLocalDate(row), type);
          case "TIMESTAMP" -> (vector, row) -> JdbcReader.value(vector.getLocalDateTime(row), type);
          default -> null;
        });
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    return row < rowsInChunk;
  }

  @Override
  public List<Value> next() throws SQLException {
    Value[] values = new Value[vectors.length];
    for (int column = 0; column < values.length; column++) {
      DuckDBReadableVector vector = vectors[column];
      values[column] = vector.isNull(row) ? Value.NULL : getters[column].get(vector, row);
    }
    row++;
    fetch();
    return Arrays.asList(values);
  }

  /// Moves on to a chunk that has a row left, if there is one.
  private void fetch() throws SQLException {
    while (!hasNext()) {
      if (!results.nextChunk()) {
        DriverInternals.requireComplete(results);
        return;
      }
      DuckDBDataChunkReader chunk = results.chunk();
      Arrays.setAll(vectors, chunk::vector);
      rowsInChunk = chunk.rowCount();
      row = 0;
    }
  }
}
