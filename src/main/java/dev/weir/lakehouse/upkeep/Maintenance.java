package dev.weir.lakehouse.upkeep;

import dev.weir.config.TempFolder;
import dev.weir.config.Workspace;
import dev.weir.lakehouse.Custody;
import dev.weir.lakehouse.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Compacts a database's tables, expires their old snapshots, and then removes what nothing needs.
///
/// @param temp where new data files are written first
public record Maintenance(Workspace workspace, TempFolder temp, Policy policy) {
  /// For one table, or for all and for what belongs to none.
  public List<Report> run(Custody database, Optional<TableName> only) throws InterruptedException {
    Tally tally = new Tally();
    if (!database.isLocal() && Files.exists(Restore.hold(workspace, database.id()))) {
      tally.note(
          Report.NO_TABLE,
          "Left alone: this workspace was restored, and its files on S3 may be another's too. Once no other workspace uses them, delete %s."
              .formatted(Restore.hold(workspace, database.id())));
      return tally.reports(database.name());
    }
    Map<TableName, Expiry.Result> expiries = new HashMap<>();
    for (Custody.Entry entry : database.entries()) {
      TableName table = entry.name();
      if (entry.isTable() && only.map(table::equals).orElse(true)) {
        compact(database, table, tally);
        expire(database, table, tally).ifPresent(expiry -> expiries.put(table, expiry));
      }
    }
    try {
      Sweep sweep = new Sweep(database, policy, expiries, tally);
      sweep.removeOrphans();
      if (only.isEmpty()) {
        sweep.removeStrays();
      }
    } catch (RuntimeException e) {
      tally.failed(Report.NO_TABLE, "Not all unused files were removed", e);
    }
    return tally.reports(database.name());
  }

  private void compact(Custody database, TableName table, Tally tally) throws InterruptedException {
    try {
      Compaction compaction = new Compaction(new Operations(database, table));
      tally.compacted(
          table.dotted(), policy.isDryRun() ? compaction.planned() : compaction.run(temp));
    } catch (IOException | RuntimeException e) {
      tally.failed(table.dotted(), "Not compacted", e);
    }
  }

  private Optional<Expiry.Result> expire(Custody database, TableName table, Tally tally)
      throws InterruptedException {
    try {
      Expiry.Result result = Expiry.run(new Operations(database, table), policy);
      tally.expired(table.dotted(), result.snapshots());
      return Optional.of(result);
    } catch (RuntimeException e) {
      tally.failed(table.dotted(), "Its snapshots and files were kept", e);
      return Optional.empty();
    }
  }
}
