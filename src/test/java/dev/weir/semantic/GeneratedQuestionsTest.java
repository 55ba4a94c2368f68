package dev.weir.semantic;

import static dev.weir.semantic.NaiveEvaluator.fold;
import static dev.weir.semantic.NaiveEvaluator.startOf;
import static dev.weir.semantic.Shop.dataset;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.semantic.NaiveEvaluator.Dimension;
import dev.weir.semantic.NaiveEvaluator.Fact;
import dev.weir.semantic.NaiveEvaluator.Filter;
import dev.weir.semantic.NaiveEvaluator.Group;
import dev.weir.semantic.NaiveEvaluator.Having;
import dev.weir.semantic.NaiveEvaluator.Metric;
import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Generated questions on generated tables, with NULL and unmatched keys, against [NaiveEvaluator].
class GeneratedQuestionsTest {
  private static final int QUESTIONS = 100;
  private static final String SOLD_IN = "sold_in";
  private static final Instant START = Instant.parse("2024-12-20T00:00:00Z");
  private static final List<String> TEXTS = List.of("a", "B", "é", "Z z", "o'k", "😀", "ｚ");
  private static final List<String> GRAINS = List.of("day", "week", "month", "quarter", "year");
  private static final List<String> COMPARISONS = List.of("=", "!=", "<", "<=", ">", ">=");

  private final Map<Integer, NaiveEvaluator.Shop> shops = new HashMap<>();
  private final Map<Integer, String> regions = new HashMap<>();
  private Random random;

  /// Amounts are quarters and ratios have one rounding, so equal values are equal as doubles too,
  /// and rank alike.
  private final List<Metric> metrics =
      List.of(
          new Metric(
              "revenue",
              "SUM(SALE.amount)",
              true,
              false,
              group -> fold(group.sales(), Fact::amount, DoubleSummaryStatistics::getSum)),
          new Metric(
              "priced",
              "COUNT(SALE.amount)",
              true,
              false,
              group -> count(group.sales(), facts -> facts.map(Fact::amount))),
          new Metric(
              "buyers",
              "COUNT(DISTINCT SALE.buyer)",
              true,
              false,
              group -> count(group.sales(), facts -> facts.map(Fact::buyer).distinct())),
          new Metric(
              "basket",
              "SUM(SALE.units) / COUNT(SALE.units)",
              true,
              false,
              group ->
                  fold(
                      group.sales(),
                      Fact::units,
                      units -> units.getSum() / (double) units.getCount())),
          new Metric(
              "least",
              "MIN(SALE.amount) FILTER (WHERE SALE.units > 2)",
              true,
              false,
              group ->
                  fold(
                      group.sales(),
                      fact -> fact.units() != null && fact.units() > 2 ? fact.amount() : null,
                      DoubleSummaryStatistics::getMin)),
          new Metric(
              "refunds",
              "COUNT(REFUND.units)",
              false,
              true,
              group -> count(group.refunds(), facts -> facts.map(Fact::units))),
          new Metric(
              "room",
              "SUM(REFUND.units * SHOP.area)",
              false,
              true,
              group ->
                  fold(
                      group.refunds(),
                      fact ->
                          fact.units() == null
                              ? null
                              : shop(fact.shop())
                                  .map(NaiveEvaluator.Shop::area)
                                  .map(area -> area * fact.units())
                                  .orElse(null),
                      DoubleSummaryStatistics::getSum)),
          new Metric(
              "returned",
              "SUM(REFUND.units) / SUM(SALE.units)",
              true,
              true,
              group ->
                  ratio(
                      fold(group.refunds(), Fact::units, DoubleSummaryStatistics::getSum),
                      fold(group.sales(), Fact::units, DoubleSummaryStatistics::getSum))));

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void answersEqualTheNaiveOnes(int seed, @TempDir Path folder) throws Exception {
    random = new Random(seed);
    try (Shop shop = new Shop(folder)) {
      Group all = load(shop);
      for (int index = 0; index < QUESTIONS; index++) {
        check(shop, all);
      }
    }
  }

