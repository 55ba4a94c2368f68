package dev.weir.semantic;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Answers questions with loops over lists, as the manual describes them. It shares no code with
/// Weir.
final class NaiveEvaluator {
  /// A sale or a refund. Any member may be null, and a key may match nothing.
  record Fact(
      Integer shop,
      Integer otherShop,
      Instant at,
      Integer units,
      BigDecimal amount,
      String buyer) {}

  record Shop(int id, String kind, Integer region, Integer area) {}

  /// A dimension: the arguments that name it, and its value for a fact.
  record Dimension(Map<String, Object> arguments, Function<Fact, Comparable<?>> value) {}

  record Filter(Map<String, Object> arguments, Predicate<Fact> keeps) {}

  /// The rows of one group. A side without rows there is null.
  record Group(List<Fact> sales, List<Fact> refunds) {}

  record Metric(
      String name,
      String formula,
      boolean readsSales,
      boolean readsRefunds,
      Function<Group, Double> value) {}

  record Having(Metric metric, double above) {}

  private NaiveEvaluator() {}

  static LocalDate startOf(String grain, Instant at) {
    if (at == null) {
      return null;
    }
    LocalDate day = LocalDate.ofInstant(at, ZoneOffset.UTC);
    return switch (grain) {
      case "week" -> day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
      case "month" -> day.withDayOfMonth(1);
      case "quarter" -> LocalDate.of(day.getYear(), day.getMonth().firstMonthOfQuarter(), 1);
      case "year" -> day.withDayOfYear(1);
      default -> day;
    };
  }

  /// Folds the values that are not null; null if there are none.
  static Double fold(
      List<Fact> facts,
      Function<Fact, Number> value,
      Function<DoubleSummaryStatistics, Double> fold) {
    DoubleSummaryStatistics values =
        facts == null
            ? new DoubleSummaryStatistics()
            : facts.stream()
                .map(value)
                .filter(Objects::nonNull)
                .mapToDouble(Number::doubleValue)
                .summaryStatistics();
    return values.getCount() == 0 ? null : fold.apply(values);
  }

  /// All rows of the answer, by the first metric descending if `isRanked`, then by the dimensions.
  static List<List<Object>> answer(
      Group all,
      List<Metric> metrics,
      List<Dimension> dimensions,
      List<Filter> filters,
      Optional<Having> having,
      boolean isRanked) {
    List<Metric> used =
        Stream.concat(metrics.stream(), having.stream().map(Having::metric)).toList();
    Map<List<Object>, List<Fact>> sales =
        used.stream().anyMatch(Metric::readsSales)
            ? group(all.sales(), dimensions, filters)
            : new HashMap<>();
    Map<List<Object>, List<Fact>> refunds =
        used.stream().anyMatch(Metric::readsRefunds)
            ? group(all.refunds(), dimensions, filters)
            : new HashMap<>();
    List<List<Object>> rows = new ArrayList<>();
    for (List<Object> key :
        Stream.concat(sales.keySet().stream(), refunds.keySet().stream()).distinct().toList()) {
      Group group = new Group(sales.get(key), refunds.get(key));
      if (having.isEmpty()
          || having
              .map(test -> test.metric().value().apply(group))
              .filter(value -> value > having.get().above())
              .isPresent()) {
        List<Object> row = new ArrayList<>(key);
        metrics.forEach(metric -> row.add(metric.value().apply(group)));
        rows.add(row);
      }
    }
    Comparator<List<Object>> order = isRanked ? by(dimensions.size(), -1) : (_, _) -> 0;
    for (int column = 0; column < dimensions.size(); column++) {
      order = order.thenComparing(by(column, 1));
    }
    rows.sort(order);
    return rows;
  }

  private static Map<List<Object>, List<Fact>> group(
      List<Fact> facts, List<Dimension> dimensions, List<Filter> filters) {
    Map<List<Object>, List<Fact>> groups = new HashMap<>();
    if (dimensions.isEmpty()) {
      groups.put(List.of(), new ArrayList<>());
    }
    for (Fact fact : facts) {
      if (filters.stream().allMatch(filter -> filter.keeps().test(fact))) {
        groups
            .computeIfAbsent(
                dimensions.stream()
                    .<Object>map(dimension -> dimension.value().apply(fact))
                    .toList(),
                _ -> new ArrayList<>())
            .add(fact);
      }
    }
    return groups;
  }

  private static Comparator<List<Object>> by(int column, int direction) {
    return Comparator.comparing(
        row -> row.get(column),
        Comparator.nullsLast(
            (left, right) ->
                direction
                    * (left instanceof Number number
                        ? Double.compare(number.doubleValue(), ((Number) right).doubleValue())
                        : Arrays.compare(
                            left.toString().codePoints().toArray(),
                            right.toString().codePoints().toArray()))));
  }
}
