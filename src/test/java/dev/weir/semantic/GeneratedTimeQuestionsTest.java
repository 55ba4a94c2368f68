package dev.weir.semantic;

import static dev.weir.semantic.NaiveEvaluator.fold;
import static java.util.stream.Collectors.joining;

import dev.weir.semantic.NaiveEvaluator.Fact;
import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Generated questions with zones, gaps, calculations and snapshots, around changes of the clocks,
/// against loops in plain Java.
class GeneratedTimeQuestionsTest {
  private static final int QUESTIONS = 70;
  private static final List<String> ZONES =
      List.of("UTC", "Europe/Amsterdam", "America/New_York", "Asia/Kolkata");
  private static final List<String> GRAINS =
      List.of("hour", "day", "day", "week", "month", "quarter", "year");
  private static final List<String> KINDS =
      List.of("previous_period", "previous_year", "running_total", "rolling", "share_of_total");
  private static final List<String> BUSY_DAYS =
      List.of(
          "2024-02-28",
          "2024-03-30",
          "2024-10-26",
          "2025-02-27",
          "2025-03-08",
          "2025-03-29",
          "2025-10-25",
          "2025-11-01");

  private record Metric(String name, String formula, Function<List<Fact>, Double> value) {}

  private static final List<Metric> METRICS =
      List.of(
          new Metric(
              "units",
              "SUM(F.units)",
              facts -> fold(facts, Fact::units, DoubleSummaryStatistics::getSum)),
          new Metric(
              "buyers",
              "COUNT(DISTINCT F.buyer)",
              facts ->
                  (double)
                      facts.stream().map(Fact::buyer).filter(Objects::nonNull).distinct().count()),
          new Metric(
              "mean",
              "AVG(F.units)",
              facts -> fold(facts, Fact::units, DoubleSummaryStatistics::getAverage)),
          new Metric(
              "span",
              "MAX(F.units) - COUNT(*) FILTER (WHERE F.units > 2)",
              facts ->
                  fold(
                      facts,
                      Fact::units,
                      units ->
                          units.getMax()
                              - facts.stream()
                                  .filter(fact -> fact.units() != null && fact.units() > 2)
                                  .count())),
          new Metric(
              "stock",
              "SUM(F.units)",
              facts -> fold(facts, Fact::units, DoubleSummaryStatistics::getSum)));

  /// A period, by its first instant, and a shop or null.
  private record Key(Instant period, Integer shop) {}

