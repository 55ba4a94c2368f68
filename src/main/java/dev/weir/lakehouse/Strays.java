package dev.weir.lakehouse;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.store.Transaction;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// The folders of a database that belong to no table: a dropped table's, or a killed load's.
///
/// A table that was dropped a moment ago has old files, and can still be registered again. So a
/// folder's age counts from when upkeep first found it stray.
record Strays(Transaction control, String database) {
  private static final String OF_FOLDER = " WHERE database_id = ? AND folder = ?";

  Map<String, Instant> since() {
    return control
        .list(
            row -> Map.entry(row.getString(1), Instant.ofEpochMilli(row.getLong(2))),
            "SELECT folder, found_at FROM stray_folders WHERE database_id = ?",
            database)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  void note(Set<String> folders, Instant now) {
    Set<String> known = since().keySet();
    Sets.difference(known, folders).forEach(this::forget);
    for (String folder : Sets.difference(folders, known)) {
      control.update(
          "INSERT INTO stray_folders VALUES (?, ?, ?, ?)",
          database,
          folder,
          now.toEpochMilli(),
          false);
    }
  }

  /// From here on, no table can take the folder.
  boolean condemn(String folder, Instant since) {
    return 0
        < control.update(
            "UPDATE stray_folders SET is_condemned = ?" + OF_FOLDER + " AND found_at = ?",
            true,
            database,
            folder,
            since.toEpochMilli());
  }

  /// Gives a folder to a table. False if its files are being deleted.
  boolean release(String folder) {
    boolean isCondemned =
        control
            .first(
                row -> row.getBoolean(1),
                "SELECT is_condemned FROM stray_folders" + OF_FOLDER,
                database,
                folder)
            .orElse(false);
    if (!isCondemned) {
      forget(folder);
    }
    return !isCondemned;
  }

  @CanIgnoreReturnValue
  int forget(String folder) {
    return control.update("DELETE FROM stray_folders" + OF_FOLDER, database, folder);
  }
}
