package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.UNSUPPORTED;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.lakehouse.scan.Scanner;
import dev.weir.lakehouse.scan.TableState;
import dev.weir.lakehouse.storage.Storage;
import dev.weir.tool.Refusal;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;

/// Each table's parsed metadata, with the file it came from. Such a file never changes, so nothing
/// here can go stale: a commit gives the catalog a new location. Earlier states are not kept, as
/// each lists all the snapshots.
final class TableCache {
  private static final int MOST_TABLES = 512;

  private record Key(String database, TableName name) {}

  private final Cache<Key, LakeTable> tables =
      Caffeine.newBuilder().maximumSize(MOST_TABLES).build();
  private final Scanner scanner = new Scanner();

  private static TableMetadata parse(Storage database, TableName name, String location) {
    try {
      return TableMetadataParser.read(database.io(), location);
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

  /// Holds no lock while it waits for S3, which would hold up other tables.
  LakeTable get(Storage database, TableName name, String metadataLocation) {
    Key key = new Key(database.location(), name);
    LakeTable table = tables.getIfPresent(key);
    if (table == null || !metadataLocation.equals(table.metadata().metadataFileLocation())) {
      TableMetadata metadata = parse(database, name, metadataLocation);
      table = of(name, metadata, Suppliers.memoize(() -> database.within(metadata.location())), "");
      tables.put(key, table);
    }
    return table;
  }

  /// A table whose metadata is at hand. Its scans are remembered, apart for each audience.
  LakeTable of(TableName name, TableMetadata metadata, Supplier<Storage> files, String audience) {
    return new LakeTable(
        name, TableState.current(files, audience, name.dotted(), metadata), scanner);
  }
}
