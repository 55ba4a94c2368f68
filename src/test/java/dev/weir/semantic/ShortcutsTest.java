package dev.weir.semantic;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Folders;
import dev.weir.semantic.duckdb.Shortcuts.Kind;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// Asks the same generated questions of several Weirs on one workspace, each with other shortcuts.
/// Every answer must be that of the one with none, to the last digit and in the same types.
class ShortcutsTest {
  private static final String QUERY = "query_semantic_model";
  private static final int ROWS = 60_000;

  /// Too many to aggregate by, so their join comes first.
  private static final int TICKETS = 10_000;

  private static final List<String> METRICS =
      List.of(
          "revenue = SUM(SALE.amount)",
          "sales = COUNT(SALE.units)",
          "mean = AVG(SALE.amount)",
          "basket = AVG(SALE.units)",
          "bulk = COUNT_IF(SALE.units > 7)",
          "least = MIN(SALE.amount) FILTER (WHERE SALE.channel = 'web')",
          "latest = MAX(SALE.at)",
          "channels = COUNT(DISTINCT SALE.channel)",
          "middle = MEDIAN(SALE.units)",
          "room = SUM(SALE.units * SHOP.area)",
          "returned = SUM(REFUND.units) / SUM(SALE.units)");
  private static final List<String> DIMENSIONS =
      List.of(
          "SALE.channel",
          "SALE.is_bulk",
          "SHOP.kind",
          "SHOP.id",
          "REGION.name",
          "TIER.name",
          "TICKET.lane");
  private static final List<String> TIMES = List.of("SALE.at", "SALE.day", "SALE.wall");
  private static final List<String> BOUNDS =
      List.of(
          "2025-03-01",
          "2025-03-30",
          "2025-03-31",
          "2025-04-01",
          "2025-03-30T01:30:00",
          "2025-04-30");

  @TempDir private static Path folder;
  @AutoClose private static Shop shop;
  @AutoClose private static TestWeir plain;
  @AutoClose private static TestWeir early;
  @AutoClose private static TestWeir all;
  private static final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2025-04-10T12:00:00Z"));

  private final Random random = new Random(Long.getLong("seed", 1));

