package dev.weir.lakehouse;

import com.google.common.primitives.Longs;
import dev.weir.engine.Sql;
import dev.weir.lakehouse.scan.LastCommit;
import dev.weir.lakehouse.scan.ScanSize;
import dev.weir.lakehouse.scan.Scanner;
import dev.weir.lakehouse.scan.TableState;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/// An Iceberg table, pinned to the state at which it was read. Later commits do not show in it.
public final class LakeTable {
  private final TableName name;
  private final TableState state;
  private final Scanner scanner;

  LakeTable(TableName name, TableState state, Scanner scanner) {
    this.name = name;
    this.state = state;
    this.scanner = scanner;
  }

  public TableName name() {
    return name;
  }

  public Schema schema() {
    return state.schema();
  }

  public Optional<String> comment() {
    return Optional.ofNullable(metadata().properties().get("comment"));
  }

  /// Empty before the first commit.
  public OptionalLong snapshotId() {
    return state.snapshot().stream().mapToLong(Snapshot::snapshotId).findFirst();
  }

  public Optional<Instant> committedAt() {
    return state.snapshot().map(snapshot -> Instant.ofEpochMilli(snapshot.timestampMillis()));
  }

  /// Deleted rows count too. A snapshot's summary need not have the total.
  public long rowCount() {
    return state
        .snapshot()
        .map(Snapshot::summary)
        .map(summary -> summary.get(SnapshotSummary.TOTAL_RECORDS_PROP))
        .map(Longs::tryParse)
        .orElseGet(() -> size(Expressions.alwaysTrue()).rows());
  }

  /// Differs whenever the rows or the schema could. It holds a path, so it is not for callers.
  public String version() {
    return state.version();
  }

  public LastCommit lastCommit() {
    return state.lastCommit();
  }

  /// The table as of one of its snapshots, with the schema it had then.
  public LakeTable at(long snapshotId) {
    return new LakeTable(name, state.at(snapshotId), scanner);
  }

  /// The table as it stood at an instant, by its history.
  public LakeTable asOf(Instant instant) {
    List<HistoryEntry> history = metadata().snapshotLog();
    Optional<HistoryEntry> then =
        history.reversed().stream()
            .filter(entry -> !Instant.ofEpochMilli(entry.timestampMillis()).isAfter(instant))
            .findFirst();
    return at(
        then.orElseThrow(
                () ->
                    Refusal.of(
                            CommonCode.NOT_FOUND,
                            "Table '%s' has no snapshot from %s or before.",
                            name.dotted(),
                            instant)
                        .next(
                            "%s",
                            history.isEmpty()
                                ? "It has never been written."
                                : "Its history starts at "
                                    + Instant.ofEpochMilli(history.getFirst().timestampMillis())
                                    + "."))
            .snapshotId());
  }

  /// A SELECT, without parameters, of these top-level columns in the order of the schema. With no
  /// columns it gives one constant for each row.
  ///
  /// Files in which no row can satisfy `pruning` are left out. Other rows that fail it remain, so
  /// the caller applies its real filter as well.
  public Sql scan(Set<String> columns, Expression pruning) {
    return scanner.scan(state, columns, pruning);
  }

  /// What [#scan] would read.
  public ScanSize size(Expression pruning) {
    return scanner.size(state, pruning);
  }

  /// The ids of the fields that its equality deletes compare.
  Set<Integer> comparedFields() {
    return scanner.comparedFields(state);
  }

  /// The first rows, from no more files than it takes.
  public Sql head(Set<String> columns, int rows) {
    return scanner.head(state, columns, rows);
  }

  public TableMetadata metadata() {
    return state.metadata();
  }
}
