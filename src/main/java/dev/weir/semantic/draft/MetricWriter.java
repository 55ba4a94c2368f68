package dev.weir.semantic.draft;

import dev.weir.semantic.ossie.OssieRules;
import dev.weir.tool.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/// Writes a draft's metrics: counts, sums of amounts, and averages.
record MetricWriter(Quoting quoting, Notes notes) {
  private static final int FEW_VALUES = 12;
  private static final Pattern UNIT =
      Pattern.compile("(milli)?seconds|minutes|hours|days|bytes|pct|percent|units");

  /// Where not all metrics fit in a model, the earlier kinds do.
  private enum Kind {
    COUNT,
    SUM,
    AVERAGE_LEVEL,
    AVERAGE_AMOUNT,
    DISTINCT
  }

  private record Metric(
      Sketch sketch,
      Kind kind,
      String name,
      String formula,
      String description,
      Optional<Column> snapshotTime) {
    Metric(Sketch sketch, Kind kind, String name, String formula, String description) {
      this(sketch, kind, name, formula, description, Optional.empty());
    }
  }

  List<ObjectNode> write(List<Sketch> sketches) {
    List<Metric> all = sketches.stream().flatMap(this::metrics).toList();
    Set<Metric> fitting = Collections.newSetFromMap(new IdentityHashMap<>());
    // Each table gets its first sum before any gets its second.
    IdentityHashMap<Metric, Integer> turns = new IdentityHashMap<>();
    Map<List<Object>, Integer> taken = new HashMap<>();
    all.forEach(
        metric ->
            turns.put(
                metric,
                taken.merge(List.of(metric.sketch().table(), metric.kind()), 1, Integer::sum)));
    all.stream()
        .sorted(
            Comparator.comparing(Metric::kind)
                .thenComparingInt(metric -> turns.getOrDefault(metric, 0)))
        .limit(OssieRules.MOST_METRICS)
        .forEach(fitting::add);
    if (fitting.size() < all.size()) {
      notes.add(
          "A model has %d metrics at most, so %d were left out, distinct counts and averages"
              + " first.",
          fitting.size(), all.size() - fitting.size());
    }
    Map<String, Long> uses =
        all.stream().collect(Collectors.groupingBy(Metric::name, Collectors.counting()));
    Names names = new Names();
    List<ObjectNode> metrics = new ArrayList<>();
    for (Metric metric : all.stream().filter(fitting::contains).toList()) {
      String dataset = metric.sketch().table().dataset();
      String name =
          uses.getOrDefault(metric.name(), 0L) > 1 ? dataset + "_" + metric.name() : metric.name();
      ObjectNode node =
          Json.object()
              .put("name", names.take(name, "metric"))
              .put("expression", metric.formula())
              .put("description", metric.description());
      metric
          .snapshotTime()
          .ifPresent(
              time -> {
                ObjectNode data = Json.object();
                data.putObject("snapshot")
                    .put("over", dataset + "." + time.field())
                    .put("take", "last");
                node.putArray("custom_extensions")
                    .addObject()
                    .put("vendor_name", "WEIR")
                    .put("data", data.toString());
              });
      metrics.add(node);
    }
    return metrics;
  }

  private Stream<Metric> metrics(Sketch sketch) {
    Profile table = sketch.table();
    Metric count =
        new Metric(
            sketch,
            Kind.COUNT,
            table.dataset() + "_count",
            "COUNT(" + quoting.field(table, sketch.countedField()) + ")",
            "The number of rows in %s. Unit: rows.".formatted(table.name()));
    return Stream.concat(
        Stream.of(count),
        table.columns().stream()
            .filter(column -> column.values().filled() > 0 || table.rows() == 0)
            .flatMap(column -> metrics(sketch, column)));
  }