  private void check(Shop shop, Group all) {
    List<Metric> asked = some(metrics, 1, 3);
    Optional<Having> having =
        random.nextInt(4) == 0
            ? Optional.of(new Having(pick(metrics), random.nextInt(8) / 2.0))
            : Optional.empty();
    List<Metric> used = Stream.concat(asked.stream(), having.stream().map(Having::metric)).toList();
    List<String> viaShop =
        Stream.of(
                used.stream().anyMatch(Metric::readsSales) ? SOLD_IN : "",
                used.stream().anyMatch(Metric::readsRefunds) ? "refunded_in" : "")
            .filter(name -> !name.isEmpty())
            .toList();
    List<Dimension> dimensions = some(dimensions(viaShop), 0, 3);
    List<Filter> filters = some(filters(viaShop), 0, 2);
    boolean isRanked = random.nextBoolean();
    int limit = 1 + random.nextInt(30);
    JsonNode arguments =
        Agent.json(
            shop.in(
                "model: 'm', metrics: %s, dimensions: %s, filters: %s, order_by: %s, limit: %s"),
            asked.stream().map(Metric::name).toList(),
            dimensions.stream().map(Dimension::arguments).toList(),
            Stream.concat(
                    filters.stream().map(Filter::arguments),
                    having.stream()
                        .map(
                            test ->
                                Map.of(
                                    "metric",
                                    test.metric().name(),
                                    "op",
                                    ">",
                                    "value",
                                    test.above())))
                .toList(),
            isRanked ? List.of(Map.of("name", asked.getFirst().name(), "desc", true)) : List.of(),
            limit);

    JsonNode answer = shop.weir().owner().ask("query_semantic_model", "%s", arguments);

    List<List<Object>> expected =
        NaiveEvaluator.answer(all, asked, dimensions, filters, having, isRanked);
    Cells.assertSame(
        answer.get("rows"),
        Json.MAPPER.valueToTree(expected.stream().limit(limit).toList()),
        arguments.toString());
    assertThat(answer.get("truncated").asBoolean()).isEqualTo(expected.size() > limit);
    if (random.nextInt(8) == 0) {
      JsonNode whole =
          shop.weir()
              .owner()
              .ask(
                  "run_sql",
                  "{sql: %s, limit: 1000}",
                  "FROM " + answer.get("table_handle").asString())
              .get("rows");
      Cells.assertSame(
          Json.MAPPER.valueToTree(
              whole.valueStream().map(row -> row.valueStream().toList()).toList()),
          Json.MAPPER.valueToTree(expected),
          "the handle of " + arguments);
    }
  }

  private List<Dimension> dimensions(List<String> viaShop) {
    List<Dimension> dimensions = new ArrayList<>();
    if (viaShop.equals(List.of(SOLD_IN))) {
      String grain = pick(GRAINS);
      dimensions.add(
          new Dimension(
              Map.of("field", "SALE.at", "grain", grain), fact -> startOf(grain, fact.at())));
      dimensions.add(new Dimension(Map.of("field", "SALE.buyer"), Fact::buyer));
      dimensions.add(
          new Dimension(
              Map.of("field", "REGION.name", "via", List.of("sent_to")),
              fact -> region(fact.otherShop())));
    }
    dimensions.add(
        new Dimension(
            Map.of("field", "SHOP.kind", "via", viaShop),
            fact -> shop(fact.shop()).map(NaiveEvaluator.Shop::kind).orElse(null)));
    dimensions.add(
        new Dimension(
            Map.of("field", "SHOP.id", "via", viaShop),
            fact -> shop(fact.shop()).map(NaiveEvaluator.Shop::id).orElse(null)));
    dimensions.add(
        new Dimension(Map.of("field", "REGION.name", "via", viaShop), fact -> region(fact.shop())));
    return dimensions;
  }

  private List<Filter> filters(List<String> viaShop) {
    List<Filter> filters = new ArrayList<>();
    for (Dimension dimension : dimensions(viaShop)) {
      Function<Fact, Comparable<?>> value = dimension.value();
      Map<String, Object> named = dimension.arguments();
      if (named.containsKey("grain")) {
        Instant from = instant();
        Instant to = from.plus(Duration.ofDays(random.nextInt(90)));
        filters.add(
            filter(
                Map.of("field", "SALE.at"),
                "between",
                List.of(from.atOffset(ZoneOffset.ofHours(2)).toString(), to.toString()),
                fact -> fact.at() != null && !fact.at().isBefore(from) && !fact.at().isAfter(to)));
      } else if (named.get("field").equals("SHOP.id")) {
        String op = pick(COMPARISONS);
        double bound = random.nextInt(16) / 2.0;
        filters.add(
            filter(
                named,
                op,
                List.of(bound),
                fact ->
                    value.apply(fact) instanceof Integer id
                        && compares(op, Double.compare(id, bound))));
      } else {
        List<String> texts = some(TEXTS, 1, 4);
        filters.add(
            pick(
                List.of(
                    filter(
                        named,
                        "in",
                        texts,
                        fact ->
                            value.apply(fact) != null
                                && texts.contains((String) value.apply(fact))),
                    filter(
                        named,
                        "not_in",
                        texts,
                        fact ->
                            value.apply(fact) != null
                                && !texts.contains((String) value.apply(fact))),
                    filter(named, "is_null", List.of(), fact -> value.apply(fact) == null),
                    filter(named, "is_not_null", List.of(), fact -> value.apply(fact) != null))));
      }
    }
    return filters;
  }

