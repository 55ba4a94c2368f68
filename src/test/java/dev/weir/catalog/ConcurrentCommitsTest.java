package dev.weir.catalog;

import static dev.weir.catalog.CatalogSite.COLUMNS;
import static dev.weir.catalog.CatalogSite.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/// Changes that reach the catalog at the same moment.
class ConcurrentCommitsTest extends CatalogFixture {
  @Test
  void concurrentAppendsThroughTwoServersLoseNothing() throws IOException {
    client.createTable(
        id("busy"),
        COLUMNS,
        PartitionSpec.unpartitioned(),
        Map.of("commit.retry.num-retries", "0"));
    try (CatalogSite other = new CatalogSite(folder, Map.of())) {
      List<RESTCatalog> clients = List.of(client, other.client());

      List<String> appended =
          together(
              12,
              number -> {
                Table table = clients.get(number % 2).loadTable(id("busy"));
                DataFile file = file(table);
                while (!append(table, file)) {
                  table.refresh();
                }
                return file.location();
              });

      assertThat(files("busy")).containsExactlyInAnyOrderElementsOf(appended);
    }
  }

  @Test
  void loadsAndAnEnginesCommitsAtOnceLoseNothing() throws IOException {
    Path csv = Files.writeString(folder.resolve("one.csv"), "id\n1\n");
    client.createTable(
        id("mixed"),
        COLUMNS,
        PartitionSpec.unpartitioned(),
        Map.of("commit.retry.num-retries", "0"));

    List<Boolean> landed =
        together(
            8,
            number -> {
              if (number % 2 == 0) {
                return WeirProcess.runHere(
                            "load",
                            "-w",
                            folder,
                            csv,
                            "--database",
                            "lake",
                            "--table",
                            "main.mixed",
                            "--append")
                        .status()
                    == 0;
              }
              Table table = client.loadTable(id("mixed"));
              DataFile file = file(table);
              while (!append(table, file)) {
                table.refresh();
              }
              return true;
            });

    assertThat(landed).containsOnly(true);
    assertThat(files("mixed")).hasSize(8);
  }

  private static boolean append(Table table, DataFile file) {
    try {
      table.newFastAppend().appendFile(file).commit();
      return true;
    } catch (CommitFailedException _) {
      return false;
    }
  }

  @Test
  void concurrentChangesThatDoNotConflictAllLand() {
    client.createTable(id("tagged"), COLUMNS);
    client.createTable(id("tagged_too"), COLUMNS);

    List<String> keys =
        together(
            12,
            number -> {
              JsonNode updates =
                  Agent.json("[{action: 'set-properties', updates: {%s: 'x'}}]", "key" + number);
              writer
                  .post(
                      "/transactions/commit",
                      """
                      {'table-changes': [{identifier: {namespace: ['main'], name: 'tagged'}, requirements: [], updates: %s},
                                         {identifier: {namespace: ['main'], name: 'tagged_too'}, requirements: [], updates: %s}]}
                      """,
                      updates,
                      updates)
                  .ok();
              return "key" + number;
            });

    for (String name : List.of("tagged", "tagged_too")) {
      Table table = client.loadTable(id(name));
      assertThat(table.properties().keySet()).containsAll(keys);
      assertThat(PlainFiles.path(table.location()).resolve("metadata").toFile().list()).hasSize(13);
    }
  }

  @Test
  void ofConcurrentCreatesAtOneLocationOneWins() {
    List<Integer> statuses =
        together(
            8,
            number -> writer.createTable("main", "racer" + number, site.root + "/prize").status());

    assertThat(statuses).containsOnlyOnce(200).containsOnly(200, 403);
  }

  private static <T> List<T> together(int count, IntFunction<T> work) {
    try (ExecutorService threads = Executors.newFixedThreadPool(6)) {
      List<CompletableFuture<T>> results =
          IntStream.range(0, count)
              .mapToObj(number -> CompletableFuture.supplyAsync(() -> work.apply(number), threads))
              .toList();
      return results.stream().map(CompletableFuture::join).toList();
    }
  }
}
