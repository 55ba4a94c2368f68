package dev.weir.semantic.plan;

import static dev.weir.semantic.expression.SemanticCode.INVALID_ORDER;
import static dev.weir.semantic.expression.SemanticCode.INVALID_REQUEST;
import static java.util.Objects.requireNonNull;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Cell;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie.Metric;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Plans one question. Names and paths are settled before any table is looked at, so that a mistake
/// in the question is reported first.
public final class Planner {
  private final Context context;
  private final Model model;
  private final Question question;
  private final Scope scope;
  private final BlockBuilder main;

  /// Where each selected metric is among the first block's values.
  private final Map<String, Integer> positions = new HashMap<>();

  private final List<Plan.Block> lookups = new ArrayList<>();

  private Planner(Context context, Question question) {
    this.context = context;
    this.model = context.model();
    this.question = question;
    question.filters().forEach(Planner::checkForm);
    this.scope = Scope.of(context, question);
    this.main = new BlockBuilder(context, scope, new Perspective.Present());
  }

  public static Planned plan(Context context, Question question)
      throws IOException, InterruptedException {
    return new Planner(context, question).plan();
  }

  private Planned plan() throws IOException, InterruptedException {
    List<Metric> selected = question.metrics().stream().map(model::metric).toList();
    List<Plan.Output> metrics = new ArrayList<>();
    for (Metric metric : selected) {
      positions.put(metric.name(), main.add(metric));
      metrics.add(new Plan.Output(metric.name(), cellOf(metric)));
    }
    List<Expression> conditions = new ArrayList<>();
    for (Question.Filter filter :
        question.filters().stream().filter(each -> each.metric().isPresent()).toList()) {
      Metric metric = model.metric(filter.metric().orElseThrow());
      if (!positions.containsKey(metric.name())) {
        positions.put(metric.name(), main.add(metric));
      }
      Cell cell = cellOf(metric);
      conditions.add(
          filter
              .op()
              .condition(
                  cell,
                  FilterValues.of(
                      filter,
                      main.typeAt(cell.position()),
                      context.zone(),
                      "Metric '" + metric.name() + "'")));
    }
    List<Planned.Measuring> measurings =
        new ArrayList<>(
            selected.stream().map(metric -> measuring(metric, Optional.empty())).toList());
    for (Question.Calculation calculation : question.calculations()) {
      measurings.add(measuring(model.metric(calculation.metric()), Optional.of(calculation)));
      metrics.add(new Plan.Output(measurings.getLast().name(), calculate(calculation)));
    }
    List<Planned.Grouping> groupings = groupings();
    List<Plan.Output> outputs =
        Stream.concat(
                IntStream.range(0, groupings.size())
                    .mapToObj(
                        index -> new Plan.Output(groupings.get(index).name(), new Cell(0, index))),
                metrics.stream())
            .toList();
    List<Plan.Block> blocks = Stream.concat(Stream.of(main.build()), lookups.stream()).toList();
    return new Planned(
        new Plan(blocks, gaps(), outputs, conditions, order(outputs)),
        groupings,
        measurings,
        soughtTexts(),
        warnings());
  }

  private static void checkForm(Question.Filter filter) {
    if (filter.field().isPresent() == filter.metric().isPresent()) {
      throw Refusal.of(INVALID_REQUEST, "A filter needs either 'field' or 'metric'.");
    }
    if (filter.metric().isPresent() && (!filter.op().suitsMetrics() || !filter.via().isEmpty())) {
      throw Refusal.of(
          INVALID_REQUEST,
          "A filter on a metric takes =, !=, <, <=, >, >= or between, and no via.");
    }
  }

  private Cell cellOf(Metric metric) {
    return new Cell(0, requireNonNull(positions.get(metric.name())));
  }

  private Planned.Measuring measuring(Metric metric, Optional<Question.Calculation> calculation) {
    return new Planned.Measuring(
        metric,
        calculation,
        List.copyOf(scope.homesOf(model, metric)),
        model.isAdditive(metric)
            && calculation.map(each -> each.kind().keepsAdditivity()).orElse(true));
  }

