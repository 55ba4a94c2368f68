package dev.weir.lakehouse.scan;

import static dev.weir.tool.CommonCode.NOT_FOUND;
import static dev.weir.tool.CommonCode.UNSUPPORTED;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.storage.S3Storage;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/// One snapshot of a table, and the schema to read it by. `files` is confined to the table's
/// location.
public record TableState(
    Storage files,
    String name,
    TableMetadata metadata,
    Schema schema,
    Optional<Snapshot> snapshot) {
  public static TableState current(Storage files, String name, TableMetadata metadata) {
    return new TableState(
        files, name, metadata, metadata.schema(), Optional.ofNullable(metadata.currentSnapshot()));
  }

  public TableState at(long snapshotId) {
    Snapshot wanted = metadata.snapshot(snapshotId);
    if (wanted == null) {
      throw Refusal.of(
              NOT_FOUND, "Table '%s' has no snapshot %d, or no longer has it.", name, snapshotId)
          .next("Call describe_table for its snapshots.");
    }
    Schema then =
        wanted.schemaId() == null
            ? schema
            : requireNonNull(metadata.schemasById().get(wanted.schemaId()));
    return new TableState(files, name, metadata, then, Optional.of(wanted));
  }

  /// On S3 it names the folder of the copies, so that callers who may share no copy share nothing
  /// else that is remembered.
  public String version() {
    return (files instanceof S3Storage ? files.folder() + " " : "")
        + metadata.metadataFileLocation()
        + "#"
        + schema.schemaId()
        + "@"
        + snapshot.map(Snapshot::snapshotId).orElse(-1L);
  }

  Refusal unreadable(String cause) {
    return Refusal.of(UNSUPPORTED, "Table '%s' cannot be read: %s.", name, cause);
  }

  /// The files as a DuckDB list. DuckDB takes each path as a pattern.
  Sql paths(List<Path> paths) {
    Path database = files.folder();
    return Sql.of(
        "[%s]",
        Sql.list(
            paths,
            file ->
                Sql.literal(
                    database
                        + "/"
                        + database.relativize(file).toString().replaceAll("[*?\\[]", "[$0]"))));
  }
}