  private static Filter filter(
      Map<String, Object> field, String op, List<?> values, Predicate<Fact> keeps) {
    Map<String, Object> arguments = new HashMap<>(field);
    arguments.putAll(Map.of("op", op, "values", values));
    return new Filter(arguments, keeps);
  }

  private static boolean compares(String op, int order) {
    return op.equals("!=") ? order != 0 : op.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
  }

  private Group load(Shop shop) throws Exception {
    IntStream.range(0, 4).forEach(id -> regions.put(id, orNull(pick(TEXTS))));
    IntStream.range(0, 7)
        .forEach(
            id ->
                shops.put(
                    id,
                    new NaiveEvaluator.Shop(
                        id,
                        orNull(pick(TEXTS)),
                        orNull(random.nextInt(5)),
                        orNull(random.nextInt(50)))));
    Supplier<Fact> fact =
        () ->
            new Fact(
                orNull(random.nextInt(9)),
                orNull(random.nextInt(9)),
                orNull(instant()),
                orNull(random.nextInt(5)),
                orNull(BigDecimal.valueOf(25L * random.nextInt(-8, 40), 2)),
                orNull(pick(TEXTS)));
    Group all =
        new Group(
            Stream.generate(fact).limit(120).toList(), Stream.generate(fact).limit(12).toList());
    String factHeader =
        "n:int, shop:int, other:long, at:timestamptz, units:int, amount:decimal(8,2), buyer:string";
    Function<Fact, List<Object>> factCells =
        each ->
            Arrays.asList(
                0,
                each.shop(),
                each.otherShop(),
                each.at(),
                each.units(),
                each.amount(),
                each.buyer());
    shop.load("sales", csv(factHeader, all.sales().stream().map(factCells)));
    shop.load("refunds", csv(factHeader, all.refunds().stream().map(factCells)));
    shop.load(
        "shops",
        csv(
            "id:int, kind:string, region:int, area:int",
            shops.values().stream()
                .map(each -> Arrays.asList(each.id(), each.kind(), each.region(), each.area()))));
    shop.load(
        "regions",
        csv(
            "id:int, name:string",
            regions.entrySet().stream()
                .map(each -> Arrays.asList(each.getKey(), each.getValue()))));
    shop.publish(
        Shop.model(
            """
            datasets: %s, metrics: %s, relationships: [
              {name: 'sold_in', from: 'SALE', to: 'SHOP', from_columns: ['shop'], to_columns: ['id']},
              {name: 'sent_to', from: 'SALE', to: 'SHOP', from_columns: ['other'], to_columns: ['id']},
              {name: 'refunded_in', from: 'REFUND', to: 'SHOP', from_columns: ['shop'], to_columns: ['id']},
              {name: 'lies_in', from: 'SHOP', to: 'REGION', from_columns: ['region'], to_columns: ['id']}]\
            """,
            List.of(
                dataset("SALE", "sales", List.of(), "at", "buyer"),
                dataset("REFUND", "refunds", List.of(), "units"),
                dataset("SHOP", "shops", List.of("id"), "id", "kind"),
                dataset("REGION", "regions", List.of("id"), "id", "name")),
            Shop.formulas(
                metrics.stream()
                    .map(metric -> metric.name() + " = " + metric.formula())
                    .toArray(String[]::new))));
    return all;
  }

  private static String csv(String header, Stream<List<Object>> rows) {
    return rows.map(
            row -> row.stream().map(cell -> Objects.toString(cell, "")).collect(joining(",")))
        .collect(joining("\n", header + "\n", ""));
  }

  private Optional<NaiveEvaluator.Shop> shop(Integer id) {
    return Optional.ofNullable(shops.get(id));
  }

  private String region(Integer shop) {
    return shop(shop).map(NaiveEvaluator.Shop::region).map(regions::get).orElse(null);
  }

  private static Double count(List<Fact> facts, Function<Stream<Fact>, Stream<?>> values) {
    return facts == null
        ? null
        : (Double) (double) values.apply(facts.stream()).filter(Objects::nonNull).count();
  }

  private static Double ratio(Double part, Double whole) {
    return part == null || whole == null || whole == 0 ? null : (Double) (part / whole);
  }

  /// On the hour, so that some fall on a boundary.
  private Instant instant() {
    return START.plus(Duration.ofHours(6L * random.nextInt(500)));
  }

  private <T> T orNull(T value) {
    return random.nextInt(8) == 0 ? null : value;
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  private <T> List<T> some(List<T> items, int fewest, int most) {
    List<T> shuffled = new ArrayList<>(items);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, random.nextInt(fewest, most + 1));
  }
}
