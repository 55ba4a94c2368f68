package dev.weir.lakehouse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.weir.lakehouse.scan.LocalFiles;
import dev.weir.lakehouse.scan.Scanner;
import dev.weir.lakehouse.scan.TableState;
import java.nio.file.Path;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/// Parsed metadata, by the file it came from. Such a file never changes, so nothing here can go
/// stale: a commit gives the catalog a new location.
final class TableCache {
  private static final int MOST_TABLES = 512;

  private record Key(Path database, TableName name, String metadataLocation) {}

  private final Cache<Key, LakeTable> tables =
      Caffeine.newBuilder().maximumSize(MOST_TABLES).build();
  private final Scanner scanner = new Scanner();

  LakeTable get(Path database, TableName name, String metadataLocation) {
    return tables.get(
        new Key(database, name, metadataLocation),
        _ -> {
          TableMetadata metadata =
              TableMetadataParser.read(new LocalFiles(database), metadataLocation);
          return new LakeTable(
              name, TableState.current(database, name.dotted(), metadata), scanner);
        });
  }
}
