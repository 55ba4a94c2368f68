package dev.weir.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// A table that `weir load` made, as a running server and its clients see it.
class LoadedTablesTest {
  @TempDir Path folder;

  @Test
  void itsSourceFollowsARenameAndEndsWithADrop() throws IOException {
    try (CatalogSite site = new CatalogSite(folder, Map.of())) {
      Path file = Files.writeString(folder.resolve("first.csv"), "n\n1\n");
      assertThat(weir("load", file)).contains("main.first");
      RESTCatalog client = site.client();
      TableIdentifier moved = TableIdentifier.of("other", "moved");
      client.createNamespace(moved.namespace());
      client.renameTable(TableIdentifier.of("main", "first"), moved);
      assertThat(previewOverHttp(site)).doesNotContain("has changed");

      Files.writeString(file, "n\n22\n");
      assertThat(previewOverHttp(site))
          .contains("'other.moved' has changed")
          .doesNotContain("first.csv");
      assertThat(weir("refresh")).contains("Reloaded other.moved");
      assertThat(previewOverHttp(site)).contains("[[\"22\"]]").doesNotContain("has changed");

      client.dropTable(moved, false);
      client.createTable(moved, CatalogSite.COLUMNS);
      assertThat(weir("refresh")).contains("No table remembers");
    }
  }

  private String weir(Object... words) {
    return WeirProcess.runHere(Stream.concat(Stream.of(words), Stream.of("-w", folder)).toArray())
        .out();
  }

  private static String previewOverHttp(CatalogSite site) {
    JsonNode call =
        Agent.json(
            "{jsonrpc: '2.0', id: 1, method: 'tools/call', params: {name: 'preview_rows',"
                + " arguments: {database: %s, namespace: ['other'], table: 'moved'}}}",
            site.database);
    try (HttpClient http = HttpClient.newHttpClient()) {
      return http.sendAsync(
              HttpRequest.newBuilder(URI.create(site.uri()).resolve("/mcp"))
                  .header("Authorization", "Bearer " + site.writer.token())
                  .header("Content-Type", "application/json")
                  .POST(HttpRequest.BodyPublishers.ofString(call.toString()))
                  .build(),
              HttpResponse.BodyHandlers.ofString())
          .join()
          .body();
    }
  }
}