  /// Keys are missing or unmatched now and then, and the times run across a change of the clocks.
  @BeforeAll
  static void load() throws Exception {
    shop = new Shop(folder);
    Random random = new Random(7);
    StringBuilder sales =
        new StringBuilder(
            "shop:int, at:timestamptz, day:date, wall:timestamp, channel:string, units:int,"
                + " amount:decimal(9,2), ticket:int");
    for (int row = 0; row < ROWS; row++) {
      LocalDateTime time =
          LocalDateTime.of(2025, 2, 20, 0, 0).plusMinutes(30L * random.nextInt(48 * 75));
      String times = time + ":00Z," + time.toLocalDate() + "," + time + ":00";
      Stream<Object> cells =
          Stream.of(
              random.nextInt(14),
              times,
              List.of("web", "shop", "é").get(random.nextInt(3)),
              random.nextInt(10),
              BigDecimal.valueOf(random.nextInt(99_999), 2),
              random.nextInt(TICKETS + 100));
      sales
          .append('\n')
          .append(
              cells
                  .map(
                      cell ->
                          random.nextInt(50) > 0
                              ? cell.toString()
                              : cell.toString().replaceAll("[^,]", ""))
                  .collect(joining(",")));
    }
    shop.load("sales", sales.toString());
    shop.load("refunds", "shop:int, units:int\n1,2\n1,3\n5,1\n13,4\n,6");
    shop.load("regions", "id:int, name:string\n0,north\n1,south");
    shop.load("twins", "id:int, name:string\n1,a\n1,b");
    shop.load("tiers", "id:int, name:string\n0,small\n1,web\n2,");
    shop.load(
        "tickets",
        IntStream.range(0, TICKETS)
            .mapToObj(
                id ->
                    "%d,%s,%s"
                        .formatted(
                            id, id % 7 == 0 ? "" : id % 4, List.of("web", "north", "").get(id % 3)))
            .collect(joining("\n", "id:int, tier:int, lane:string\n", "")));
    loadShops("small");
    shop.publish(
        Shop.model(
            """
            datasets: %s, metrics: %s, relationships: [
              {name: 'sold_in', from: 'SALE', to: 'SHOP', from_columns: ['shop'], to_columns: ['id']},
              {name: 'twin', from: 'SALE', to: 'TWIN', from_columns: ['shop'], to_columns: ['id']},
              {name: 'refunded_in', from: 'REFUND', to: 'SHOP', from_columns: ['shop'], to_columns: ['id']},
              {name: 'on', from: 'SALE', to: 'TICKET', from_columns: ['ticket'], to_columns: ['id']},
              {name: 'of_tier', from: 'TICKET', to: 'TIER', from_columns: ['tier'], to_columns: ['id']},
              {name: 'lies_in', from: 'SHOP', to: 'REGION', from_columns: ['region'], to_columns: ['id']}]
            """,
            List.of(
                Shop.dataset(
                    "SALE",
                    "sales",
                    List.of(),
                    "at = \"at\"",
                    "day",
                    "wall",
                    "channel",
                    "is_bulk = units > 7"),
                Shop.dataset("REFUND", "refunds", List.of(), "units"),
                Shop.dataset("SHOP", "shops", List.of("id"), "id", "kind"),
                Shop.dataset("TICKET", "tickets", List.of("id"), "lane"),
                Shop.dataset("TIER", "tiers", List.of("id"), "name"),
                Shop.dataset("TWIN", "twins", List.of("id"), "name"),
                Shop.dataset("REGION", "regions", List.of("id"), "name")),
            Stream.of(
                    Shop.formulas(METRICS.toArray(String[]::new)),
                    Shop.formulas(
                        "recent = COUNT(*) FILTER (WHERE SALE.day = CURRENT_DATE)",
                        "spread = STDDEV(SALE.amount)"),
                    List.of(
                        Agent.json(
                            """
                            {name: 'closing', description: 'Unit: x.', expression: 'SUM(SALE.units)',
                             custom_extensions: [{vendor_name: 'WEIR', data: {snapshot: {over: 'SALE.day'}}}]}
                            """)))
                .flatMap(List::stream)
                .toList()));
    plain = weir("cache,rollups,early_aggregation");
    early = weir("cache,rollups");
    all = weir("");
  }

  @Test
  void noShortcutChangesAnAnswer() {
    long rolledUp = taken(all, Kind.ROLLUPS);
    long cached = taken(all, Kind.CACHE);
    int questions = Integer.getInteger("questions", 36);
    for (int index = 0; index < questions; index++) {
      ObjectNode question = question();
      JsonNode expected = answer(plain, question);

      assertThat(answer(early, question)).as("%s", question).isEqualTo(expected);
      assertThat(answer(all, question)).as("%s", question).isEqualTo(expected);
      if (index % 6 == 0) {
        rest();
        assertThat(answer(all, question)).as("again, %s", question).isEqualTo(expected);
        question.put("limit", 199);
        assertThat(answer(all, question))
            .as("rolled up, %s", question)
            .isEqualTo(answer(plain, question));
      }
    }
    assertThat(taken(all, Kind.ROLLUPS) - rolledUp).isGreaterThan(questions / 6);
    assertThat(taken(all, Kind.CACHE) - cached).isGreaterThanOrEqualTo(questions / 6);
    assertThat(taken(early, Kind.EARLY_AGGREGATION)).isGreaterThan(questions / 12);
    assertThat(Stream.of(Kind.values())).allMatch(kind -> taken(plain, kind) == 0);
  }

