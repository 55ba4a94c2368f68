package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.UNSUPPORTED;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.lakehouse.scan.LocalFiles;
import dev.weir.lakehouse.scan.Scanner;
import dev.weir.lakehouse.scan.TableState;
import dev.weir.lakehouse.storage.LocalStorage;
import dev.weir.tool.Refusal;
import java.nio.file.Path;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;

/// Parsed metadata, by the file it came from. Such a file never changes, so nothing here can go
/// stale: a commit gives the catalog a new location.
final class TableCache {
  private static final int MOST_TABLES = 512;

  private record Key(Path database, TableName name, String metadataLocation) {}

  private final Cache<Key, LakeTable> tables =
      Caffeine.newBuilder().maximumSize(MOST_TABLES).build();
  private final Scanner scanner = new Scanner();

  private static TableMetadata parse(Path database, TableName name, String location) {
    try {
      return TableMetadataParser.read(new LocalFiles(database), location);
    } catch (IllegalArgumentException | UnsupportedOperationException e) {
      // Iceberg's message names the type or the format version that it does not know.
      throw Refusal.of(UNSUPPORTED, "Table '%s' cannot be read: %s.", name.dotted(), e.getMessage())
          .next("It may need a newer Weir.");
    } catch (NotFoundException _) {
      throw Refusal.of(
              UNSUPPORTED,
              "Table '%s' cannot be read: its metadata file is missing.",
              name.dotted())
          .next("Restore it from a backup.");
    }
  }

  LakeTable get(Path database, TableName name, String metadataLocation) {
    return tables.get(
        new Key(database, name, metadataLocation),
        _ -> {
          TableMetadata metadata = parse(database, name, metadataLocation);
          return new LakeTable(
              name,
              TableState.current(
                  new LocalStorage(database).within(metadata.location()), name.dotted(), metadata),
              scanner);
        });
  }
}
