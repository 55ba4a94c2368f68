package dev.weir.engine;

import dev.weir.config.Folders;
import dev.weir.engine.Session.Expected;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.BooleanSupplier;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBResultSetMetaData;
import org.duckdb.QueryProgress;
import org.duckdb.StatementReturnType;
import org.jspecify.annotations.Nullable;

/// One DuckDB instance in a worker, locked to its sandbox's folders and its own spill folder.
final class DuckInstance {
  static final Result NO_ROWS = new Result(new Rows(List.of(), List.of()), false);

  private static final int MOST_PREPARED = 16;

  /// A whole result within these is sent in the reply.
  private static final int FEW_ROWS = 1000;

  private static final long FEW_BYTES = 1 << 20;

  private interface Reading {
    Result of(ResultReader reader) throws SQLException, IOException;
  }

  private final Path folder;
  private final DuckDBConnection connection;

  /// The least recently used first.
  private final SequencedMap<String, DuckDBPreparedStatement> prepared = new LinkedHashMap<>();

  private volatile @Nullable DuckDBPreparedStatement running;

  /// An instance that is not yet locked to a sandbox.
  static DuckDBConnection connect() throws SQLException {
    return DuckDb.open(Map.of("threads", "1"));
  }

  DuckInstance(DuckDBConnection connection, Request.Open open) throws SQLException, IOException {
    folder = Files.createDirectories(Path.of(open.spillFolder()));
    this.connection = connection;
    RowFeed.register(connection, folder);
    // Data files never change, so their footers can be remembered. The rewriter turns some averages
    // into a sum over a count, which rounds twice, so their last digit would depend on the plan.
    // Keys within a range of 2^16, as foreign keys often are, are grouped in an array.

    DuckDb.execute(
        connection,
        Sql.of(
            """
            SET threads = %s;
            SET memory_limit = %s;
            SET temp_directory = %s;
            SET max_temp_directory_size = %s;
            SET parquet_metadata_cache = true;
            SET perfect_ht_threshold = 16;
            SET disabled_optimizers = 'aggregate_function_rewriter';
            SET allowed_directories = [%s];
            SET allowed_paths = [%s];
            SET enable_external_access = false;
            SET lock_configuration = true\
            """,
            Sql.number(open.threads()),
            Sql.literal(open.memory() + "B"),
            Sql.literal(open.spillFolder()),
            Sql.literal(open.spill() + "B"),
            Sql.list(open.folders(), Sql::literal),
            Sql.list(open.files(), Sql::literal)));
  }

  void install(Extension extension) throws SQLException {
    extension.register(connection);
  }

  Result run(Sql sql, int mostRows, long mostBytes) throws SQLException, IOException {
    Expected expected = mostRows > FEW_ROWS ? Expected.MANY_ROWS : Expected.FEW_ROWS;
    return run(sql, expected, reader -> reader.head(mostRows, mostBytes));
  }

  /// If the result says that it has more, all its rows are in the instance's folder instead.
  Result runWhole(Sql sql, Expected expected, long mostBytes, BooleanSupplier isCancelled)
      throws SQLException, IOException {
    return run(
        sql,
        expected,
        reader -> {
          Result head = reader.head(FEW_ROWS, FEW_BYTES);
          if (!head.hasMore()) {
            return head;
          }
          PackedTable.write(head.rows().rows(), reader, folder, mostBytes, isCancelled);
          return new Result(new Rows(head.rows().columns(), List.of()), true);
        });
  }

  /// Closing the results frees the rows that were not read.
  private static Result read(DuckDBPreparedStatement statement, Reading reading)
      throws SQLException, IOException {
    try (ResultSet results = statement.getResultSet()) {
      return reading.of(new JdbcReader(results));
    }
  }

  private Result run(Sql sql, Expected expected, Reading reading) throws SQLException, IOException {
    try {
      if (!sql.parameters().isEmpty()) {
        return runPrepared(sql, reading);
      }
      return expected == Expected.MANY_ROWS ? runInChunks(sql, reading) : runOnce(sql, reading);
    } finally {
      running = null;
    }
  }

  /// Preparing it first would have DuckDB plan it twice.
  private Result runOnce(Sql sql, Reading reading) throws SQLException, IOException {
    try (DuckDBPreparedStatement statement =
        connection.createStatement().unwrap(DuckDBPreparedStatement.class)) {
      running = statement;
      return statement.execute(sql.text()) ? read(statement, reading) : NO_ROWS;
    }
  }

  /// Preparing tells the columns' types beforehand, as no parameter can change them.
  private Result runInChunks(Sql sql, Reading reading) throws SQLException, IOException {
    try (DuckDBPreparedStatement statement = connection.prepare(sql.text())) {
      running = statement;
      if (statement.getParameterMetaData().getParameterCount() > 0) {
        // Only this way does the error name the placeholders that lack a value.
        return runOnce(sql, reading);
      }
      DuckDBResultSetMetaData metadata =
          statement.getMetaData().unwrap(DuckDBResultSetMetaData.class);
      List<Column> columns = ResultReader.columnsOf(metadata);
      if (metadata.getReturnType() != StatementReturnType.QUERY_RESULT
          || !ChunkReader.canRead(columns)) {
        return statement.execute() ? read(statement, reading) : NO_ROWS;
      }
      try (DuckDBChunkedResult results = statement.query()) {
        return reading.of(new ChunkReader(results, columns));
      }
    }
  }

  /// A statement is kept for other values, unless it fails: the driver then closes it.
  private Result runPrepared(Sql sql, Reading reading) throws SQLException, IOException {
    DuckDBPreparedStatement kept = prepared.remove(sql.text());
    DuckDBPreparedStatement statement = kept == null ? connection.prepare(sql.text()) : kept;
    try {
      for (int index = 0; index < sql.parameters().size(); index++) {
        statement.setObject(index + 1, parameter(sql.parameters().get(index)));
      }
      running = statement;
      Result result = statement.execute() ? read(statement, reading) : NO_ROWS;
      prepared.put(sql.text(), statement);
      if (prepared.size() > MOST_PREPARED) {
        prepared.pollFirstEntry().getValue().close();
      }
      return result;
    } catch (SQLException | IOException | RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  /// Anything else is bound as text, which its statement casts.
  private static @Nullable Object parameter(Value value) {
    return switch (value) {
      case Value.Null _ -> null;
      case Value.Bool(boolean flag) -> flag;
      case Value.Int(long number) -> number;
      case Value.Real(double number) -> number;
      default -> DuckText.of(value, DuckText.ANY);
    };
  }

  /// From any thread.
  void cancel() {
    try {
      if (running != null) {
        DriverInternals.interrupt(connection);
      }
    } catch (SQLException _) {
      // It has just finished.
    }
  }

  /// From any thread. It is 0 where DuckDB cannot tell.
  double progress() {
    DuckDBPreparedStatement statement = running;
    try {
      QueryProgress progress = statement == null ? null : statement.getQueryProgress();
      return progress == null ? 0 : Math.max(0, progress.getPercentage() / 100);
    } catch (SQLException _) {
      return 0;
    }
  }

  void close() throws SQLException, IOException {
    connection.close();
    Folders.delete(folder);
  }
}
