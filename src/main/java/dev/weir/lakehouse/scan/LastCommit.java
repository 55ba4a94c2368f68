package dev.weir.lakehouse.scan;

import java.util.Collection;

/// How recent a state of a table is. Each state lists all the table's snapshots and files, so
/// whatever remembers one must let it go when a later one is seen.
///
/// @param table its location
public record LastCommit(String table, long millis) {
  public boolean isBefore(LastCommit other) {
    return millis < other.millis && table.equals(other.table);
  }

  /// Whether something made from the `earlier` states can no longer be asked for.
  public static boolean outdate(Collection<LastCommit> later, Collection<LastCommit> earlier) {
    for (LastCommit each : earlier) {
      for (LastCommit other : later) {
        if (each.isBefore(other)) {
          return true;
        }
      }
    }
    return false;
  }
}
