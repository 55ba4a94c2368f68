package dev.weir.load;

import static dev.weir.load.Organisation.GRID;
import static dev.weir.load.Organisation.GRID_CELLS;
import static dev.weir.load.Organisation.GRID_STEP;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.weir.load.Ledger.Sale;
import dev.weir.load.Line.Refused;
import dev.weir.load.Organisation.User;
import dev.weir.testing.Agent;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// What one agent does. Each errand checks its answers against figures that are worked out here.
final class Errands {
  enum Kind {
    QUESTION,
    VALUES,
    PREVIEW,
    DATASET,
    WINDOW,
    ZONAL,
    SQL,
    EXPORT,
    TRESPASS
  }

  /// Makes a call, and may cancel it.
  interface Calls {
    JsonNode ask(String tool, String arguments, Object... values) throws Exception;
  }

  private record Dimension(String field, Function<Sale, String> value) {}

  private static final List<Dimension> DIMENSIONS =
      List.of(
          new Dimension("SALE.region", Sale::region),
          new Dimension("PRODUCT.category", Sale::category),
          new Dimension("SALE.product", sale -> Integer.toString(sale.product())));

  private final Organisation organisation;
  private final User user;
  private final Ledger ledger;
  private final Line line;
  private final Calls calls;
  private final Random random;

  Errands(Organisation organisation, User user, Line line, Calls calls, Random random) {
    this.organisation = organisation;
    this.user = user;
    this.ledger = user.ledger();
    this.line = line;
    this.calls = calls;
    this.random = random;
  }

  void run(Kind kind) throws Exception {
    switch (kind) {
      case QUESTION -> question();
      case VALUES -> values();
      case PREVIEW -> preview();
      case DATASET -> dataset();
      case WINDOW -> window();
      case ZONAL -> zonal();
      case SQL -> sql();
      case EXPORT -> export();
      case TRESPASS -> trespass();
    }
  }

  /// By product there are more groups than are shown, so the handle is a plan that runs later.
  private void question() throws Exception {
    Dimension by = any(DIMENSIONS);
    int below = Ledger.PRODUCTS - 20 * random.nextInt(8);
    int least = ledger.committed();
    JsonNode answer =
        calls.ask(
            "query_semantic_model",
            in(
                ledger,
                "model: 'trade', metrics: ['revenue'], dimensions: [{field: %s}],"
                    + " filters: [{field: 'SALE.product', op: '<', value: %s}]"),
            by.field(),
            below);
    List<Map<String, Long>> possible =
        visibleSince(least)
            .map(
                sales ->
                    sales
                        .filter(sale -> sale.product() < below)
                        .collect(groupingBy(by.value(), summingLong(Sale::amount))))
            .toList();
    Map<String, Long> shown =
        answer
            .required("rows")
            .valueStream()
            .collect(toMap(row -> row.get(0).asString(), row -> row.get(1).asLong()));
    assertThat(possible)
        .anySatisfy(
            all -> {
              assertThat(shown).hasSize(Math.min(100, all.size()));
              assertThat(all).containsAllEntriesOf(shown);
            });
    if (random.nextBoolean()) {
      Map<String, Long> kept = pairs(rows("FROM " + handle(answer)), by.field(), "revenue");
      assertThat(kept).isIn(possible).containsAllEntriesOf(shown);
    }
  }

  private void values() throws Exception {
    int least = ledger.committed();
    JsonNode answer =
        calls.ask("list_dimension_values", in(ledger, "model: 'trade', field: 'SALE.region'"));
    assertThat(pairs(answer.required("values"), "value", "rows"))
        .isIn(
            visibleSince(least)
                .map(sales -> sales.collect(groupingBy(Sale::region, counting())))
                .toList());
  }

  private void preview() throws Exception {
    int limit = 1 + random.nextInt(100);
    String arguments = in(ledger, "table: 'sales', limit: " + limit);
    if (user.region().isPresent()) {
      mustRefuse("not_found", "preview_rows", arguments);
      return;
    }
    assertThat(calls.ask("preview_rows", arguments).required("rows").values())
        .hasSize(limit)
        .doesNotHaveDuplicates()
        .allSatisfy(
            row ->
                assertThat(
                        new Sale(
                            row.get(0).asInt(),
                            row.get(1).asString(),
                            row.get(2).asInt(),
                            row.get(3).asLong()))
                    .isEqualTo(ledger.sale(row.get(0).asInt())));
  }

  /// Identical calls in flight run once, so one caller's cancel could reach another's.
  private void dataset() throws Exception {
    boolean isOwn = random.nextBoolean();
    long count = 1L + (isOwn ? random.nextInt(50) : ledger.committed());
    JsonNode row =
        calls
            .ask(
                "get_dataset_results_from_firm",
                "{dataset: %s, parameters: {count: %s}}",
                isOwn ? "mine" : "everyones",
                count)
            .at("/data/0");
    assertThat(row.get(1).asString()).isEqualTo(isOwn ? user.name() : "all");
    assertThat(row.get(2).asLong()).isEqualTo(LongStream.range(0, count).sum());
  }

