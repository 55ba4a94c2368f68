package dev.weir.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/// The workspace's control database: SQLite, which several processes may use at once.
///
/// Nothing is put on disk before the first write. Until then, reads see a new database in memory.
public final class Store implements AutoCloseable {
  /// A full sync makes a commit survive a power cut. Iceberg's catalog needs `LIKE` to tell the
  /// cases apart.
  private static final String OPTIONS =
      "?busy_timeout=30000&journal_mode=WAL&synchronous=FULL&foreign_keys=true&case_sensitive_like=true";

  private static final int MOST_ATTEMPTS = 20;

  private final Workspace workspace;
  private final Deque<Transaction> idle = new ConcurrentLinkedDeque<>();
  private @Nullable Transaction blank;
  private volatile boolean exists;

  public Store(Workspace workspace) {
    this.workspace = workspace;
  }

  /// Whether anything has been stored yet, by any process.
  public boolean exists() {
    if (!exists && Files.exists(workspace.controlDatabase())) {
      exists = true;
    }
    return exists;
  }

  /// For Iceberg's catalog, which keeps its tables in the same database.
  public String jdbcUrl() {
    return "jdbc:sqlite:" + workspace.controlDatabase().toUri() + OPTIONS;
  }

  /// Runs `work` on one consistent state.
  public <T> T read(Function<Transaction, T> work) {
    return exists() ? pooled("BEGIN", work) : readBlank(work);
  }

  /// Runs `work` alone among writers. If it throws, nothing is stored.
  @CanIgnoreReturnValue
  public <T> T write(Function<Transaction, T> work) {
    if (!exists()) {
      try {
        workspace.createState();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return pooled("BEGIN IMMEDIATE", work);
  }

  private <T> T pooled(String begin, Function<Transaction, T> work) {
    Transaction database = Objects.requireNonNullElseGet(idle.poll(), () -> open(jdbcUrl()));
    try {
      T result = atomically(database, begin, work);
      idle.push(database);
      return result;
    } catch (RuntimeException | Error e) {
      // Closing rolls back, whatever state the failure left.
      database.close();
      throw e;
    }
  }

  private synchronized <T> T readBlank(Function<Transaction, T> work) {
    if (blank == null) {
      blank = open("jdbc:sqlite::memory:");
    }
    return work.apply(blank);
  }

  private static <T> T atomically(
      Transaction database, String begin, Function<Transaction, T> work) {
    database.update(begin);
    T result = work.apply(database);
    database.update("COMMIT");
    return result;
  }

  /// When several switch a new file to WAL at once, SQLite fails all but one rather than have them
  /// wait on each other.
  private static Connection connect(String url) {
    for (int attempt = 1; ; attempt++) {
      try {
        return new org.sqlite.JDBC().connect(url, new Properties());
      } catch (SQLException e) {
        if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code || attempt == MOST_ATTEMPTS) {
          throw new StoreException(e);
        }
        LockSupport.parkNanos(Duration.ofMillis(10L * attempt).toNanos());
      }
    }
  }

  private static Transaction open(String url) {
    Transaction database = new Transaction(connect(url));
    try {
      if (Migrations.areDue(database)) {
        database.update("BEGIN IMMEDIATE");
        Migrations.apply(database);
        database.update("COMMIT");
      }
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    Stream.generate(idle::poll).takeWhile(Objects::nonNull).forEach(Transaction::close);
    if (blank != null) {
      blank.close();
      blank = null;
    }
  }
}
