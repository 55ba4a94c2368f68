package dev.weir.lakehouse.scan;

import static dev.weir.tool.CommonCode.NOT_FOUND;
import static dev.weir.tool.CommonCode.UNSUPPORTED;
import static java.util.Objects.requireNonNull;

import dev.weir.engine.Sql;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/// One snapshot of a table, and the schema to read it by.
///
/// @param storage gives the table's own location, or refuses. A table can be described either way.
/// @param audience keeps apart what is remembered for callers whom an attached catalog may treat
///   differently
public record TableState(
    Supplier<Storage> storage,
    String audience,
    String name,
    TableMetadata metadata,
    Schema schema,
    Optional<Snapshot> snapshot) {
  public static TableState current(
      Supplier<Storage> storage, String audience, String name, TableMetadata metadata) {
    return new TableState(
        storage,
        audience,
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
    return new TableState(storage, audience, name, metadata, then, Optional.of(wanted));
  }

  /// Whatever is remembered of the rows is found by this, so it refuses a caller who may not read
  /// them.
  public String version() {
    Storage _ = files();
    return audience
        + metadata.metadataFileLocation()
        + "#"
        + schema.schemaId()
        + "@"
        + snapshot.map(Snapshot::snapshotId).orElse(-1L);
  }

  public LastCommit lastCommit() {
    return new LastCommit(metadata.location(), metadata.lastUpdatedMillis());
  }

  Storage files() {
    return storage.get();
  }

  Refusal unreadable(String cause) {
    return Refusal.of(UNSUPPORTED, "Table '%s' cannot be read: %s.", name, cause);
  }

  /// The files as a DuckDB list. DuckDB takes each path as a pattern.
  Sql paths(List<Path> paths) {
    Path database = files().folder();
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
