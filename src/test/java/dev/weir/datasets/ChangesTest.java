package dev.weir.datasets;

import static dev.weir.datasets.Shop.CATALOG;
import static dev.weir.datasets.Shop.HEADER;
import static dev.weir.datasets.Shop.PARAMETERS;
import static dev.weir.datasets.Shop.cell;
import static dev.weir.datasets.Shop.optionIds;
import static dev.weir.datasets.Shop.refusal;
import static dev.weir.datasets.Shop.result;
import static dev.weir.datasets.Shop.widget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.AccessLevel;
import dev.weir.testing.Agent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// What callers see as time passes, files are edited and builds run.
class ChangesTest {
  private static final int CALLERS = 16;
  private static final int BUILDS = 3;
  private static final int ROWS = 20_000;
  private static final String MANIFEST =
      "--- squirrels.yml\n"
          + HEADER
          + """
          parameters:
            - {type: NumberParameter, factory: CreateSimple, arguments: {name: floor, label: Floor, min_value: 0, max_value: 100000}}
            - type: SingleSelectParameter
              factory: CreateFromSource
              arguments:
                name: batch
                label: Batch
                data_source: {source: vdl, table_or_query: SELECT DISTINCT batch FROM sales, id_col: batch, options_col: batch}
            - type: SingleSelectParameter
              factory: CreateFromSource
              arguments:
                name: draw
                label: Draw
                data_source: {source: seeds, table_or_query: "SELECT uuid()::VARCHAR AS id", id_col: id, options_col: id}
          datasets:
            - {name: lottery, parameters: [floor]}
            - {name: by_user, parameters: []}
            - {name: totals, parameters: [floor]}
            - {name: drawn, model: lottery, parameters: [draw]}
            - {name: batches, model: lottery, parameters: [batch]}
          """;
  private static final String MODELS =
      """
      --- models/federates/lottery.sql
      SELECT uuid()::VARCHAR AS ticket
      --- models/federates/by_user.sql
      SELECT '{{ user.username }}' || uuid() AS ticket
      --- models/builds/sales.yml
      materialization: table
      --- models/builds/sales.sql
      SELECT range AS id, (SELECT max(batch) FROM {{ ref("batch") }}) AS batch FROM range(20000)
      --- models/federates/totals.sql
      SELECT min(batch) AS batch, sum(id * batch) AS total FROM {{ ref("sales") }} WHERE id >= {{ prms.floor.get_selected_value() }}
      --- seeds/batch.csv
      batch
      1
      """;

  @TempDir Path folder;
  @AutoClose Shop shop;
  private Agent owner;

  @BeforeEach
  void open() {
    shop = new Shop(folder, MANIFEST + MODELS);
    owner = shop.owner();
  }

  private void build(int batch) throws Exception {
    shop.edit("--- seeds/batch.csv\nbatch\n" + batch);
    shop.datasets().build(owner.call());
  }

  @Test
  void aResultIsSharedByAllWhoseSqlIsTheSameUntilItExpiresOrABuild() throws Exception {
    String ticket = cell(owner, "lottery", "{}");

    assertThat(cell(shop.guest(), "lottery", "{floor: 7}")).isEqualTo(ticket);
    assertThat(cell(owner, "by_user", "{}"))
        .startsWith("owner")
        .isEqualTo(cell(owner, "by_user", "{}"));
    assertThat(cell(shop.guest(), "by_user", "{}")).doesNotStartWith("owner");

    shop.pass(Duration.ofMinutes(61));
    String later = cell(owner, "lottery", "{}");
    assertThat(later).isNotEqualTo(ticket);

    shop.datasets().build(owner.call());
    assertThat(cell(owner, "lottery", "{}")).isNotEqualTo(later);
  }

  @Test
  void optionsFromDataFollowBuildsAndTime() throws Exception {
    assertThat(owner.refusal(CATALOG, "{}")).startsWith("dependent_data_model_not_found");
    build(1);
    List<String> draw = optionIds(widget(owner, "draw"));
    assertThat(optionIds(widget(owner, "draw"))).isEqualTo(draw);

    shop.pass(Duration.ofMinutes(61));
    assertThat(optionIds(widget(owner, "draw"))).isNotEqualTo(draw);

    shop.edit("--- seeds/batch.csv\nbatch\n2");
    assertThat(optionIds(widget(owner, "batch"))).containsExactly("1");
    shop.datasets().build(owner.call());
    assertThat(optionIds(widget(owner, "batch"))).containsExactly("2");
  }

