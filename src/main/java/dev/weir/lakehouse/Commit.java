package dev.weir.lakehouse;

import static java.util.Objects.requireNonNull;

import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.Transfers;
import dev.weir.store.StoreCode;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/// Puts one snapshot's files in place, durably, for the catalog to point at. Until it does, nobody
/// can see them, and a failure takes them away.
final class Commit {
  private static final int MOST_ATTEMPTS = 50;
  private static final int UPLOADS_AT_ONCE = 4;

  private final TableName name;
  private final Schema schema;
  private final List<DataFileWriter.Written> files;

  /// These stay from one attempt to the next, unless the table's location differs.
  private final Set<String> dataFiles = ConcurrentHashMap.newKeySet();

  private final Set<String> metadataFiles = ConcurrentHashMap.newKeySet();
  private @Nullable Storage table;
  private Optional<Storage> made = Optional.empty();

  /// `schema` is what the files were written for.
  Commit(TableName name, Schema schema, List<DataFileWriter.Written> files) {
    this.name = name;
    this.schema = schema;
    this.files = files;
  }

  /// The metadata that the rows are added to. A new table gets `location`.
  static TableMetadata next(
      Optional<TableMetadata> existing, Loader.Mode mode, Schema columns, String location) {
    boolean hasNanos =
        TypeUtil.find(columns, type -> type.typeId() == Type.TypeID.TIMESTAMP_NANO) != null;
    int version = Math.max(hasNanos ? 3 : 2, existing.map(TableMetadata::formatVersion).orElse(0));
    Map<String, String> properties =
        Map.of(TableProperties.FORMAT_VERSION, Integer.toString(version));
    if (existing.isEmpty()) {
      return TableMetadata.newTableMetadata(
          columns, PartitionSpec.unpartitioned(), location, properties);
    }
    TableMetadata table = existing.get();
    if (mode == Loader.Mode.REPLACE) {
      return table
          .upgradeToFormatVersion(version)
          .buildReplacement(
              columns,
              PartitionSpec.unpartitioned(),
              SortOrder.unsorted(),
              table.location(),
              Map.of());
    }
    return table;
  }

  Schema schema() {
    return schema;
  }

  /// Repeats `attempt` while it gives nothing, which says that another commit came first.
  <T> T attempt(Supplier<Optional<T>> attempt) {
    try {
      for (int count = 0; count < MOST_ATTEMPTS; count++) {
        Optional<T> result = attempt.get();
        if (result.isPresent()) {
          return result.get();
        }
        remove(metadataFiles);
      }
      throw Refusal.of(
              CommonCode.CONFLICT, "Other commits to '%s' kept coming first.", name.dotted())
          .next("Nothing was loaded. Load again.");
    } catch (RuntimeException e) {
      if (mayHaveLanded(e)) {
        // The table may name the files now, so they stay.
        throw Refusal.of(
                CommonCode.CONFLICT,
                "The catalog did not say whether it took the load into '%s'.",
                name.dotted())
            .next("Look at the table's snapshots with describe_table before you load again.");
      }
      boolean wasCancelled = Thread.interrupted();
      try {
        undo();
      } catch (RuntimeException failure) {
        e.addSuppressed(failure);
      }
      if (wasCancelled) {
        Thread.currentThread().interrupt();
      }
      throw e;
    }
  }

  private static boolean mayHaveLanded(RuntimeException failure) {
    return failure instanceof CommitStateUnknownException
        || (failure instanceof Refusal refusal && refusal.code() == StoreCode.OUTCOME_UNKNOWN);
  }

  /// Says where this attempt writes. `fresh` is a location that holds nothing but this commit's
  /// files.
  void enter(Storage location, Optional<Storage> fresh) {
    if (table != null && !table.location().equals(location.location())) {
      undo();
    }
    table = location;
    made = fresh;
  }

  /// Stores the data files and their manifests, and returns `base` with the new snapshot.
  TableMetadata append(TableMetadata base) {
    if (!base.schema().asStruct().equals(schema.asStruct())
        || !files.stream().allMatch(file -> file.spec().fields().equals(base.spec().fields()))) {
      throw Refusal.of(
              CommonCode.CONFLICT,
              "The columns or partitions of '%s' changed during the load.",
              name.dotted())
          .next("Nothing was loaded. Load again.");
    }
    Transfers.all(
        files,
        UPLOADS_AT_ONCE,
        file -> {
          if (dataFiles.add(locationOf(file))) {
            table().put(file.path(), locationOf(file));
          }
        });
    Draft draft = new Draft(base, new Tracked(table().io()), table().location());
    AppendFiles append = new BaseTable(draft, "load", _ -> {}).newFastAppend();
    for (DataFileWriter.Written file : files) {
      DataFiles.Builder data = DataFiles.builder(base.spec());
      file.partition().ifPresent(data::withPartition);
      append.appendFile(
          data.withPath(locationOf(file))
              .withFormat(FileFormat.PARQUET)
              .withFileSizeInBytes(file.bytes())
              .withMetrics(file.metrics())
              .build());
    }
    append.commit();
    return draft.current();
  }

  /// Returns the location of the new file.
  String writeMetadata(TableMetadata metadata) {
    String location =
        String.format(
            Locale.ROOT,
            "%s/metadata/%05d-%s.metadata.json",
            table().location(),
            metadata.lastSequenceNumber(),
            UUID.randomUUID());
    TableMetadataParser.write(metadata, new Tracked(table().io()).newOutputFile(location));
    return location;
  }

  private String locationOf(DataFileWriter.Written file) {
    return table().location() + "/data/" + file.path().getFileName();
  }

  private Storage table() {
    return requireNonNull(table);
  }

  private void undo() {
    remove(metadataFiles);
    remove(dataFiles);
    made.ifPresent(fresh -> fresh.deleteUnder(fresh.location()));
  }

  private void remove(Set<String> locations) {
    locations.forEach(location -> table().io().deleteFile(location));
    locations.clear();
  }

  /// Notes each file that Iceberg writes.
  private final class Tracked implements FileIO {
    private static final long serialVersionUID = 1;
    private final FileIO io;

    Tracked(FileIO io) {
      this.io = io;
    }

    @Override
    public InputFile newInputFile(String location) {
      return io.newInputFile(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      metadataFiles.add(location);
      return io.newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
      io.deleteFile(location);
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }

  /// A table whose commits stay in memory.
  private static final class Draft implements TableOperations {
    private final FileIO io;
    private final String location;
    private TableMetadata metadata;

    Draft(TableMetadata metadata, FileIO io, String location) {
      this.location = location;
      this.metadata = metadata;
      this.io = io;
    }

    @Override
    public TableMetadata current() {
      return metadata;
    }

    @Override
    public TableMetadata refresh() {
      return metadata;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
      metadata = next;
    }

    @Override
    public FileIO io() {
      return io;
    }

    @Override
    public String metadataFileLocation(String name) {
      return location + "/metadata/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
      return LocationProviders.locationsFor(metadata.location(), Map.of());
    }
  }
}
