package dev.weir.catalog;

import com.google.common.collect.Streams;
import dev.weir.catalog.CatalogSite.Visitor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/// A served database with the namespace `main`, and Iceberg's own client on it.
abstract class CatalogFixture {
  @TempDir static Path folder;
  @AutoClose static CatalogSite site;
  static RESTCatalog client;
  static Visitor writer;

  @BeforeAll
  static void start() {
    site = new CatalogSite(folder, Map.of());
    client = site.client();
    writer = site.writer;
    client.createNamespace(Namespace.of("main"));
  }

  static TableIdentifier id(String name) {
    return TableIdentifier.of("main", name);
  }

  static String metadataFile(Table table) {
    return ((BaseTable) table).operations().current().metadataFileLocation();
  }

  static List<String> files(String name) throws IOException {
    try (CloseableIterable<FileScanTask> tasks = client.loadTable(id(name)).newScan().planFiles()) {
      return Streams.stream(tasks).map(task -> task.file().location()).toList();
    }
  }
}
