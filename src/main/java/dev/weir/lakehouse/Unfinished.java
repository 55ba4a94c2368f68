package dev.weir.lakehouse;

import dev.weir.config.Folders;
import dev.weir.store.Transaction;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// The databases that a killed process left half made or half deleted.
///
/// A load fills a new database's folder before the row is committed. Upkeep never deletes a folder
/// merely because no row names it, as the control database might be the wrong one. So the load
/// marks the folder as new for that while.
public record Unfinished(Lakehouse lakehouse) {
  private static final String MARK = ".new";

  /// What was done or went wrong, and the names of the databases that are still half deleted.
  public record Cleared(List<String> remarks, List<String> failed) {
    public static final Cleared NOTHING = new Cleared(List.of(), List.of());
  }

  /// Call it in the transaction that inserts the row, before any file is stored.
  void mark(String databaseId) {
    try {
      Files.createDirectories(lakehouse.warehouse());
      Files.write(markOf(databaseId), new byte[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Once the row is committed, or the folder is gone. A mark that stays is cleared by upkeep.
  void unmark(String databaseId) {
    boolean _ = markOf(databaseId).toFile().delete();
  }

  /// Removes them. A database whose storage fails does not stop the others.
  public Cleared clear() throws IOException {
    List<String> remarks = new ArrayList<>();
    List<String> failed = new ArrayList<>();
    for (String id : marked()) {
      // While this is the one writer, no load is between its mark and its commit.
      if (lakehouse.store().write(control -> isAbsent(control, id))) {
        Folders.delete(lakehouse.folder(id));
        remarks.add("Removed the files of a load that did not finish.");
      }
      unmark(id);
    }
    for (DatabaseRow row : lakehouse.store().read(DatabaseRow::all)) {
      if (row.status().equals(DatabaseRow.DELETING)) {
        try {
          new Databases(lakehouse).finishDeleting(row);
          remarks.add("Finished deleting database '%s'.".formatted(row.name()));
        } catch (IOException | UncheckedIOException | Refusal e) {
          remarks.add("%s: Could not finish deleting it: %s".formatted(row.name(), e.getMessage()));
          failed.add(row.name());
        }
      }
    }
    return new Cleared(remarks, failed);
  }

  private static boolean isAbsent(Transaction control, String databaseId) {
    return DatabaseRow.find(control, databaseId).isEmpty();
  }

  private List<String> marked() throws IOException {
    if (!lakehouse.store().exists() || Files.notExists(lakehouse.warehouse())) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(lakehouse.warehouse())) {
      return entries
          .map(entry -> entry.getFileName().toString())
          .filter(name -> name.startsWith("db-") && name.endsWith(MARK))
          .map(name -> name.substring(0, name.length() - MARK.length()))
          .toList();
    }
  }

  private Path markOf(String databaseId) {
    return lakehouse.warehouse().resolve(databaseId + MARK);
  }
}