  private void window() throws Exception {
    Box box = box();
    JsonNode answer =
        calls.ask(
            "read_region",
            "{uri: %s, limit: 1, bbox: {lon_min: %s, lat_min: %s, lon_max: %s, lat_max: %s}}",
            GRID,
            box.west(),
            box.south(),
            box.east(),
            box.north());
    assertThat(total("value", handle(answer))).isEqualTo(box.sum());
  }

  private void zonal() throws Exception {
    Box box = box();
    JsonNode answer =
        calls.ask(
            "zonal_stats",
            "{grid_uri: %s, metric: 'sum', convention: 'centroid', polygons: %s}",
            GRID,
            box.geoJson());
    assertThat(answer.at("/rows/0/metric").asLong()).as("%s", answer).isEqualTo(box.sum());
  }

  /// The larger results are kept as files.
  private void sql() throws Exception {
    long first = random.nextInt(1_000_000);
    long end = first + (random.nextInt(4) == 0 ? 150_000 : 100);
    assertThat(total("number", numbers(first, end))).isEqualTo(LongStream.range(first, end).sum());
  }

  private void export() throws Exception {
    long first = random.nextInt(1_000_000);
    JsonNode answer = calls.ask("export_table", "{name: %s}", numbers(first, first + 500));
    assertThat(line.get(URI.create(answer.required("url").asString())).lines().skip(1))
        .containsExactlyElementsOf(
            LongStream.range(first, first + 500).mapToObj(Long::toString).toList());
  }

  private void trespass() throws Exception {
    User other =
        any(organisation.users().stream().filter(each -> !each.ledger().equals(ledger)).toList());
    rows("CREATE OR REPLACE TEMP TABLE note_of_%s AS SELECT 1 AS secret".formatted(user.name()));
    mustRefuse("unknown_table", "run_sql", "{sql: 'FROM note_of_" + other.name() + "'}");
    mustRefuse(
        "not_found",
        "query_semantic_model",
        in(other.ledger(), "model: 'trade', metrics: ['revenue']"));
  }

  private void mustRefuse(String code, String tool, String arguments) throws Exception {
    try {
      fail("%s was given %s", user.name(), calls.ask(tool, arguments));
    } catch (Refused refused) {
      if (!refused.code().equals(code)) {
        throw refused;
      }
    }
  }

  /// Whole cells, counted from the north-west.
  private record Box(int top, int left, int size) {
    double west() {
      return left * GRID_STEP;
    }

    double east() {
      return (left + size) * GRID_STEP;
    }

    double north() {
      return -top * GRID_STEP;
    }

    double south() {
      return -(top + size) * GRID_STEP;
    }

    String geoJson() {
      return Agent.json(
              "{type: 'Polygon', coordinates: [[[%s, %s], [%s, %s], [%s, %s], [%s, %s], [%s,"
                  + " %s]]]}",
              west(), south(), east(), south(), east(), north(), west(), north(), west(), south())
          .toString();
    }

    long sum() {
      return LongStream.range(top, top + size)
          .flatMap(
              row -> LongStream.range(left, left + size).map(column -> row * GRID_CELLS + column))
          .sum();
    }
  }

  private Box box() {
    int half = GRID_CELLS / 2;
    return new Box(random.nextInt(half), random.nextInt(half), 1 + random.nextInt(half));
  }

  /// The user's sales in each state that the table has had since it had so many.
  private Stream<Stream<Sale>> visibleSince(int least) {
    return ledger
        .statesSince(least)
        .mapToObj(
            count ->
                ledger
                    .sales(count)
                    .filter(sale -> user.region().map(sale.region()::equals).orElse(true)));
  }

  private String numbers(long first, long end) throws Exception {
    return handle(
        calls.ask(
            "run_sql",
            "{sql: %s, limit: 1}",
            "SELECT range AS number FROM range(" + first + ", " + end + ")"));
  }

  private long total(String column, String table) throws Exception {
    return rows("SELECT sum(%s) AS total FROM %s".formatted(column, table)).at("/0/total").asLong();
  }

  private JsonNode rows(String sql) throws Exception {
    return calls.ask("run_sql", "{sql: %s}", sql).path("rows");
  }

  private static Map<String, Long> pairs(JsonNode rows, String key, String value) {
    return rows.valueStream()
        .collect(toMap(row -> row.required(key).asString(), row -> row.required(value).asLong()));
  }

  static String in(Ledger ledger, String arguments) {
    return "{database: '" + ledger.database() + "', namespace: ['retail'], " + arguments + "}";
  }

  private static String handle(JsonNode answer) {
    return answer.required("table_handle").asString();
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
