package dev.weir.engine;

import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/// Opens DuckDB in this process. Outside a worker that is only for SQL which Weir itself wrote,
/// such as a load's.
public final class DuckDb {
  static {
    if (ModuleLayer.boot().findModule("jdk.jfr").isPresent()) {
      skipFlightRecorder();
    }
  }

  private DuckDb() {}

  /// The driver would set up Flight Recorder, for an event that Weir never turns on. That is a
  /// third of a worker's start, and no option prevents it.
  private static void skipFlightRecorder() {
    try {
      Field isDone =
          Class.forName("org.duckdb.DuckDBMemoryMonitor").getDeclaredField("initialized");
      isDone.setAccessible(true);
      isDone.setBoolean(null, true);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("DuckDB's driver has changed", e);
    }
  }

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
