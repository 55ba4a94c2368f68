package dev.weir.semantic.check;

import dev.weir.semantic.check.Report.Kind;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.model.JoinGraph;
import dev.weir.semantic.model.Lookup;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Extras;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Metric;
import dev.weir.semantic.plan.Question;
import dev.weir.table.Value;
import dev.weir.tool.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Asks for every metric, and asks every saved question, as an agent would.
record QuestionCheck(Model model, ModelCheck.Asker asker, Log log) {
  /// Each batch reads its tables once. One that fails is halved.
  private static final int MOST_METRICS_AT_ONCE = 50;

  /// Sums of floats differ in their last digits with the order of the rows.
  private static final double TOLERANCE = 1e-9;

  /// Gives the total of each metric that has one.
  Map<String, Value> checkMetrics() throws IOException, InterruptedException {
    Map<String, Value> totals = new HashMap<>();
    Map<List<Ossie.Dataset>, List<String>> byHomes = new LinkedHashMap<>();
    for (Metric metric : model.document().metrics()) {
      log.attempt(
          Kind.METRIC,
          subject(metric.name()),
          () -> {
            List<Ossie.Dataset> homes = List.copyOf(model.homes(metric));
            List<Question.GroupBy> groups = groupsNeeded(metric);
            if (homes.isEmpty() && model.document().datasets().size() > 1) {
              log.warn(
                  Kind.METRIC,
                  "%s names no dataset, so it can be asked only beside another metric, and was not"
                      + " run. Write, say, COUNT(DATASET.key).",
                  subject(metric.name()));
            } else if (groups.isEmpty()) {
              byHomes.computeIfAbsent(homes, _ -> new ArrayList<>()).add(metric.name());
            } else {
              ObjectNode arguments = asking(List.of(metric.name()));
              groups.forEach(
                  group ->
                      arguments
                          .withArray("dimensions")
                          .addObject()
                          .put("field", group.field())
                          .set("via", Json.MAPPER.valueToTree(group.via())));
              List<List<Value>> _ = asker.ask(arguments);
            }
          });
    }
    for (List<String> batch :
        byHomes.values().stream()
            .flatMap(names -> names.stream().gather(Gatherers.windowFixed(MOST_METRICS_AT_ONCE)))
            .toList()) {
      log.attemptTogether(
          Kind.METRIC,
          batch,
          QuestionCheck::subject,
          names -> {
            List<List<Value>> rows = asker.totals(names);
            IntStream.range(0, names.size())
                .forEach(
                    index ->
                        totals.put(
                            names.get(index),
                            rows.isEmpty() ? Value.NULL : rows.getFirst().get(index)));
          });
    }
    Map<String, Value> inOrder = new LinkedHashMap<>();
    model.document().metrics().stream()
        .map(Metric::name)
        .filter(totals::containsKey)
        .forEach(name -> inOrder.put(name, totals.getOrDefault(name, Value.NULL)));
    inOrder.forEach(
        (name, total) -> {
          if (total.isNull()
              || (total instanceof Value.Real(double number) && !Double.isFinite(number))) {
            log.warn(
                Kind.METRIC,
                "%s has no value over all rows. Look for an empty column, a NaN or a division by"
                    + " zero.",
                subject(name));
          }
        });
    return inOrder;
  }

  /// The dimensions that a metric's windows go by.
  private List<Question.GroupBy> groupsNeeded(Metric metric) {
    return model
        .formula(metric)
        .replace(Expression.Aggregate.class, _ -> new Expression.Measure(0))
        .find(Expression.Name.class)
        .stream()
        .flatMap(
            name ->
                model
                    .qualifier(metric, name)
                    .map(Stream::of)
                    .orElseGet(
                        () ->
                            Stream.concat(
                                model.homes(metric).stream(), model.document().datasets().stream()))
                    .flatMap(
                        dataset ->
                            Lookup.find(name.parts().getLast(), dataset.fields(), Ossie.Field::name)
                                .map(field -> new Model.Dimension(dataset, field))
                                .stream())
                    .limit(1))
        .map(
            dimension ->
                new Question.GroupBy(
                    dimension.name(), Optional.empty(), anyPath(metric, dimension.dataset())))
        .distinct()
        .toList();
  }

  private List<String> anyPath(Metric metric, Ossie.Dataset target) {
    return model.homes(metric).stream()
        .map(home -> model.joins().shortest(home.name(), target.name(), Set.of()))
        .filter(paths -> paths.size() > 1)
        .flatMap(paths -> JoinGraph.names(paths.getFirst()).stream())
        .distinct()
        .toList();
  }

  void check(Extras.SavedQuestion question) throws IOException, InterruptedException {
    String subject = "The question '" + question.text() + "'";
    log.attempt(
        Kind.QUESTION,
        subject,
        () -> {
          JsonNode rows =
              Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(asker.ask(question.arguments())));
          if (question.rows().isPresent()) {
            difference(question.rows().get(), rows)
                .ifPresent(
                    how ->
                        log.fail(
                            Kind.QUESTION,
                            "%s has another answer than was saved: %s.",
                            subject,
                            how));
          } else if (rows.isEmpty()) {
            log.warn(Kind.QUESTION, "%s gives no rows. Check the values in its filters.", subject);
          }
        });
  }

  private static Optional<String> difference(JsonNode saved, JsonNode now) {
    if (saved.size() != now.size()) {
      return Optional.of("the number of rows is %d, not %d".formatted(now.size(), saved.size()));
    }
    return IntStream.range(0, saved.size())
        .filter(
            row -> !saved.get(row).equals((one, other) -> isSame(one, other) ? 0 : 1, now.get(row)))
        .mapToObj(
            row -> "row %d is %.300s, not %.300s".formatted(row + 1, now.get(row), saved.get(row)))
        .findFirst();
  }

  /// A float has all of its 15 or more digits. Anything shorter is exact, and must be equal.
  private static boolean isSame(JsonNode one, JsonNode other) {
    if (!one.isNumber() || !other.isNumber()) {
      return one.equals(other);
    }
    boolean isFloat =
        Stream.of(one, other)
            .anyMatch(
                number -> !number.isIntegralNumber() && number.decimalValue().precision() >= 15);
    return one.decimalValue().compareTo(other.decimalValue()) == 0
        || (isFloat
            && Math.abs(one.doubleValue() - other.doubleValue())
                <= TOLERANCE * Math.abs(one.doubleValue()));
  }

  private static ObjectNode asking(List<String> metrics) {
    return Json.object().set("metrics", Json.MAPPER.valueToTree(metrics));
  }

  private static String subject(String metric) {
    return "Metric '" + metric + "'";
  }
}
