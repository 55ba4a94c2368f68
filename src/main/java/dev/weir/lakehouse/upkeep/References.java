package dev.weir.lakehouse.upkeep;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.lakehouse.scan.Rewrites;
import dev.weir.lakehouse.scan.TableState;
import dev.weir.lakehouse.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;

/// The files that a table refers to, from any snapshot.
///
/// One file has many spellings, such as `file:/a` and `/a`, or a path from before the workspace
/// moved. So each is known by the path at which Weir would read it.
///
/// @param needed with a location for each
/// @param dispensable earlier metadata files, statistics and unpacked deletion vectors, which the
///   table can do without
record References(Map<Path, String> needed, Set<Path> dispensable) {
  /// Throws unless all of the metadata can be read.
  static References of(Storage database, String metadataLocation, TableMetadata table)
      throws IOException {
    References found = new References(new HashMap<>(), new HashSet<>());
    found.need(database, metadataLocation);
    Stream.of(
            table.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file),
            table.statisticsFiles().stream().map(StatisticsFile::path),
            table.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path))
        .flatMap(locations -> locations)
        .forEach(location -> found.dispensable.add(database.path(location)));
    for (Snapshot snapshot : table.snapshots()) {
      if (snapshot.manifestListLocation() != null) {
        found.need(database, snapshot.manifestListLocation());
      }
      for (ManifestFile manifest : snapshot.allManifests(database.io())) {
        if (found.need(database, manifest.path())) {
          found.addFiles(database, table, manifest);
        }
      }
    }
    return found;
  }

  Stream<Path> all() {
    return Stream.concat(needed.keySet().stream(), dispensable.stream());
  }

  private void addFiles(Storage database, TableMetadata table, ManifestFile manifest)
      throws IOException {
    try (ManifestReader<? extends ContentFile<?>> files =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, database.io(), table.specsById())
            : ManifestFiles.readDeleteManifest(manifest, database.io(), table.specsById())) {
      for (ContentFile<?> file : files) {
        need(database, file.location());
        if (file.format() == FileFormat.PUFFIN && file instanceof DeleteFile vector) {
          dispensable.add(
              Rewrites.unpacked(TableState.current(() -> database, "", "", table), vector));
        }
      }
    }
  }

  /// Whether it is new.
  @CanIgnoreReturnValue
  private boolean need(Storage database, String location) {
    return needed.put(database.path(location), location) == null;
  }
}
