package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.UNSUPPORTED;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.lakehouse.load.DataFileWriter;
import dev.weir.lakehouse.scan.LocalFiles;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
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
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;

/// Puts one snapshot's files in place, durably, for the catalog to point at. Until it does, nobody
/// can see them, and [#undo] takes them away.
final class Commit {
  private final Deque<Path> made = new ArrayDeque<>();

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
    if (table.spec().isPartitioned()) {
      throw Refusal.of(
              UNSUPPORTED, "The table is partitioned, and 'weir load' writes no partitions.")
          .next("Append with the engine that made it, or use --replace.");
    }
    return table;
  }

  /// Returns the location of the new metadata file.
  String write(Path database, TableMetadata base, List<DataFileWriter.Written> files) {
    LocalFiles io = new LocalFiles(database);
    Path table = io.resolve(base.location());
    try {
      Path data = folder(table.resolve("data"));
      Path metadata = folder(table.resolve("metadata"));
      Draft draft = new Draft(base, new Tracked(io));
      AppendFiles append = new BaseTable(draft, "load", _ -> {}).newFastAppend();
      for (DataFileWriter.Written file : files) {
        Path placed = data.resolve(file.path().getFileName());
        made.push(placed);
        Files.move(file.path(), placed);
        append.appendFile(
            DataFiles.builder(base.spec())
                .withPath("file://" + placed)
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(file.bytes())
                .withMetrics(file.metrics())
                .build());
      }
      append.commit();
      String location =
          draft.metadataFileLocation(
              String.format(
                  Locale.ROOT,
                  "%05d-%s.metadata.json",
                  draft.current().lastSequenceNumber(),
                  UUID.randomUUID()));
      TableMetadataParser.write(draft.current(), draft.io().newOutputFile(location));
      for (Path path : made) {
        if (Files.exists(path)) {
          LocalFiles.sync(path);
        }
      }
      for (Path folder : List.of(data, metadata, table, database, database.resolve(".."))) {
        LocalFiles.sync(folder);
      }
      return location;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void undo(Exception cause) {
    for (Path path : made) {
      try {
        Files.deleteIfExists(path);
      } catch (IOException e) {
        cause.addSuppressed(e);
      }
    }
  }

  @CanIgnoreReturnValue
  private Path folder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      folder(requireNonNull(folder.getParent()));
      made.push(Files.createDirectory(folder));
    }
    return folder;
  }

  /// Notes each file that Iceberg writes.
  private final class Tracked implements FileIO {
    private static final long serialVersionUID = 1;
    private final LocalFiles files;

    Tracked(LocalFiles files) {
      this.files = files;
    }

    @Override
    public InputFile newInputFile(String location) {
      return files.newInputFile(location);
    }

    @Override
    public synchronized OutputFile newOutputFile(String location) {
      made.push(files.resolve(location));
      return files.newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
      files.deleteFile(location);
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }

  /// A table whose commits stay in memory.
  private static final class Draft implements TableOperations {
    private final FileIO io;
    private TableMetadata metadata;

    Draft(TableMetadata metadata, FileIO io) {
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
      return metadata.location() + "/metadata/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
      return LocationProviders.locationsFor(metadata.location(), Map.of());
    }
  }
}
