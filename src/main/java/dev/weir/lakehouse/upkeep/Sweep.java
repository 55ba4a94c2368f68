package dev.weir.lakehouse.upkeep;

import dev.weir.lakehouse.Custody;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.storage.Locations;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.lakehouse.storage.StoredFile;
import dev.weir.lakehouse.storage.Transfers;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/// Deletes the files of a database to which nothing refers. No other part of upkeep deletes a file
/// that a table ever had, so a run that is killed leaves only work for the next.
///
/// Files are listed first and the catalog is read after, so whatever was committed before the
/// listing ended is seen. A file of a commit still to come is protected by its age alone. Where
/// anything about a table is in doubt, its folder is left as it is.
final class Sweep {
  private static final String VECTORS = ".deletion-vectors";

  /// Hadoop keeps a checksum beside each local file, which stays or goes with it.
  private static final Pattern CHECKSUM = Pattern.compile("/\\.([^/]+)\\.crc$");

  private final Custody database;
  private final Storage storage;
  private final Policy policy;
  private final Tally tally;
  private final List<StoredFile> listing;
  private final Set<Path> listed;

  /// In lower case, as some file systems do not tell the cases apart.
  private final Set<String> referred = new HashSet<>();

  /// The folders directly under the database's in which some entry has its place.
  private final Set<String> held = new HashSet<>();

  /// The tables whose orphans may go, by location.
  private final Map<String, TableName> homes = new HashMap<>();

  /// The locations under which nothing may go.
  private final Set<String> spared = new HashSet<>();

  private boolean isAllKnown = true;

  /// `expiries` has the tables to sweep. All others still count for what they refer to.
  Sweep(Custody database, Policy policy, Map<TableName, Expiry.Result> expiries, Tally tally)
      throws InterruptedException {
    this.database = database;
    this.policy = policy;
    this.tally = tally;
    storage = database.storage();
    listing = storage.list();
    listed =
        listing.stream().map(file -> storage.path(file.location())).collect(Collectors.toSet());
    for (Custody.Entry entry : database.entries()) {
      Optional<Expiry.Result> expiry = Optional.ofNullable(expiries.get(entry.name()));
      try {
        survey(entry, expiry);
      } catch (IOException | RuntimeException e) {
        tally.failed(entry.name().dotted(), "Its files were kept", e);
        isAllKnown = false;
        spared.add(folderAround(entry));
      }
    }
  }

  private void survey(Custody.Entry entry, Optional<Expiry.Result> expiry) throws IOException {
    held.add(folded(folderAround(entry)));
    if (!entry.isTable()) {
      spared.add(folderAround(entry));
      return;
    }
    TableMetadata table =
        expiry
            .filter(
                result ->
                    policy.isDryRun()
                        && result.before().metadataFileLocation().equals(entry.metadataLocation()))
            .map(Expiry.Result::after)
            .orElseGet(() -> TableMetadataParser.read(storage.io(), entry.metadataLocation()));
    String home = storage.within(table.location()).location();
    held.add(folded(topFolder(home)));
    References references = References.of(storage, entry.metadataLocation(), table);
    references.all().forEach(path -> referred.add(folded(path)));
    // A file that seems missing may be there under another spelling, and would look like an orphan.
    references
        .needed()
        .forEach(
            (path, location) -> {
              if (!listed.contains(path) && !storage.io().newInputFile(location).exists()) {
                throw Refusal.of(
                    CommonCode.NOT_FOUND, "its file '%s' is missing", Locations.fileName(location));
              }
            });
    if (expiry.isPresent() && Expiry.mayDeleteFiles(table) && storage.contains(home)) {
      homes.put(home, entry.name());
    } else {
      spared.add(home);
    }
  }

  /// Within the tables' own folders.
  void removeOrphans() {
    Map<TableName, List<StoredFile>> orphans = new LinkedHashMap<>();
    for (StoredFile file : listing) {
      String location = CHECKSUM.matcher(file.location()).replaceFirst("/$1");
      if (isUnused(file, location)
          && !isForeign(location)
          && above(location).noneMatch(spared::contains)) {
        above(location)
            .filter(homes::containsKey)
            .findFirst()
            .map(homes::get)
            .ifPresent(table -> orphans.computeIfAbsent(table, _ -> new ArrayList<>()).add(file));
      }
    }
    orphans.forEach((table, files) -> remove(table.dotted(), files));
  }