  /// `from` and `until` are null where the question leaves them open.
  private record Asked(
      Metric metric,
      ZoneId zone,
      String grain,
      boolean byShop,
      LocalDate from,
      LocalDate until,
      boolean hasFewBuyers,
      boolean fillsGaps,
      String kind,
      int periods) {
    Instant periodOf(Instant time) {
      if (time == null) {
        return null;
      }
      ZonedDateTime local = time.atZone(zone);
      return grain.equals("hour")
          ? local.truncatedTo(ChronoUnit.HOURS).toInstant()
          : NaiveEvaluator.startOf(grain, local.toLocalDateTime().toInstant(ZoneOffset.UTC))
              .atStartOfDay(zone)
              .toInstant();
    }

    Instant later(Instant time, String unit, int count) {
      if (time == null || unit.equals("hour")) {
        return time == null ? null : time.plus(Duration.ofHours(count));
      }
      LocalDateTime wall = LocalDateTime.ofInstant(time, zone);
      LocalDateTime moved =
          unit.equals("quarter")
              ? wall.plusMonths(3L * count)
              : wall.plus(count, ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S"));
      // A wall time that comes twice is taken as the later, as DuckDB does.
      return moved.atZone(zone).withLaterOffsetAtOverlap().toInstant();
    }

    boolean isFromStart(Instant time) {
      return from == null || (time != null && !time.isBefore(from.atStartOfDay(zone).toInstant()));
    }

    boolean isBeforeEnd(Instant time) {
      return until == null || (time != null && time.isBefore(until.atStartOfDay(zone).toInstant()));
    }

    boolean isInRange(Instant time) {
      return isFromStart(time) && isBeforeEnd(time);
    }
  }

  private Random random;
  private List<Fact> facts;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void answersEqualTheNaiveOnes(int seed, @TempDir Path folder) throws Exception {
    random = new Random(seed);
    facts =
        Stream.generate(
                () ->
                    new Fact(
                        orNull(random.nextInt(3)),
                        null,
                        orNull(instant()),
                        orNull(random.nextInt(6)),
                        null,
                        orNull("b" + random.nextInt(9))))
            .limit(400)
            .toList();
    try (Shop shop = new Shop(folder)) {
      shop.load(
          "facts",
          "n:int, shop:int, at:timestamptz, units:int, buyer:string\n"
              + facts.stream()
                  .map(
                      fact ->
                          Stream.of(0, fact.shop(), fact.at(), fact.units(), fact.buyer())
                              .map(cell -> Objects.toString(cell, ""))
                              .collect(joining(",")))
                  .collect(joining("\n")));
      List<JsonNode> metrics =
          Shop.formulas(
              METRICS.stream()
                  .map(metric -> metric.name() + " = " + metric.formula())
                  .toArray(String[]::new));
      ((ObjectNode) metrics.getLast())
          .set(
              "custom_extensions",
              Agent.json(
                  "[{vendor_name: 'WEIR', data: %s}]",
                  "{\"snapshot\": {\"over\": \"F.at\", \"take\": \"last\"}}"));
      shop.publish(
          Shop.model(
              "datasets: [%s], metrics: %s",
              Shop.dataset("F", "facts", List.of(), "at", "shop", "buyer"), metrics));
      for (int index = 0; index < QUESTIONS; index++) {
        check(shop, question());
      }
    }
  }

  private Asked question() {
    String grain = pick(GRAINS);
    boolean isBounded = grain.equals("hour") || random.nextBoolean();
    LocalDate from = LocalDate.parse(pick(BUSY_DAYS)).plusDays(random.nextInt(2));
    LocalDate until = from.plusDays(grain.equals("hour") ? 2 : 1 + random.nextInt(300));
    return new Asked(
        pick(METRICS),
        ZoneId.of(pick(ZONES)),
        grain,
        random.nextBoolean(),
        isBounded ? from : null,
        isBounded ? until : null,
        random.nextInt(3) == 0,
        random.nextInt(3) == 0,
        pick(KINDS),
        1 + random.nextInt(4));
  }

  private void check(Shop shop, Asked asked) {
    ObjectNode arguments =
        (ObjectNode)
            Agent.json(
                shop.in(
                    "model: 'm', metrics: [%s], time_zone: %s, dimensions: [{field: 'F.at', grain:"
                        + " %s}], fill_gaps: %s, calculations: [{metric: %s, kind: %s, periods:"
                        + " %s}], filters: [], limit: 200"),
                asked.metric().name(),
                asked.zone().getId(),
                asked.grain(),
                asked.fillsGaps(),
                asked.metric().name(),
                asked.kind(),
                asked.kind().equals("rolling") ? (Object) asked.periods() : "");
    if (asked.byShop()) {
      arguments.withArrayProperty("dimensions").add(Agent.json("{field: 'F.shop'}"));
    }
    if (asked.from() != null) {
      arguments
          .withArrayProperty("filters")
          .add(Agent.json("{field: 'F.at', op: '>=', value: %s}", asked.from()))
          .add(Agent.json("{field: 'F.at', op: '<', value: %s}", asked.until()));
    }
    if (asked.hasFewBuyers()) {
      arguments
          .withArrayProperty("filters")
          .add(Agent.json("{field: 'F.buyer', op: '<', value: 'b4'}"));
    }

    JsonNode answer = shop.weir().owner().ask("query_semantic_model", "%s", arguments);

    Cells.assertSame(
        answer.get("rows"),
        Json.MAPPER.valueToTree(
            keys(asked).stream().limit(200).map(key -> row(asked, key)).toList()),
        arguments.toString());
  }

  private List<Key> keys(Asked asked) {
    Set<Key> keys =
        facts.stream()
            .map(fact -> new Key(asked.periodOf(fact.at()), asked.byShop() ? fact.shop() : null))
            .distinct()
            .filter(key -> !own(asked, key).isEmpty())
            .collect(Collectors.toSet());
    List<Instant> periods =
        keys.stream().map(Key::period).filter(Objects::nonNull).sorted().toList();
    if (asked.fillsGaps() && !periods.isEmpty()) {
      List<Integer> shops = keys.stream().map(Key::shop).distinct().toList();
      Stream.iterate(
              periods.getFirst(),
              period -> !period.isAfter(periods.getLast()),
              period -> asked.later(period, asked.grain(), 1))
          .forEach(period -> shops.forEach(each -> keys.add(new Key(period, each))));
    }
    return keys.stream()
        .sorted(
            Comparator.comparing(Key::period, Comparator.nullsLast(Comparator.naturalOrder()))
                .thenComparing(Key::shop, Comparator.nullsLast(Comparator.naturalOrder())))
        .toList();
  }

  private List<Object> row(Asked asked, Key key) {
    List<Object> row = new ArrayList<>();
    row.add(
        key.period() == null || asked.grain().equals("hour")
            ? key.period()
            : LocalDate.ofInstant(key.period(), asked.zone()));
    if (asked.byShop()) {
      row.add(key.shop());
    }
    Double value =
        own(asked, key).isEmpty() && asked.metric().name().equals("buyers")
            ? (Double) 0.0
            : valueOf(asked, own(asked, key));
    row.add(value);
    boolean isWeekly = asked.grain().equals("week");
    row.add(
        switch (asked.kind()) {
          case "previous_period" -> valueOf(asked, shifted(asked, key, asked.grain(), 1));
          case "previous_year" ->
              valueOf(asked, shifted(asked, key, isWeekly ? "week" : "year", isWeekly ? 52 : 1));
          case "running_total" ->
              valueOf(
                  asked,
                  counted(
                      asked,
                      key.shop(),
                      time -> asked.isInRange(time) && isUpTo(asked, time, key)));
          case "rolling" ->
              valueOf(
                  asked,
                  counted(
                      asked,
                      key.shop(),
                      time ->
                          asked.isBeforeEnd(time)
                              && isUpTo(asked, time, key)
                              && asked
                                  .later(asked.periodOf(time), asked.grain(), asked.periods())
                                  .isAfter(key.period())));
          default -> {
            Double total = valueOf(asked, counted(asked, asked::isInRange));
            yield value == null || total == null || total == 0 ? null : (Double) (value / total);
          }
        });
    return row;
  }

  private static boolean isUpTo(Asked asked, Instant time, Key key) {
    return time != null && key.period() != null && !asked.periodOf(time).isAfter(key.period());
  }

  private List<Fact> own(Asked asked, Key key) {
    return counted(
        asked,
        key.shop(),
        time -> asked.isInRange(time) && Objects.equals(asked.periodOf(time), key.period()));
  }

  private List<Fact> shifted(Asked asked, Key key, String unit, int count) {
    return counted(
        asked,
        key.shop(),
        time ->
            asked.isInRange(asked.later(time, unit, count))
                && Objects.equals(asked.periodOf(asked.later(time, unit, count)), key.period()));
  }

  private List<Fact> counted(Asked asked, Integer shop, Predicate<Instant> isInTime) {
    return counted(asked, isInTime).stream()
        .filter(fact -> !asked.byShop() || Objects.equals(fact.shop(), shop))
        .toList();
  }

  /// A snapshot takes its time from all rows, before any filter on something else.
  private List<Fact> counted(Asked asked, Predicate<Instant> isInTime) {
    List<Fact> inTime = facts.stream().filter(fact -> isInTime.test(fact.at())).toList();
    Optional<Instant> last =
        inTime.stream().map(Fact::at).filter(Objects::nonNull).max(Comparator.naturalOrder());
    return inTime.stream()
        .filter(
            fact ->
                !asked.metric().name().equals("stock")
                    || (last.isPresent() && last.get().equals(fact.at())))
        .filter(
            fact ->
                !asked.hasFewBuyers() || (fact.buyer() != null && fact.buyer().compareTo("b4") < 0))
        .toList();
  }

  private static Double valueOf(Asked asked, List<Fact> rows) {
    return rows.isEmpty() ? null : asked.metric().value().apply(rows);
  }

  private Instant instant() {
    return Instant.parse(pick(BUSY_DAYS) + "T18:00:00Z")
        .plus(Duration.ofMinutes(45L * random.nextInt(24)));
  }

  private <T> T orNull(T value) {
    return random.nextInt(12) == 0 ? null : value;
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
