package dev.weir.lakehouse;

import dev.weir.lakehouse.load.Input;
import dev.weir.lakehouse.load.Recipe;
import dev.weir.store.Transaction;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/// Where a table's rows came from. It is committed with them, follows a rename and ends with a
/// drop.
///
/// @param recipe a [Recipe], as JSON
/// @param stamp the input's, from before it was read
/// @param digest of the data files
/// @param sequenceNumber of the snapshot that the load made
record Provenance(
    String database,
    TableName table,
    String recipe,
    Optional<String> stamp,
    String digest,
    long sequenceNumber,
    int schemaId,
    Instant loadedAt) {
  private static final String OF_TABLE =
      " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";

  static Optional<Provenance> find(Transaction control, String database, TableName table) {
    return control.first(
        Provenance::read,
        "SELECT * FROM table_sources" + OF_TABLE,
        database,
        table.namespace().dotted(),
        table.name());
  }

  static List<Provenance> ofDatabase(Transaction control, String database) {
    return control.list(
        Provenance::read,
        "SELECT * FROM table_sources WHERE catalog_name = ? ORDER BY table_namespace, table_name",
        database);
  }

  private static Provenance read(ResultSet row) throws SQLException {
    return new Provenance(
        row.getString("catalog_name"),
        new TableName(
            Namespace.parse(row.getString("table_namespace")), row.getString("table_name")),
        row.getString("recipe"),
        Optional.ofNullable(row.getString("stamp")),
        row.getString("digest"),
        row.getLong("sequence_number"),
        row.getInt("schema_id"),
        Instant.ofEpochMilli(row.getLong("loaded_at")));
  }

  void save(Transaction control) {
    boolean _ = forget(control);
    control.update(
        "INSERT INTO table_sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        database,
        table.namespace().dotted(),
        table.name(),
        recipe,
        stamp.orElse(null),
        digest,
        sequenceNumber,
        schemaId,
        loadedAt.toEpochMilli());
  }

  /// Notes that the input still gives the same rows, unless another load has come between.
  boolean restamp(Transaction control, Optional<String> now) {
    return 0
        < control.update(
            "UPDATE table_sources SET stamp = ?" + OF_TABLE + " AND sequence_number = ?",
            now.orElse(null),
            database,
            table.namespace().dotted(),
            table.name(),
            sequenceNumber);
  }

  boolean forget(Transaction control) {
    return 0
        < control.update(
            "DELETE FROM table_sources" + OF_TABLE,
            database,
            table.namespace().dotted(),
            table.name());
  }

  /// For whoever reads the table, so it names no path. A file that has gone has no newer rows.
  Optional<String> staleNotice() {
    return stamp
        .flatMap(_ -> Recipe.parse(recipe).input().stamp())
        .filter(now -> !now.equals(Input.MISSING) && !stamp.equals(Optional.of(now)))
        .map(
            _ ->
                ("The source of table '%s' has changed since it was loaded at %s, so this answer"
                        + " may be out of date. 'weir refresh' loads it again.")
                    .formatted(table.dotted(), loadedAt.truncatedTo(ChronoUnit.SECONDS)));
  }

  /// When upkeep expires the load's snapshot, a later one with the same rows stands for it.
  void outlast(Transaction control, TableMetadata before, TableMetadata after) {
    if (hasSameRows(before) && !hasSameRows(after)) {
      control.update(
          "UPDATE table_sources SET sequence_number = ?" + OF_TABLE,
          after.currentSnapshot().sequenceNumber(),
          database,
          table.namespace().dotted(),
          table.name());
    }
  }

  /// Compaction moves rows and changes none.
  private boolean hasSameRows(TableMetadata now) {
    Snapshot snapshot = now.currentSnapshot();
    while (snapshot != null
        && snapshot.sequenceNumber() != sequenceNumber
        && DataOperations.REPLACE.equals(snapshot.operation())) {
      snapshot = snapshot.parentId() == null ? null : now.snapshot(snapshot.parentId());
    }
    return snapshot != null && snapshot.sequenceNumber() == sequenceNumber;
  }

  /// Refuses once the table holds anything but what this load wrote, which a reload would discard.
  void requireUntouched(TableMetadata now) {
    boolean hasSameRows = hasSameRows(now);
    if (!hasSameRows || now.currentSchemaId() != schemaId || now.spec().isPartitioned()) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "Since it was loaded, the table's %s, and a refresh would undo that.",
              hasSameRows
                  ? "columns or partitions were changed by another engine"
                  : "rows were changed by an append or another engine")
          .next(
              "Use 'weir load --replace' to start again from the source, or 'weir refresh --forget"
                  + " %s' to keep the table as it is.",
              table.dotted());
    }
  }
}