  /// What lies in no table's folder. A table that cannot be read might refer to any of it.
  void removeStrays() {
    if (!isAllKnown) {
      return;
    }
    Map<String, List<StoredFile>> folders = new TreeMap<>();
    for (StoredFile file : listing) {
      String folder = topFolder(file.location());
      if (!folder.equals(file.location())
          && !held.contains(folded(folder))
          && !spared.contains(storage.location())) {
        folders.computeIfAbsent(Locations.fileName(folder), _ -> new ArrayList<>()).add(file);
      }
    }
    remove(
        Report.NO_TABLE,
        folders.getOrDefault(VECTORS, List.of()).stream()
            .filter(file -> isUnused(file, file.location()))
            .toList());
    folders.keySet().removeIf(folder -> folder.startsWith("."));
    if (!policy.isDryRun()) {
      database.noteStrays(folders.keySet(), policy.now());
    }
    Map<String, Instant> since = database.strays();
    folders.forEach(
        (folder, files) -> removeStray(folder, files, since.getOrDefault(folder, policy.now())));
  }

  private void removeStray(String folder, List<StoredFile> files, Instant since) {
    if (!policy.isPastGrace(since)
        || !files.stream().allMatch(file -> isUnused(file, file.location()))) {
      tally.note(
          Report.NO_TABLE,
          "The folder '%s' belongs to no table. It goes once it has been so, and unchanged, for the grace."
              .formatted(folder));
    } else if (forbidsDeletion(files)) {
      tally.note(
          Report.NO_TABLE,
          "The folder '%s' is kept: its dropped table has gc.enabled=false.".formatted(folder));
    } else if (policy.isDryRun() || database.removeStray(folder, since)) {
      tally.removed(Report.NO_TABLE, files);
    }
  }

  /// By its last metadata file. Those of one instant all count.
  private boolean forbidsDeletion(List<StoredFile> files) {
    NavigableMap<Instant, List<StoredFile>> versions =
        files.stream()
            .filter(file -> file.location().endsWith(".metadata.json"))
            .collect(
                Collectors.groupingBy(StoredFile::changedAt, TreeMap::new, Collectors.toList()));
    return !versions.isEmpty()
        && versions.lastEntry().getValue().stream().anyMatch(this::forbidsDeletion);
  }

  private boolean forbidsDeletion(StoredFile metadata) {
    try {
      return !Expiry.mayDeleteFiles(TableMetadataParser.read(storage.io(), metadata.location()));
    } catch (IllegalArgumentException | org.apache.iceberg.exceptions.RuntimeIOException _) {
      // It is a view's, or a killed writer left half of it.
      return false;
    }
  }

  private void remove(String table, List<StoredFile> files) {
    if (!policy.isDryRun()) {
      Transfers.all(files, Transfers.AT_ONCE, file -> storage.io().deleteFile(file.location()));
    }
    tally.removed(table, files);
  }

  private boolean isUnused(StoredFile file, String knownAs) {
    return policy.isPastGrace(file.changedAt())
        && Stream.of(file.location(), knownAs)
            .noneMatch(location -> referred.contains(folded(storage.path(location))));
  }

  /// Other programs' markers, which Iceberg's own removal passes over too.
  private boolean isForeign(String location) {
    String inside = location.substring(topFolder(location).length());
    return inside.contains("/.") || inside.contains("/_") || inside.endsWith("/version-hint.text");
  }

  /// The folders that hold a location, from the nearest up to the database's.
  private Stream<String> above(String location) {
    return Stream.iterate(
            location,
            each -> each.length() >= storage.location().length(),
            each -> each.substring(0, each.lastIndexOf('/')))
        .skip(1);
  }

  private String folderAround(Custody.Entry entry) {
    return topFolder(storage.within(entry.metadataLocation()).location());
  }

  private String topFolder(String location) {
    int end = location.indexOf('/', storage.location().length() + 1);
    return end < 0 ? location : location.substring(0, end);
  }

  private static String folded(Object name) {
    return name.toString().toLowerCase(Locale.ROOT);
  }
}
