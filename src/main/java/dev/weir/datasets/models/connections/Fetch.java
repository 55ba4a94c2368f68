package dev.weir.datasets.models.connections;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One query on an outside database. JDBC cannot be interrupted, so a thread of its own runs it,
/// and the caller waits and cancels.
final class Fetch {
  private static final Logger LOG = LoggerFactory.getLogger(Fetch.class);
  private static final int ROWS_AT_ONCE = 5000;
  private static final Duration CANCEL_INTERVAL = Duration.ofMillis(100);
  private static final int CANCEL_ATTEMPTS = 20;

  /// PostgreSQL cannot tell the type of a parameter from its place.
  private static final String INDETERMINATE_TYPE = "42P18";

  interface Reader {
    List<Column> read(ResultSet results) throws SQLException, IOException, InterruptedException;
  }

  private final Pool pool;
  private final Database.Outside database;
  private final Sql query;
  private volatile @Nullable PreparedStatement running;

  Fetch(Pool pool, Database.Outside database, Sql query) {
    this.pool = pool;
    this.database = database;
    this.query = query;
  }

  List<Column> await(Duration limit, Reader reader) throws IOException, InterruptedException {
    FutureTask<List<Column>> task = new FutureTask<>(() -> run(reader));
    Thread thread = Thread.ofPlatform().name("fetch").daemon().start(task);
    try {
      return task.get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfUnchecked(cause);
      throw cause instanceof IOException failure ? failure : new IOException(cause);
    } catch (TimeoutException _) {
      throw Refusal.of(
              CommonCode.TIMEOUT,
              "The connection '%s' took over %s s, and its query was stopped.",
              database.name(),
              limit.toMillis() / 1000.0)
          .next("Select less, or have the operator raise connection_timeout_seconds.");
    } finally {
      if (task.cancel(true)) {
        Thread.ofVirtual().name("cancel").start(() -> stop(thread));
      }
    }
  }

  /// A cancel that comes before its statement has started is lost, so it is repeated.
  private void stop(Thread thread) {
    try {
      for (int attempt = 0; attempt < CANCEL_ATTEMPTS && thread.isAlive(); attempt++) {
        PreparedStatement statement = running;
        if (statement != null) {
          statement.cancel();
        }
        thread.join(CANCEL_INTERVAL);
      }
    } catch (SQLException | InterruptedException e) {
      LOG.debug("Could not cancel a query on '{}': {}", database.name(), e.getClass());
    }
  }

  private List<Column> run(Reader reader) throws IOException, InterruptedException {
    Connection connection = connect();
    boolean isReturned = false;
    try {
      List<Column> columns = read(connection, reader);
      if (!Thread.interrupted()) {
        pool.giveBack(database, connection);
        isReturned = true;
      }
      return columns;
    } catch (SQLException e) {
      throw new StatementFailure(withoutCredentials(e));
    } finally {
      if (!isReturned) {
        Pool.discard(connection);
      }
    }
  }

  /// Python's drivers give PostgreSQL a text with no type, so that it compares with a date too.
  private List<Column> read(Connection connection, Reader reader)
      throws SQLException, IOException, InterruptedException {
    try {
      return read(
          connection, reader, database.dialect() == Dialect.POSTGRES ? Types.OTHER : Types.VARCHAR);
    } catch (SQLException e) {
      if (!INDETERMINATE_TYPE.equals(e.getSQLState())) {
        throw e;
      }
      connection.rollback();
      return read(connection, reader, Types.VARCHAR);
    }
  }

  /// After a failure the statement is left to end with its connection: closing it would first read
  /// all the rows that MySQL still has to send.
  private List<Column> read(Connection connection, Reader reader, int textType)
      throws SQLException, IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    PreparedStatement statement = connection.prepareStatement(query.text());
    statement.setFetchSize(ROWS_AT_ONCE);
    for (int index = 0; index < query.parameters().size(); index++) {
      bind(statement, index + 1, query.parameters().get(index), textType);
    }
    running = statement;
    List<Column> columns = reader.read(statement.executeQuery());
    running = null;
    statement.close();
    return columns;
  }

  private void bind(PreparedStatement statement, int index, Value value, int textType)
      throws SQLException {
    boolean hasDates = database.dialect() != Dialect.SQLITE;
    switch (value) {
      case Value.Null _ -> statement.setNull(index, textType);
      case Value.Bool(boolean flag) -> statement.setBoolean(index, flag);
      case Value.Int(long number) when number == (int) number ->
          statement.setInt(index, (int) number);
      case Value.Int(long number) -> statement.setLong(index, number);
      case Value.Real(double number) -> statement.setDouble(index, number);
      case Value.Decimal(BigDecimal number) -> statement.setBigDecimal(index, number);
      case Value.Date(LocalDate date) when hasDates -> statement.setObject(index, date);
      case Value.Timestamp(LocalDateTime time) when hasDates -> statement.setObject(index, time);
      case Value.Timestamp _ -> statement.setString(index, value.text().replace('T', ' '));
      default -> statement.setObject(index, value.text(), textType);
    }
  }

  private Connection connect() {
    try {
      return pool.take(database);
    } catch (SQLException e) {
      LOG.warn("Could not open the connection '{}': {}", database.name(), withoutCredentials(e));
      String state = Objects.requireNonNullElse(e.getSQLState(), "");
      String cause =
          database instanceof Database.SqliteFile
              ? "its file is missing or cannot be read"
              : state.startsWith("28")
                  ? "the server refused its user or password"
                  : state.startsWith("3D") || state.startsWith("42")
                      ? "the server has no such database for its user"
                      : "the server could not be reached";
      throw ConnectionCode.failed(database, cause);
    }
  }

  private String withoutCredentials(SQLException failure) {
    String message = String.valueOf(failure.getMessage());
    if (database instanceof Database.Server server) {
      for (Map.Entry<String, String> option : server.options().entrySet()) {
        if (option.getKey().endsWith("password") && !option.getValue().isEmpty()) {
          message = message.replace(option.getValue(), "…");
        }
      }
      String user = server.options().getOrDefault("user", "…");
      return message.replace("'" + user + "'", "'…'").replace("\"" + user + "\"", "\"…\"");
    }
    return message;
  }
}
