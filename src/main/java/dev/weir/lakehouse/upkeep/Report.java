package dev.weir.lakehouse.upkeep;

import java.util.List;

/// What upkeep did for one table, or in a dry run would do.
///
/// @param notes what was left alone, and why
/// @param failures what went wrong, and needs a look
public record Report(
    String database,
    String table,
    Compacted compacted,
    int snapshotsExpired,
    long filesRemoved,
    long bytesFreed,
    List<String> notes,
    List<String> failures) {
  /// Stands for the files of a database that belong to no table.
  public static final String NO_TABLE = "";

  /// So many data files and delete files became so many new files.
  public record Compacted(int dataFiles, int deleteFiles, int newFiles) {
    static final Compacted NOTHING = new Compacted(0, 0, 0);
  }

  public boolean hasChanges() {
    return compacted.dataFiles > 0 || snapshotsExpired > 0 || filesRemoved > 0;
  }
}