  @Test
  void aFactIsAggregatedBetweenALargeTableAndASmallOne() {
    long before = taken(early, Kind.EARLY_AGGREGATION);
    ObjectNode question =
        asked(
            "metrics: ['revenue', 'mean'], dimensions: [{field: 'TIER.name'}], filters: [{field:"
                + " 'TICKET.lane', op: '!=', value: 'web'}]");

    assertThat(answer(early, question)).isEqualTo(answer(plain, question));
    assertThat(taken(early, Kind.EARLY_AGGREGATION)).isEqualTo(before + 1);
  }

  @Test
  void followUpsAreServedByRollUpsUnlessTheyCutAPeriod() {
    try (TestWeir fresh = weir("")) {
      answer(fresh, asked("metrics: ['revenue'], dimensions: [{field: 'SHOP.kind'}]"));
      await().until(fresh.weir().engine().pauses()::isDone);
      List<String> served =
          List.of(
              "metrics: ['mean', 'sales'], dimensions: [{field: 'REGION.name'}]",
              "metrics: ['revenue'], dimensions: [{field: 'SALE.at', grain: 'quarter'}], filters:"
                  + " [{field: 'SHOP.kind', op: '=', value: 'small'}]",
              "metrics: ['channels'], filters: [{field: 'SALE.day', op: 'between', value:"
                  + " ['2025-03-01', '2025-03-31']}]",
              "metrics: ['sales'], filters: [{field: 'SALE.channel', op: '=', value: 'none'}]");

      for (String question : served) {
        assertThat(answer(fresh, asked(question))).isEqualTo(answer(plain, asked(question)));
      }
      assertThat(answer(fresh, asked("metrics: ['spread']")).at("/rows/0/0").asDouble())
          .isCloseTo(
              answer(plain, asked("metrics: ['spread']")).at("/rows/0/0").asDouble(),
              Percentage.withPercentage(1e-10));
      assertThat(taken(fresh, Kind.ROLLUPS)).isEqualTo(served.size() + 1);

      answer(
          fresh,
          asked(
              "metrics: ['revenue'], filters: [{field: 'SALE.at', op: '<=', value:"
                  + " '2025-03-01'}]"));

      assertThat(taken(fresh, Kind.ROLLUPS)).isEqualTo(served.size() + 1);
      assertThat(
              fresh
                  .owner()
                  .refusal(
                      QUERY,
                      "%s",
                      asked("metrics: ['revenue'], dimensions: [{field: 'TWIN.name'}]")))
          .startsWith("duplicate_key");
    }
  }

  @Test
  void aCommitByAnotherProcessShowsInTheNextAnswer() throws Exception {
    ObjectNode question = asked("metrics: ['revenue'], dimensions: [{field: 'SHOP.kind'}]");
    answer(all, question);
    rest();

    loadShops("tiny");

    assertThat(answer(all, question).path("rows").toString()).contains("tiny");
    assertThat(answer(all, question.put("limit", 7)).path("rows").toString()).contains("tiny");
    loadShops("small");
  }

  @Test
  void anAnswerThatReadTheDateLastsUntilMidnightInItsZone() {
    ObjectNode question = asked("metrics: ['recent'], time_zone: 'Asia/Tokyo'");
    now.set(Instant.parse("2025-04-10T14:59:00Z"));
    JsonNode evening = answer(all, question);
    long cached = taken(all, Kind.CACHE);

    now.set(Instant.parse("2025-04-10T14:59:59Z"));
    assertThat(answer(all, question)).isEqualTo(evening);
    assertThat(taken(all, Kind.CACHE)).isEqualTo(cached + 1);

    now.set(Instant.parse("2025-04-10T15:00:00Z"));
    assertThat(answer(all, question).path("rows"))
        .isNotEqualTo(evening.path("rows"))
        .isEqualTo(answer(plain, question).path("rows"));
  }

  @Test
  void aRollUpThatHasGoneIsDoneWithout() throws IOException {
    try (TestWeir fresh = weir("")) {
      answer(fresh, asked("metrics: ['revenue']"));
      await().until(fresh.weir().engine().pauses()::isDone);
      Folders.delete(fresh.weir().temp().path().resolve("rollups"));
      ObjectNode question = asked("metrics: ['sales']");

      assertThat(answer(fresh, question)).isEqualTo(answer(plain, question));
    }
  }

