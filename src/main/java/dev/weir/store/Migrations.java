package dev.weir.store;

import static dev.weir.tool.CommonCode.UNSUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;

/// Brings a control database to the current format. Version N is made by the resource `vN.sql`,
/// which never changes once it is released.
final class Migrations {
  static final int CURRENT_VERSION = 1;

  @FunctionalInterface
  interface Connector {
    Connection connect() throws SQLException;
  }

  private Migrations() {}

  /// A connection to a database that is in the current format.
  static Transaction open(Backend backend, Connector connector) {
    Transaction database = Transaction.on(backend, connector);
    try {
      backend.begin(database, Backend.Mode.READ);
      boolean areDue = version(backend, database) < CURRENT_VERSION;
      backend.commit(database);
      if (areDue) {
        // Another process may be migrating too, so the version is read again in turn.
        backend.begin(database, Backend.Mode.WRITE);
        for (int next = version(backend, database) + 1; next <= CURRENT_VERSION; next++) {
          database.script(backend.translateScript(script(next)));
          backend.setVersion(database, next);
        }
        backend.commit(database);
      }
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private static int version(Backend backend, Transaction database) {
    int version = backend.version(database);
    if (version == Move.MOVED) {
      throw Refusal.of(
              CommonCode.INVALID_SETTING, "This workspace's control data has moved to PostgreSQL.")
          .next("Start Weir with the setting control_database.");
    }
    if (version > CURRENT_VERSION) {
      throw Refusal.of(
              UNSUPPORTED,
              "This workspace has format version %d, and this Weir reads up to %d.",
              version,
              CURRENT_VERSION)
          .next("Upgrade Weir.");
    }
    return version;
  }

  private static String script(int version) {
    try (InputStream resource =
        requireNonNull(Migrations.class.getResourceAsStream("v" + version + ".sql"))) {
      return new String(resource.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
