package dev.weir.engine;

import dev.weir.table.Column;
import dev.weir.table.Value;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;

/// Carries rows from the server into DuckDB: the server writes it to a file in the instance's own
/// folder, and a table function reads it. That is several times faster than DuckDB's appender.
///
/// Whole numbers and doubles travel as they are. Any other value travels as text, and is cast to
/// its column's type.
final class RowFeed implements DuckDBTableFunction<List<Column>, RowFeed.Cursor, Object> {
  private static final String FUNCTION = "weir_row_feed";
  private static final String ROWS = "feed-rows";
  private static final String HEADER = "feed-header";
  private static final int BUFFER = 1 << 16;

  static final class Cursor {
    private final ValueCodec.Streamed in;
    private final List<Column> columns;
    private long rowsLeft;

    private Cursor(Path folder) throws IOException {
      try (ValueCodec.Streamed header =
          new ValueCodec.Streamed(
              new BufferedInputStream(Files.newInputStream(folder.resolve(HEADER))))) {
        columns = ValueCodec.readColumns(header);
        rowsLeft = header.readLong();
      }
      in =
          new ValueCodec.Streamed(
              new BufferedInputStream(Files.newInputStream(folder.resolve(ROWS)), BUFFER));
    }
  }

  private final Path folder;

  private RowFeed(Path folder) {
    this.folder = folder;
  }

  static void clear(Path folder) throws IOException {
    Files.deleteIfExists(folder.resolve(ROWS));
    Files.deleteIfExists(folder.resolve(HEADER));
  }

  /// In the server: writes the files, and returns the subquery that reads them.
  static Sql write(RowStream stream, Path folder) throws IOException, InterruptedException {
    List<Column> columns;
    try (RowWriter rows = new RowWriter(folder.resolve(ROWS));
        DataOutputStream header =
            new DataOutputStream(
                new BufferedOutputStream(Files.newOutputStream(folder.resolve(HEADER))))) {
      columns = stream.drainTo(rows);
      ValueCodec.writeColumns(header, columns);
      header.writeLong(rows.rowCount());
    }
    List<Sql> typed =
        IntStream.range(0, columns.size())
            .mapToObj(index -> typed(index, columns.get(index)))
            .toList();
    return Sql.of("(SELECT %s FROM " + FUNCTION + "())", Sql.join(", ", typed));
  }

  private static Sql typed(int index, Column column) {
    // A cast takes only the coordinate systems that DuckDB knows without its spatial extension.
    if (column.type().startsWith("GEOMETRY(")) {
      Sql crs = Sql.of(column.type().substring("GEOMETRY".length()));
      return Sql.of(
          "ST_SetCRS(CAST(c%s AS GEOMETRY), %s) AS %s",
          Sql.number(index), crs, Sql.name(column.name()));
    }
    return Sql.of(
        "CAST(c%s AS %s) AS %s", Sql.number(index), Sql.of(column.type()), Sql.name(column.name()));
  }

  /// In the worker.
  static void register(Connection duckdb, Path instanceFolder) throws SQLException {
    DuckDBFunctions.tableFunction()
        .withName(FUNCTION)
        .withFunction(new RowFeed(instanceFolder))
        .register(duckdb);
  }

  @Override
  public List<Column> bind(DuckDBTableFunctionBindInfo info) throws IOException {
    Cursor cursor = new Cursor(folder);
    cursor.in.close();
    for (int index = 0; index < cursor.columns.size(); index++) {
      info.addResultColumn("c" + index, carrier(cursor.columns.get(index)));
    }
    return cursor.columns;
  }

  private static DuckDBColumnType carrier(Column column) {
    return switch (column.type()) {
      case "TINYINT", "SMALLINT", "INTEGER", "BIGINT" -> DuckDBColumnType.BIGINT;
      case "FLOAT", "DOUBLE" -> DuckDBColumnType.DOUBLE;
      default -> DuckDBColumnType.VARCHAR;
    };
  }

  @Override
  public Cursor init(DuckDBTableFunctionInitInfo info) throws IOException {
    info.setMaxThreads(1);
    return new Cursor(folder);
  }

  @Override
  public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter chunk)
      throws IOException {
    Cursor cursor = info.getInitData();
    long rows = Math.min(cursor.rowsLeft, chunk.capacity());
    List<DuckDBWritableVector> vectors =
        LongStream.range(0, chunk.columnCount()).mapToObj(chunk::vector).toList();
    for (long row = 0; row < rows; row++) {
      for (int column = 0; column < vectors.size(); column++) {
        set(
            vectors.get(column),
            new DuckType(cursor.columns.get(column).type()),
            row,
            ValueCodec.read(cursor.in));
      }
    }
    cursor.rowsLeft -= rows;
    if (cursor.rowsLeft == 0) {
      cursor.in.close();
    }
    return rows;
  }

  private static void set(DuckDBWritableVector vector, DuckType type, long row, Value value) {
    switch (value) {
      case Value.Null _ -> vector.setNull(row);
      case Value.Int(long number) when vector.getType() == DuckDBColumnType.BIGINT ->
          vector.setLong(row, number);
      case Value.Real(double number) when vector.getType() == DuckDBColumnType.DOUBLE ->
          vector.setDouble(row, number);
      case Value.Int(long number) when vector.getType() == DuckDBColumnType.DOUBLE ->
          vector.setDouble(row, (double) number);
      default -> vector.setString(row, DuckText.of(value, type));
    }
  }
}
