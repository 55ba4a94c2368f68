package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.FORBIDDEN;

import dev.weir.lakehouse.storage.LocalStorage;
import dev.weir.lakehouse.storage.S3Storage;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.tool.Refusal;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;

/// Where a database's tables and views may keep their files: each in a folder of its own, directly
/// under the database's location.
///
/// So no location lies inside another, whatever is renamed or dropped, and credentials for one
/// table reach no other. A table's metadata file lies in its folder too, which is how the catalog
/// knows whose a folder is.
record Homes(Storage database) {
  /// Holds nothing that a path, a pattern or a storage policy gives a meaning.
  private static final Pattern FOLDER = Pattern.compile("[^\\\\*?$\\[\\]{}\\p{Cntrl}]+");

  private static final int MOST_FOLDER_BYTES = 255;

  /// The location for a new table or view: the one that the client asks for, if it is unused.
  String allot(Optional<String> asked) {
    return asked
        .map(location -> unused(location).location())
        .orElseGet(() -> database.location() + "/" + UUID.randomUUID());
  }

  Storage unused(String location) {
    Storage home = at(location);
    if (!home.isEmpty(home.location())) {
      throw taken(home);
    }
    return home;
  }

  /// Refuses a location that is no folder directly under the database's.
  Storage at(String location) {
    String trimmed = location.replaceFirst("/$", "");
    String folder = trimmed.substring(trimmed.lastIndexOf('/') + 1);
    if (FOLDER.matcher(folder).matches()
        && folder.getBytes(StandardCharsets.UTF_8).length <= MOST_FOLDER_BYTES
        && database.contains(trimmed)) {
      Storage home = database.within(trimmed);
      if (home.location().equals(database.location() + "/" + folder)) {
        return home;
      }
    }
    throw Refusal.of(
            FORBIDDEN,
            "The location '%s' is not a folder directly under this database's, '%s'.",
            location,
            database.location())
        .next("Leave the location out, or name such a folder, without * ? $ [ ] { } or \\.");
  }

  boolean isRoot(String location) {
    String folder = location.replaceFirst("/$", "") + "/folder";
    return database.contains(folder)
        && database.within(folder).location().equals(database.location() + "/folder");
  }

  /// The folder that holds a metadata file that the catalog points at.
  Storage around(String metadataLocation) {
    return database.within(database.location() + "/" + folderOf(metadataLocation));
  }

  /// The folder that holds a metadata file that a client names.
  Storage aroundGiven(String metadataLocation) {
    requireInside(database, "metadata file", metadataLocation);
    Storage home = at(database.location() + "/" + folderOf(metadataLocation));
    requireInside(home, "metadata file", metadataLocation);
    return home;
  }

  /// A stored table's folder. Empty if its metadata names another, which a writer can bring about
  /// by rewriting the file.
  Optional<Storage> of(TableMetadata table) {
    return Optional.of(database.within(table.location()))
        .filter(home -> isAround(home, table.metadataFileLocation()));
  }

  boolean isAround(Storage home, String metadataLocation) {
    return around(metadataLocation).location().equals(home.location());
  }

  /// Whether any table or view has this folder. Some file systems do not tell the cases apart.
  boolean isHeld(Catalog catalog, Storage home) {
    String folder = home.location().substring(database.location().length() + 1);
    return catalog.metadataLocationsWith("/" + folder + "/").stream()
        .anyMatch(location -> folderOf(location).equalsIgnoreCase(folder));
  }

  static Refusal taken(Storage home) {
    return Refusal.of(
            FORBIDDEN,
            "The location '%s' holds the files of another table or view, or of a dropped one.",
            home.location())
        .next("Leave the location out, or name an unused folder.");
  }

  static void requireInside(Storage home, String what, String location) {
    if (!home.contains(location)) {
      throw Refusal.of(
              FORBIDDEN, "The %s '%s' is not inside '%s'.", what, location, home.location())
          .next(
              "Keep all of a table's files under its own location, with no '..' or link on the"
                  + " way.");
    }
  }

  /// Refuses the properties that would have engines write elsewhere.
  static void requireInside(Storage home, Map<String, String> properties) {
    properties.forEach(
        (key, value) -> {
          if (key.startsWith("write.") && key.endsWith(".path")) {
            // The location itself will do too.
            String folder = value.replaceFirst("/$", "");
            if (!home.contains(folder + "/file")) {
              requireInside(home, key, folder);
            }
          }
        });
  }

  private String folderOf(String location) {
    return switch (database) {
      // A local workspace may have been moved.
      case LocalStorage local ->
          local.folder().relativize(local.path(location)).getName(0).toString();
      case S3Storage remote -> location.substring(remote.location().length() + 1).split("/", 2)[0];
    };
  }
}
