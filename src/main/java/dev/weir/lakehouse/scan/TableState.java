package dev.weir.lakehouse.scan;

import static dev.weir.tool.CommonCode.NOT_FOUND;
import static dev.weir.tool.CommonCode.UNSUPPORTED;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.Sql;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/// One snapshot of a table, and the schema to read it by. `database` is the folder that holds it.
public record TableState(
    Path database,
    String name,
    TableMetadata metadata,
    Schema schema,
    Optional<Snapshot> snapshot) {
  public static TableState current(Path database, String name, TableMetadata metadata) {
    return new TableState(
        database,
        name,
        metadata,
        metadata.schema(),
        Optional.ofNullable(metadata.currentSnapshot()));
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
    return new TableState(database, name, metadata, then, Optional.of(wanted));
  }

  public String version() {
    return metadata.metadataFileLocation()
        + "#"
        + schema.schemaId()
        + "@"
        + snapshot.map(Snapshot::snapshotId).orElse(-1L);
  }

  LocalFiles files() {
    return new LocalFiles(database, new LocalFiles(database).resolve(metadata.location()));
  }

  Refusal unreadable(String cause) {
    return Refusal.of(UNSUPPORTED, "Table '%s' cannot be read: %s.", name, cause);
  }

  /// The files as a DuckDB list. DuckDB takes each path as a pattern.
  Sql paths(List<Path> files) {
    return Sql.of(
        "[%s]",
        Sql.list(
            files,
            file ->
                Sql.literal(
                    database
                        + "/"
                        + database.relativize(file).toString().replaceAll("[*?\\[]", "[$0]"))));
  }
}