  @Test
  void aBrokenEditKeepsTheLastGoodProjectAndSaysWhy() {
    shop.edit("--- models/federates/lottery.sql\nSELECT 'second'");
    assertThat(cell(owner, "lottery", "{}")).isEqualTo("second");

    shop.edit("--- models/federates/lottery.sql\nSELECT 'third'\n{% if %}");
    assertThat(cell(owner, "lottery", "{}")).isEqualTo("second");
    assertThat(result(owner, "lottery", "{}").at("/warnings/0").asString())
        .contains("models/federates/lottery.sql, line 2");
    assertThat(result(shop.guest(), "lottery", "{}").has("warnings")).isFalse();
    assertThatThrownBy(() -> shop.datasets().build(owner.call()))
        .hasMessageContaining("Nothing was built");

    shop.edit("--- models/federates/lottery.sql\nSELECT 'fourth'");
    assertThat(result(owner, "lottery", "{}").has("warnings")).isFalse();
    assertThat(cell(owner, "lottery", "{}")).isEqualTo("fourth");

    shop.edit(MANIFEST.replace("name: shop", "name: store"));
    assertThat(result(owner, "lottery", "{}").at("/warnings/0").asString())
        .contains("Restart Weir");
  }

  @Test
  void anEditThatClosesADatasetEndsItsHandles() {
    Agent member = shop.user("mira", AccessLevel.MEMBER, "{}");
    String query = "FROM " + result(member, "lottery", "{}").path("table_handle").asString();

    shop.edit(MANIFEST.replace("{name: lottery,", "{name: lottery, scope: private,"));

    assertThat(member.refusal("run_sql", "{sql: %s}", query)).contains("has ended with the access");
  }

  @Test
  void whereSignInIsRequiredAGuestGetsNothing() {
    shop.edit(MANIFEST.replace("name: shop", "name: shop, auth_type: required"));

    assertThat(shop.guest().refusal(CATALOG, "{}")).startsWith("user_required");
    assertThat(shop.guest().refusal(PARAMETERS, "{dataset: 'lottery', selected_ids: {floor: '1'}}"))
        .startsWith("user_required");
    assertThat(refusal(shop.guest(), "lottery", "{}")).startsWith("user_required");
    assertThat(cell(shop.user("mira", AccessLevel.MEMBER, "{}"), "lottery", "{}")).isNotEmpty();
  }

  @Test
  void sixteenCallersGetRightUncachedAnswersWhileBuildsRun() throws Exception {
    build(1);
    AtomicInteger built = new AtomicInteger(1);
    AtomicInteger floors = new AtomicInteger();
    CountDownLatch started = new CountDownLatch(CALLERS);
    Callable<Set<Integer>> caller =
        () -> {
          Set<Integer> batches = new HashSet<>();
          try {
            while (!batches.contains(1 + BUILDS)) {
              int atLeast = built.get();
              // No two calls have the same floor, so none is answered from the cache.
              long floor = floors.getAndIncrement();
              JsonNode row = result(shop.guest(), "totals", "{floor: " + floor + "}").at("/data/0");
              int batch = row.path(1).asInt();
              assertThat(batch).isGreaterThanOrEqualTo(atLeast);
              assertThat(row.path(2).asLong())
                  .isEqualTo(batch * (ROWS * (ROWS - 1L) - floor * (floor - 1)) / 2);
              if (batches.isEmpty()) {
                started.countDown();
              }
              batches.add(batch);
            }
            return batches;
          } finally {
            started.countDown();
          }
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(CALLERS)) {
      List<Future<Set<Integer>>> callers =
          Stream.generate(() -> threads.submit(caller)).limit(CALLERS).toList();
      try {
        started.await();
        for (int batch = 2; batch <= 1 + BUILDS; batch++) {
          build(batch);
          built.set(batch);
        }
        for (Future<Set<Integer>> each : callers) {
          assertThat(each.get()).contains(1, 1 + BUILDS);
        }
      } finally {
        threads.shutdownNow();
      }
    }
  }
}
