package dev.weir.semantic;

import static dev.weir.testing.Garbage.awaitCollection;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Workload;
import dev.weir.lakehouse.LakeTable;
import dev.weir.lakehouse.TableName;
import dev.weir.semantic.duckdb.Shortcuts;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Each state of a table lists all its snapshots and files. A server that kept the old ones would
/// grow with the square of the commits.
class OutdatedStatesTest {
  private static final String QUESTION =
      "model: 'm', metrics: ['sales'], dimensions: [{field: 'STORE.id'}]";

  @TempDir private static Path folder;
  @AutoClose private static Shop shop;

  @BeforeAll
  static void load() throws Exception {
    shop = new Shop(folder);
    shop.load(
        "sales",
        IntStream.range(0, 30_000)
            .mapToObj(row -> "\n" + row % 3)
            .collect(joining("", "store:int", "")));
    shop.load("stores", "id:int\n0\n1\n2");
    shop.publish(
        Shop.model(
            """
            datasets: %s, metrics: %s, relationships: [
              {name: 'at', from: 'SALE', to: 'STORE', from_columns: ['store'], to_columns: ['id']}]
            """,
            List.of(
                Shop.dataset("SALE", "sales", List.of(), "store"),
                Shop.dataset("STORE", "stores", List.of("id"), "id")),
            Shop.formulas("sales = COUNT(SALE.store)")));
  }

  @ParameterizedTest
  @CsvSource({"sales, store:int", "stores, id:int"})
  void nothingKeepsAStateThatACommitHasOutdated(String table, String header) throws Exception {
    askUntilRolledUp();
    WeakReference<?> metadata = new WeakReference<>(current(table).metadata());
    WeakReference<?> scan =
        new WeakReference<>(current(table).scan(Set.of(), Expressions.alwaysTrue()));

    shop.append(table, header + "\n7");
    askUntilRolledUp();

    awaitCollection(metadata);
    awaitCollection(scan);
  }

  @Test
  void norDoesARollUpThatWaitsForAPause() throws Exception {
    try (Session _ =
        shop.weir().weir().engine().open(Call.by(Caller.OWNER), Sandbox.EMPTY, Workload.QUERY)) {
      shop.append("sales", "store:int\n1");
      shop.ask("query_semantic_model", QUESTION);
      WeakReference<?> metadata = new WeakReference<>(current("sales").metadata());

      shop.append("sales", "store:int\n2");
      shop.ask("query_semantic_model", QUESTION);

      awaitCollection(metadata);
    }
  }

  private static void askUntilRolledUp() {
    shop.ask("query_semantic_model", QUESTION);
    await().atMost(Duration.ofMinutes(2)).until(shop.weir().weir().engine().pauses()::isDone);

    Shortcuts shortcuts = shop.weir().weir().shortcuts();
    long before = shortcuts.taken(Shortcuts.Kind.ROLLUPS);
    shop.ask("query_semantic_model", QUESTION + ", limit: " + (before + 10));
    assertThat(shortcuts.taken(Shortcuts.Kind.ROLLUPS)).isGreaterThan(before);
  }

  private static LakeTable current(String table) {
    return shop.weir()
        .weir()
        .lakehouse()
        .named(Caller.OWNER, "cases")
        .requireTable(TableName.parse("retail." + table));
  }
}
