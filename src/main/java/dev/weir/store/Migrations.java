package dev.weir.store;

import static dev.weir.tool.CommonCode.UNSUPPORTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/// Brings a control database to the current format. Version N is made by the resource `vN.sql`,
/// which never changes once it is released.
final class Migrations {
  static final int CURRENT_VERSION = 1;

  private Migrations() {}

  static boolean areDue(Transaction database) {
    return version(database) < CURRENT_VERSION;
  }

  /// Must run under the write lock, as another process may be migrating too.
  static void apply(Transaction database) {
    for (int next = version(database) + 1; next <= CURRENT_VERSION; next++) {
      database.script(script(next));
      database.script("PRAGMA user_version = " + next);
    }
  }

  private static int version(Transaction database) {
    int version = database.first(row -> row.getInt(1), "PRAGMA user_version").orElseThrow();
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