  private ObjectNode question() {
    ObjectNode question = asked("limit: 200");
    List<String> metrics =
        some(
            Stream.concat(METRICS.stream().map(each -> each.split(" ", 2)[0]), Stream.of("closing"))
                .toList(),
            1,
            2);
    boolean isOfSales = !metrics.contains("returned");
    List<String> fields =
        DIMENSIONS.stream().filter(field -> isOfSales || field.matches("(SHOP|REGION).*")).toList();
    metrics.forEach(question.putArray("metrics")::add);
    ArrayNode dimensions = question.putArray("dimensions");
    some(fields, 0, 2).forEach(field -> dimensions.addObject().put("field", field));
    ArrayNode filters = question.putArray("filters");
    for (String field : some(fields, 0, 1)) {
      Object value =
          field.endsWith("id")
              ? 5
              : field.endsWith("bulk") ? true : pick(List.of("web", "small", "north"));
      filters.add(
          random.nextInt(4) == 0
              ? Agent.json("{field: %s, op: 'is_null'}", field)
              : Agent.json(
                  "{field: %s, op: %s, value: %s}", field, pick(List.of("=", "!=")), value));
    }
    String time = pick(TIMES);
    if (isOfSales && random.nextBoolean()) {
      filters.add(
          random.nextInt(3) == 0
              ? Agent.json(
                  "{field: %s, op: 'between', value: %s}",
                  time, some(BOUNDS, 2, 2).stream().sorted().toList())
              : Agent.json(
                  "{field: %s, op: %s, value: %s}",
                  time, pick(List.of("<", "<=", ">", ">=")), pick(BOUNDS)));
    }
    if (isOfSales && random.nextBoolean()) {
      dimensions
          .addObject()
          .put("field", time)
          .put("grain", pick(List.of("day", "week", "month", "month", "quarter")));
      question.put("fill_gaps", random.nextInt(4) == 0);
      for (String kind :
          some(List.of("previous_period", "running_total", "rolling", "share_of_total"), 0, 1)) {
        if (!metrics.getFirst().equals("latest")) {
          question
              .putArray("calculations")
              .addObject()
              .put("metric", metrics.getFirst())
              .put("kind", kind)
              .put("periods", kind.equals("rolling") ? 2 : 1);
        }
      }
    }
    return question.put("time_zone", pick(List.of("UTC", "UTC", "Europe/Amsterdam")));
  }

  private static ObjectNode asked(String question) {
    return (ObjectNode) Agent.json(shop.in("model: 'm', " + question));
  }

  /// With its handle's types in place of the handle's name.
  @CanIgnoreReturnValue
  private static JsonNode answer(TestWeir weir, JsonNode question) {
    ObjectNode answer = (ObjectNode) weir.owner().ask(QUERY, "%s", question);
    JsonNode handle = answer.remove("table_handle");
    return answer.path("truncated").asBoolean()
        ? answer
        : answer.set(
            "types", weir.owner().ask("describe_table", "{name: %s}", handle).required("schema"));
  }

  private static void loadShops(String kind) throws Exception {
    shop.load(
        "shops",
        IntStream.range(0, 12)
            .mapToObj(
                id ->
                    "%d,%s,%d,%d"
                        .formatted(id, List.of(kind, "large", "").get(id % 3), id % 4, 10 + id))
            .collect(joining("\n", "id:int, kind:string, region:int, area:int\n", "")));
  }

  private static TestWeir weir(String disabled) {
    return new TestWeir(folder, Map.of("disabled_shortcuts", disabled), now::get);
  }

  private static void rest() {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(10))
        .until(all.weir().engine().pauses()::isDone);
  }

  private static long taken(TestWeir weir, Kind kind) {
    return weir.weir().shortcuts().taken(kind);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private <T> List<T> some(List<T> choices, int fewest, int most) {
    List<T> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, random.nextInt(fewest, most + 1));
  }
}
