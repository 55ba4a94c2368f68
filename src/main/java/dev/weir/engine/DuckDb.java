package dev.weir.engine;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/// Opens DuckDB in this process. Outside a worker that is only for SQL which Weir itself wrote,
/// such as a load's.
public final class DuckDb {
  private DuckDb() {}

  /// A new instance in memory, in UTC, that fetches no extension. Results are not streamed, as the
  /// driver then loses the text of an error.
  public static DuckDBConnection open(Map<String, String> options) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(options);
    properties.putAll(
        Map.of("autoinstall_known_extensions", "false", "autoload_known_extensions", "false"));
    DuckDBConnection connection =
        new DuckDBDriver().connect("jdbc:duckdb:", properties).unwrap(DuckDBConnection.class);
    execute(
        connection,
        Sql.of(
            "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET"
                + " enable_progress_bar = true; SET enable_progress_bar_print = false; SET"
                + " progress_bar_time = 0"));
    return connection;
  }

  /// Runs statements that have no parameters.
  public static void execute(Connection connection, Sql sql) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      statement.execute(sql.text());
    }
  }
}
