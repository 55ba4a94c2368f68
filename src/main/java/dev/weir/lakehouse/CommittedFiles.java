package dev.weir.lakehouse;

import com.google.common.collect.Sets;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;

/// The files that a client's change brings into a table. Each has to lie in the table's own folder.
/// Engines do not sync what they write to a local disk, so that is done for them, before the
/// catalog points at any of it.
final class CommittedFiles {
  /// Iceberg's library also takes version 4, whose spec is still open.
  private static final int NEWEST_FORMAT = 3;

  private final Storage home;
  private final TableMetadata table;
  private final Set<String> knownManifests = new HashSet<>();
  private final Set<String> added = new LinkedHashSet<>();

  CommittedFiles(Storage home, TableMetadata table) {
    this.home = home;
    this.table = table;
  }

  /// Refuses the table unless all is in order that it did not have `before`.
  void admit(Optional<TableMetadata> before) {
    if (table.formatVersion() > NEWEST_FORMAT) {
      throw Refusal.of(
          CommonCode.UNSUPPORTED, "Weir keeps tables of format versions 1 to %d.", NEWEST_FORMAT);
    }
    Homes.requireInside(home, table.properties());
    Set<String> had = before.map(CommittedFiles::statistics).orElse(Set.of());
    Sets.difference(statistics(table), had).forEach(file -> add("statistics file", file));
    if (before.isEmpty()) {
      table
          .previousFiles()
          .forEach(entry -> Homes.requireInside(home, "earlier metadata file", entry.file()));
    }
    for (Snapshot snapshot : table.snapshots()) {
      // A change may remove a snapshot, and add another under its id.
      Optional<String> admitted =
          before
              .map(old -> old.snapshot(snapshot.snapshotId()))
              .map(Snapshot::manifestListLocation);
      if (admitted.filter(list -> list.equals(snapshot.manifestListLocation())).isEmpty()) {
        admit(
            snapshot,
            before.flatMap(old -> Optional.ofNullable(snapshot.parentId()).map(old::snapshot)));
      }
    }
    if (!added.isEmpty()) {
      try {
        home.sync(added);
      } catch (NotFoundException _) {
        throw Entries.absent(
            added.stream()
                .filter(file -> !home.io().newInputFile(file).exists())
                .findFirst()
                .orElse(home.location()));
      }
    }
  }

  private void admit(Snapshot snapshot, Optional<Snapshot> parent) {
    String list = snapshot.manifestListLocation();
    if (list == null) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "Snapshot %d has no manifest list.", snapshot.snapshotId());
    }
    add("manifest list", list);
    List<ManifestFile> manifests =
        Entries.readGiven(
            "manifest list",
            list,
            () -> {
              parent.ifPresent(
                  known ->
                      known
                          .allManifests(home.io())
                          .forEach(manifest -> knownManifests.add(manifest.path())));
              return snapshot.allManifests(home.io());
            });
    for (ManifestFile manifest : manifests) {
      if (knownManifests.add(manifest.path())) {
        add("manifest", manifest.path());
        added.addAll(Entries.readGiven("manifest", manifest.path(), () -> newFiles(manifest)));
      }
    }
  }

  /// Checks all of a manifest's files, and returns those that it adds.
  private List<String> newFiles(ManifestFile manifest) throws IOException {
    List<String> files = new ArrayList<>();
    try (ManifestReader<? extends ContentFile<?>> reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, home.io(), table.specsById())
            : ManifestFiles.readDeleteManifest(manifest, home.io(), table.specsById())) {
      for (ContentFile<?> file : reader.select(List.of("file_path"))) {
        Homes.requireInside(home, "data file", file.location());
        if (manifest.hasAddedFiles()
            && Objects.equals(file.fileSequenceNumber(), manifest.sequenceNumber())) {
          files.add(file.location());
        }
      }
    }
    return files;
  }

  private void add(String what, String location) {
    Homes.requireInside(home, what, location);
    added.add(location);
  }

  private static Set<String> statistics(TableMetadata table) {
    return Stream.concat(
            table.statisticsFiles().stream().map(StatisticsFile::path),
            table.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path))
        .collect(Collectors.toSet());
  }
}
