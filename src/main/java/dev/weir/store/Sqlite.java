package dev.weir.store;

import dev.weir.config.Workspace;
import dev.weir.tool.DiskFull;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/// A control database in the workspace, which several processes of one machine may use at once.
final class Sqlite implements Backend {
  /// A full sync makes a commit survive a power cut. Iceberg's catalog needs `LIKE` to tell the
  /// cases apart.
  private static final String OPTIONS =
      "?busy_timeout=30000&journal_mode=WAL&synchronous=FULL&foreign_keys=true&case_sensitive_like=true";

  private static final int MOST_ATTEMPTS = 20;
  private static final long LEAST_ROOM = 1 << 20;

  private final Workspace workspace;
  private volatile boolean exists;

  Sqlite(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public boolean exists() {
    if (!exists && Files.exists(workspace.controlDatabase())) {
      exists = true;
    }
    return exists;
  }

  String url() {
    return "jdbc:sqlite:" + workspace.controlDatabase().toUri() + OPTIONS;
  }

  /// When several switch a new file to WAL at once, SQLite fails all but one rather than have them
  /// wait on each other.
  @Override
  public Connection connect() throws SQLException {
    if (!exists()) {
      try {
        workspace.createState();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return open(url());
      } catch (SQLException e) {
        if (e.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code || attempt == MOST_ATTEMPTS) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(10L * attempt).toNanos());
      }
    }
  }

  static Connection open(String url) throws SQLException {
    return new org.sqlite.JDBC().connect(url, new Properties());
  }

  @Override
  public void begin(Transaction database, Mode mode) {
    database.update(mode == Mode.READ ? "BEGIN" : "BEGIN IMMEDIATE");
  }

  @Override
  public void commit(Transaction database) {
    database.update("COMMIT");
  }

  @Override
  public Translated translate(String statement) {
    return new Translated(statement, Optional.empty());
  }

  @Override
  public String translateScript(String script) {
    return script;
  }

  @Override
  public int version(Transaction database) {
    return database.first(row -> row.getInt(1), "PRAGMA user_version").orElseThrow();
  }

  @Override
  public void setVersion(Transaction database, int version) {
    database.script("PRAGMA user_version = " + version);
  }

  /// SQLite has a code for a full disk, but gives others if a file cannot be made, or its shared
  /// memory cannot grow.
  RuntimeException explain(StoreException failure) {
    int code = failure.reason().getErrorCode();
    boolean isFull =
        code == SQLiteErrorCode.SQLITE_FULL.code
            || ((code == SQLiteErrorCode.SQLITE_IOERR.code
                    || code == SQLiteErrorCode.SQLITE_CANTOPEN.code)
                && Files.exists(workspace.state())
                && workspace.state().toFile().getUsableSpace() < LEAST_ROOM);
    return isFull ? new UncheckedIOException(DiskFull.behind(failure)) : failure;
  }

  /// After a failed sync the commit stands whole in the log, where a recovery would find it.
  @Override
  public boolean mayHaveCommitted(SQLException failure) {
    return failure.getErrorCode() == SQLiteErrorCode.SQLITE_IOERR.code
        && failure instanceof SQLiteException sqlite
        && sqlite.getResultCode() != SQLiteErrorCode.SQLITE_IOERR_WRITE;
  }

  @Override
  public boolean isUnreachable(SQLException failure) {
    return false;
  }
}
