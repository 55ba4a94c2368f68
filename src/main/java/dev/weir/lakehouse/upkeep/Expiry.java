package dev.weir.lakehouse.upkeep;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;

/// Takes old snapshots out of a table's metadata. It deletes no file: that is left to [Sweep].
///
/// Iceberg's rules choose them, by age, branches and tags. Those count from when a snapshot was
/// made, so one that was current a second ago, and is still being read, could go. Here it also has
/// to have been out of use for the grace.
final class Expiry {
  private static final int MOST_ATTEMPTS = 10;

  /// The table before and after. In a dry run, `after` is not stored.
  record Result(TableMetadata before, TableMetadata after) {
    int snapshots() {
      return before.snapshots().size() - after.snapshots().size();
    }
  }

  private Expiry() {}

  /// False for a table whose files others may share.
  static boolean mayDeleteFiles(TableMetadata table) {
    return table.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT);
  }

  static Result run(Operations operations, Policy policy) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      TableMetadata before = operations.refresh();
      if (!mayDeleteFiles(before)) {
        throw new LeftAlone("it has gc.enabled=false");
      }
      Set<Long> expired = expired(before, operations, policy);
      if (expired.isEmpty()) {
        return new Result(before, before);
      }
      // A branch or tag that is past its own age goes with its snapshot.
      TableMetadata after = TableMetadata.buildFrom(before).removeSnapshots(expired).build();
      try {
        if (!policy.isDryRun()) {
          operations.commit(before, after);
        }
        return new Result(before, after);
      } catch (CommitFailedException _) {
        // The other commit may have tagged a snapshot or gone back to one, so they are chosen anew.
      }
    }
    throw new LeftAlone("other commits kept coming first");
  }

  private static Set<Long> expired(TableMetadata table, Operations operations, Policy policy) {
    long age =
        table.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, policy.history().toMillis());
    Map<Long, Long> lastUses = lastUses(table);
    return new BaseTable(new StaticTableOperations(table, operations.io()), "expiry", _ -> {})
        .expireSnapshots().expireOlderThan(policy.now().toEpochMilli() - age).apply().stream()
            .map(Snapshot::snapshotId)
            .filter(
                id ->
                    policy.isPastGrace(
                        Instant.ofEpochMilli(Objects.requireNonNull(lastUses.get(id)))))
            .collect(Collectors.toSet());
  }

  /// When each snapshot was last followed by another: on any branch by its child, and on the main
  /// one also by a rollback or a replacement, which only the log shows.
  private static Map<Long, Long> lastUses(TableMetadata table) {
    Map<Long, Long> times = new HashMap<>();
    for (Snapshot snapshot : table.snapshots()) {
      times.merge(snapshot.snapshotId(), snapshot.timestampMillis(), Math::max);
      if (snapshot.parentId() != null) {
        times.merge(snapshot.parentId(), snapshot.timestampMillis(), Math::max);
      }
    }
    List<HistoryEntry> log = table.snapshotLog();
    for (int index = 0; index < log.size(); index++) {
      long end =
          index + 1 < log.size() ? log.get(index + 1).timestampMillis() : table.lastUpdatedMillis();
      times.merge(log.get(index).snapshotId(), end, Math::max);
    }
    return times;
  }
}