  private Stream<Metric> metrics(Sketch sketch, Column column) {
    return switch (sketch.role(column)) {
      case AMOUNT ->
          sketch.isLookup()
              ? Stream.of(sum(sketch, column))
              : Stream.of(sum(sketch, column), average(sketch, column, Kind.AVERAGE_AMOUNT));
      case STATE -> Stream.of(closing(sketch, column));
      case LEVEL -> Stream.of(average(sketch, column, Kind.AVERAGE_LEVEL));
      case IDENTIFIER ->
          isWorthCounting(sketch, column) ? Stream.of(distinct(sketch, column)) : Stream.empty();
      case CATEGORY, TIME, PERIOD, COORDINATE, PROSE, PRIVATE, UNCLEAR -> Stream.empty();
    };
  }

  /// The customers or orders among a table's rows. A part of a key, such as a line's number, means
  /// nothing by itself.
  private static boolean isWorthCounting(Sketch sketch, Column column) {
    return !sketch.isLookup()
        && !sketch.keys().unique().contains(column)
        && column.values().distinct() > FEW_VALUES
        && !column.subject().isEmpty()
        && !column.words().hasAny(Vocabulary.CALENDAR)
        && sketch
            .linkFrom(column)
            .map(link -> link.columns().size() == 1)
            .orElseGet(
                () ->
                    column.words().last().matches("id|key")
                        || column.subject().last().matches("order|invoice|ticket"));
  }

  private Metric sum(Sketch sketch, Column column) {
    return new Metric(
        sketch,
        Kind.SUM,
        totalName(column),
        call("SUM(%s)", sketch, column),
        "The sum of %s. %s it adds up over rows. %s"
            .formatted(label(sketch, column), Draft.GUESS, unit(column)));
  }

  private Metric closing(Sketch sketch, Column column) {
    Column time = sketch.snapshotTime().orElseThrow();
    return new Metric(
        sketch,
        Kind.SUM,
        "closing_" + stem(column),
        call("SUM(%s)", sketch, column),
        "The sum of %s at the last %s of each period. %s it is a state, which does not add up over time. %s"
            .formatted(label(sketch, column), time.name(), Draft.GUESS, unit(column)),
        Optional.of(time));
  }

  private Metric average(Sketch sketch, Column column, Kind kind) {
    return new Metric(
        sketch,
        kind,
        "average_" + stem(column),
        call("AVG(%s)", sketch, column),
        "The mean of %s. %s each row weighs the same%s. %s"
            .formatted(
                label(sketch, column),
                Draft.GUESS,
                kind == Kind.AVERAGE_LEVEL ? ", and a sum would mean nothing" : "",
                unit(column)));
  }

  private Metric distinct(Sketch sketch, Column column) {
    return new Metric(
        sketch,
        Kind.DISTINCT,
        "distinct_" + stem(column),
        call("COUNT(DISTINCT %s)", sketch, column),
        "The number of different values of %s. Unit: values.".formatted(label(sketch, column)));
  }

  private String call(String template, Sketch sketch, Column column) {
    return template.formatted(quoting.field(sketch.table(), column.field()));
  }

  private static String totalName(Column column) {
    return column.words().all().contains("total") && column.words().all().size() > 1
        ? stem(column)
        : column.words().all().equals(List.of("total")) ? "sum_of_total" : "total_" + stem(column);
  }

  /// Digits tell `sales_q1` from `sales_q2`, so a name with any stays whole.
  private static String stem(Column column) {
    return column.words().isEmpty() || column.field().matches(".*\\d.*")
        ? column.field()
        : column.words().joined("_");
  }

  private static String label(Sketch sketch, Column column) {
    return sketch.table().label(List.of(column));
  }

  private static String unit(Column column) {
    return "Unit: "
        + Words.of(column.name()).all().reversed().stream()
            .filter(
                word ->
                    Vocabulary.CURRENCY.has(word)
                        || Vocabulary.MEASURE.has(word)
                        || UNIT.matcher(word).matches())
            .findFirst()
            .map(unit -> unit.equals("pct") ? "percent" : unit)
            .orElse("unknown")
        + ".";
  }
}
