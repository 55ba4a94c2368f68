package dev.weir.engine;

import dev.weir.config.Folders;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.QueryProgress;
import org.jspecify.annotations.Nullable;

/// One DuckDB instance in a worker, locked to its sandbox's folders and its own spill folder.
final class DuckInstance {
  static final Result NO_ROWS = new Result(new Rows(List.of(), List.of()), false);

  private final Path folder;
  private final DuckDBConnection connection;
  private volatile @Nullable DuckDBPreparedStatement running;

  DuckInstance(Request.Open open) throws SQLException, IOException {
    folder = Files.createDirectories(Path.of(open.spillFolder()));
    connection =
        DuckDb.open(
            Map.of(
                "threads",
                Integer.toString(open.threads()),
                "memory_limit",
                open.memory() + "B",
                "temp_directory",
                open.spillFolder(),
                "max_temp_directory_size",
                open.spill() + "B"));
    RowFeed.register(connection, folder);
    // Data files never change, so their footers can be remembered.
    DuckDb.execute(
        connection,
        Sql.of(
            """
            SET parquet_metadata_cache = true;
            SET allowed_directories = [%s];
            SET enable_external_access = false;
            SET lock_configuration = true\
            """,
            Sql.list(open.folders(), Sql::literal)));
  }

  void install(Extension extension) throws SQLException {
    extension.register(connection);
  }

  Result run(Sql sql, int mostRows, long mostBytes) throws SQLException {
    try (DuckDBPreparedStatement statement = connection.prepare(sql.text())) {
      for (int index = 0; index < sql.parameters().size(); index++) {
        statement.setObject(index + 1, parameter(sql.parameters().get(index)));
      }
      running = statement;
      return statement.execute()
          ? ResultReader.read(statement.getResultSet(), mostRows, mostBytes)
          : NO_ROWS;
    } finally {
      running = null;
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
    DuckDBPreparedStatement statement = running;
    try {
      if (statement != null) {
        statement.cancel();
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
