package dev.weir.semantic.plan;

import static dev.weir.semantic.expression.SemanticCode.METRIC_UNANCHORED;
import static java.util.stream.Collectors.joining;

import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Metric;
import dev.weir.tool.Refusal;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A question's dimensions and field filters, with their paths found. `homes` are those of all its
/// metrics.
record Scope(SequencedSet<Dataset> homes, List<Grouped> dimensions, List<Filtered> filters) {
  record Grouped(Route route, Optional<Grain> grain) {}

  record Filtered(Route route, Question.Filter filter) {}

  static Scope of(Context context, Question question) {
    Model model = context.model();
    SequencedSet<Dataset> homes = homes(model, question.allMetrics().map(model::metric).toList());
    Scope scope =
        new Scope(
            homes,
            question.dimensions().stream()
                .map(
                    by ->
                        new Scope.Grouped(
                            Route.find(model, homes, model.dimension(by.field()), by.via()),
                            by.grain()))
                .toList(),
            question.filters().stream()
                .filter(filter -> filter.field().isPresent())
                .map(
                    filter ->
                        new Scope.Filtered(
                            Route.find(
                                model,
                                homes,
                                model.dimension(filter.field().orElseThrow()),
                                filter.via()),
                            filter))
                .toList());
    Stream<Dataset> joined =
        scope.routes().stream()
            .flatMap(route -> route.paths().values().stream())
            .flatMap(List::stream)
            .map(step -> model.dataset(step.to()));
    context.tables().requireReadable(Stream.concat(homes.stream(), joined).toList());
    return scope;
  }

  /// Refuses a metric with an aggregate that could run over any of several datasets.
  private static SequencedSet<Dataset> homes(Model model, List<Metric> metrics) {
    SequencedSet<Dataset> homes = new LinkedHashSet<>();
    metrics.forEach(metric -> homes.addAll(model.homes(metric)));
    if (homes.isEmpty() && model.document().datasets().size() == 1) {
      homes.addAll(model.document().datasets());
    }
    for (Metric metric : metrics) {
      SequencedSet<Dataset> candidates = homesOf(model, metric, homes);
      if (candidates.size() != 1
          && model.formula(metric).find(Aggregate.class).stream()
              .anyMatch(aggregate -> model.home(metric, aggregate).isEmpty())) {
        Collection<Dataset> shown = candidates.isEmpty() ? model.document().datasets() : candidates;
        throw Refusal.of(
                METRIC_UNANCHORED,
                "Metric '%s' does not say whose rows it counts: it could be %s.",
                metric.name(),
                shown.stream().map(Dataset::name).collect(joining(" or ")))
            .next("Ask for it beside metrics of just one dataset.");
      }
    }
    return homes;
  }

  private static SequencedSet<Dataset> homesOf(
      Model model, Metric metric, SequencedSet<Dataset> ofQuestion) {
    SequencedSet<Dataset> own = model.homes(metric);
    return own.isEmpty() ? ofQuestion : own;
  }

  SequencedSet<Dataset> homesOf(Model model, Metric metric) {
    return homesOf(model, metric, homes);
  }

  List<Route> routes() {
    return Stream.concat(
            dimensions.stream().map(Grouped::route), filters.stream().map(Filtered::route))
        .toList();
  }

  Scope withoutDimensions() {
    return new Scope(homes, List.of(), filters);
  }

  /// The position of the one dimension with a grain, which `feature` needs.
  int period(String feature) {
    int[] grained =
        IntStream.range(0, dimensions.size())
            .filter(index -> dimensions.get(index).grain().isPresent())
            .toArray();
    if (grained.length != 1) {
      throw Refusal.of(
              SemanticCode.INVALID_REQUEST,
              "%s needs exactly one dimension with a grain, and there are %d.",
              feature,
              grained.length)
          .next("Group by one date or timestamp, with a grain such as month.");
    }
    return grained[0];
  }

  Grain grainAt(int period) {
    return dimensions.get(period).grain().orElseThrow();
  }
}