  /// Each calculation goes back to the rows, so that distinct counts and ratios stay right.
  private Expression calculate(Question.Calculation calculation)
      throws IOException, InterruptedException {
    Metric metric = model.metric(calculation.metric());
    Question.Kind kind = calculation.kind();
    if (calculation.periods().isPresent() != (kind == Question.Kind.ROLLING)
        && !calculation.periods().equals(Optional.of(1))) {
      throw Refusal.of(
          INVALID_REQUEST, "The calculation rolling needs 'periods', and no other kind takes it.");
    }
    int period = kind == Question.Kind.SHARE_OF_TOTAL ? -1 : scope.period(kind.label());
    return switch (kind) {
      case PREVIOUS_PERIOD ->
          lookUp(metric, scope, new Perspective.Shifted(period, scope.grainAt(period), 1));
      case PREVIOUS_YEAR ->
          lookUp(
              metric,
              scope,
              scope.grainAt(period) == Grain.WEEK
                  ? new Perspective.Shifted(period, Grain.WEEK, 52)
                  : new Perspective.Shifted(period, Grain.YEAR, 1));
      case RUNNING_TOTAL -> lookUp(metric, scope, new Perspective.Running(period));
      case ROLLING ->
          lookUp(
              metric, scope, new Perspective.Rolling(period, calculation.periods().orElseThrow()));
      case SHARE_OF_TOTAL ->
          BlockBuilder.withoutInfinities(
              Scalar.DIVIDE.of(
                  positions.containsKey(metric.name())
                      ? cellOf(metric)
                      : lookUp(metric, scope, new Perspective.Present()),
                  lookUp(metric, scope.withoutDimensions(), new Perspective.Present())));
    };
  }

  private Cell lookUp(Metric metric, Scope within, Perspective perspective)
      throws IOException, InterruptedException {
    BlockBuilder block = new BlockBuilder(context, within, perspective);
    int position = block.add(metric);
    lookups.add(block.build());
    return new Cell(lookups.size(), position);
  }

  private List<Planned.Grouping> groupings() throws IOException, InterruptedException {
    List<Planned.Grouping> groupings = new ArrayList<>();
    for (Scope.Grouped dimension : scope.dimensions()) {
      Route route = dimension.route();
      Optional<Grain> grain = dimension.grain();
      ValueType type = main.typeOf(route);
      String name =
          route.name(scope.routes()) + grain.map(period -> ":" + period.label()).orElse("");
      groupings.add(
          new Planned.Grouping(
              name,
              route.dimension(),
              grain,
              route.shown(),
              grain.map(new Calendar(type, context.zone())::periodType).orElse(type).label()));
    }
    return groupings;
  }

  private Optional<Plan.Gaps> gaps() {
    if (!question.fillsGaps()) {
      return Optional.empty();
    }
    int period = scope.period("fill_gaps");
    Set<Integer> counts =
        positions.entrySet().stream()
            .filter(entry -> model.isCount(model.metric(entry.getKey())))
            .map(Map.Entry::getValue)
            .collect(Collectors.toSet());
    return Optional.of(new Plan.Gaps(period, scope.grainAt(period).times(1), counts));
  }

  /// The dimensions break ties, so that the first rows are the same each time, and in the handle.
  private List<Plan.Order> order(List<Plan.Output> outputs) {
    List<String> names = outputs.stream().map(Plan.Output::name).toList();
    names.stream()
        .filter(name -> names.indexOf(name) != names.lastIndexOf(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw Refusal.of(INVALID_REQUEST, "The column %s is asked for twice.", name)
                  .next("Ask for it once.");
            });
    SequencedMap<Integer, Plan.Order> order = new LinkedHashMap<>();
    for (Question.OrderBy key : question.order()) {
      int output = names.indexOf(key.name());
      if (output < 0) {
        throw Refusal.of(
                INVALID_ORDER, "Cannot order by '%s', which is no output column.", key.name())
            .next("The columns are: %s.", String.join(", ", names));
      }
      order.putIfAbsent(output, new Plan.Order(output, key.desc()));
    }
    IntStream.range(0, scope.dimensions().size())
        .forEach(output -> order.putIfAbsent(output, new Plan.Order(output, false)));
    return List.copyOf(order.values());
  }

  private List<Planned.Sought> soughtTexts() throws IOException, InterruptedException {
    List<Planned.Sought> sought = new ArrayList<>();
    for (Scope.Filtered filtered : scope.filters()) {
      Route route = filtered.route();
      Question.Filter filter = filtered.filter();
      if (filter.op().matchesExactly() && main.typeOf(route).kind() == Kind.TEXT) {

        sought.add(Planned.Sought.by(filter, route.dimension(), context));
      }
    }
    return sought;
  }

  /// A calculation can only move, or reach past, the filters on the time that it goes by.
  private List<String> warnings() {
    boolean looksBack =
        question.calculations().stream()
            .anyMatch(calculation -> calculation.kind().looksBeforeTheStart());
    if (!looksBack) {
      return List.of();
    }
    Route time = scope.dimensions().get(scope.period("")).route();
    boolean isCalendarTable = !time.shown().isEmpty();
    return scope.filters().stream()
        .map(filtered -> filtered.route().dimension())
        .filter(other -> !other.name().equals(time.dimension().name()))
        .filter(
            other ->
                other.field().isTime()
                    || (isCalendarTable && other.dataset().equals(time.dimension().dataset())))
        .map(
            other ->
                "The filter on %s may also hide the earlier periods that a calculation needs. To set the range, filter on %s."
                    .formatted(other.name(), time.dimension().name()))
        .distinct()
        .toList();
  }
}
