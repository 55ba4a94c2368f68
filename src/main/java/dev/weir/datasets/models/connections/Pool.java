package dev.weir.datasets.models.connections;

import dev.weir.engine.ServerAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;

/// Opens read-only JDBC connections, and keeps those to servers for the next call. The engine's
/// slots bound how many are in use.
final class Pool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Pool.class);
  private static final int MOST_IDLE = 8;
  private static final int CHECK_SECONDS = 2;
  private static final int BUSY_MILLIS = 5000;

  private record Idle(Database.Outside database, Connection connection) {}

  /// The most recently used first.
  private final Deque<Idle> idle = new ArrayDeque<>();

  private boolean isClosed;

  /// In a transaction that can only read.
  Connection take(Database.Outside database) throws SQLException {
    for (Connection kept = poll(database); kept != null; kept = poll(database)) {
      if (kept.isValid(CHECK_SECONDS)) {
        return kept;
      }
      discard(kept);
    }
    return switch (database) {
      case Database.SqliteFile(String _, Path file) -> {
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(true);
        config.setBusyTimeout(BUSY_MILLIS);
        yield config.createConnection("jdbc:sqlite:" + file.toUri());
      }
      case Database.Server server -> new ServerAddress(server.url(), server.options()).connect();
    };
  }

  /// A file is closed, so that it can be replaced.
  void giveBack(Database.Outside database, Connection connection) throws SQLException {
    if (database instanceof Database.Server) {
      connection.rollback();
      keep(new Idle(database, connection)).ifPresent(surplus -> discard(surplus.connection()));
    } else {
      connection.close();
    }
  }

  private synchronized Optional<Idle> keep(Idle entry) {
    idle.push(entry);
    return isClosed || idle.size() > MOST_IDLE ? Optional.of(idle.removeLast()) : Optional.empty();
  }

  private synchronized @Nullable Connection poll(Database.Outside database) {
    Optional<Idle> found =
        idle.stream().filter(entry -> entry.database().equals(database)).findFirst();
    found.ifPresent(idle::remove);
    return found.map(Idle::connection).orElse(null);
  }

  static void discard(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("Could not close a connection: {}", e.getSQLState());
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    idle.forEach(entry -> discard(entry.connection()));
    idle.clear();
  }
}
