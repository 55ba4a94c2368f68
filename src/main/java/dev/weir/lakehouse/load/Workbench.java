package dev.weir.lakehouse.load;

import dev.weir.config.Folders;
import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.store.Transaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/// A DuckDB in this process and a folder, for the length of one load. Closing removes the folder.
public final class Workbench implements AutoCloseable {
  private final Path folder;
  private final DuckDBConnection connection;

  public Workbench(Path parent) throws IOException {
    folder = Files.createTempDirectory(parent, "load-");
    try {
      connection = DuckDb.open(Map.of("temp_directory", folder.resolve("spill").toString()));
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  Path folder() {
    return folder;
  }

  <T> List<T> query(Sql sql, Transaction.RowReader<T> reader)
      throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql.text())) {
      List<T> found = new ArrayList<>();
      while (rows.next()) {
        found.add(reader.read(rows));
      }
      return found;
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  void execute(Sql statements) throws IOException {
    try {
      DuckDb.execute(connection, statements);
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  /// Makes `table` anew, with a number for each row of `query`, in their order.
  void number(Sql query, String table, Transaction.RowReader<Integer> numbering)
      throws IOException {
    execute(Sql.of("CREATE OR REPLACE TABLE %s (number INTEGER)", Sql.name(table)));
    try (java.sql.Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query.text());
        DuckDBAppender appender = connection.createAppender(table)) {
      while (rows.next()) {
        appender.beginRow().append(numbering.read(rows).intValue()).endRow();
      }
    } catch (SQLException e) {
      throw failed(e);
    }
  }

  private static IOException failed(SQLException cause) {
    return new IOException(
        String.valueOf(cause.getMessage()).lines().findFirst().orElse(""), cause);
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    } finally {
      Folders.delete(folder);
    }
  }
}
