package dev.weir.semantic.plan;

import static dev.weir.semantic.expression.SemanticCode.INVALID_GRAIN;
import static dev.weir.semantic.expression.SemanticCode.INVALID_ORDER;
import static dev.weir.semantic.expression.SemanticCode.INVALID_REQUEST;
import static dev.weir.semantic.expression.SemanticCode.METRIC_UNANCHORED;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Apply;
import dev.weir.semantic.expression.Expression.Name;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.model.Tables;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Metric;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.SequencedSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Plans one question. Names and paths are settled before any table is looked at, so that a mistake
/// in the question is reported first.
public final class Planner {
  private record Measured(String home, Aggregate aggregate) {}

  private final Tables tables;
  private final Model model;
  private final Typer typer;
  private final Instant now;
  private final SequencedMap<String, SideBuilder> sides = new LinkedHashMap<>();
  private final List<Measured> measures = new ArrayList<>();
  private final List<Planned.Grouping> groupings = new ArrayList<>();

  public Planner(Tables tables, Typer typer, Instant now) {
    this.tables = tables;
    this.model = tables.model();
    this.typer = typer;
    this.now = now;
  }

  public Planned plan(Question question) throws IOException, InterruptedException {
    question.filters().forEach(Planner::checkForm);
    List<Question.Filter> onFields =
        question.filters().stream().filter(filter -> filter.field().isPresent()).toList();
    List<Question.Filter> onMetrics =
        question.filters().stream().filter(filter -> filter.metric().isPresent()).toList();
    List<Metric> selected = question.metrics().stream().map(model::metric).toList();
    List<Metric> tested =
        onMetrics.stream().map(filter -> model.metric(filter.metric().orElseThrow())).toList();
    SequencedSet<Dataset> homes = homes(Stream.concat(selected.stream(), tested.stream()).toList());
    List<Route> grouped =
        question.dimensions().stream()
            .map(by -> Route.find(model, homes, model.dimension(by.field()), by.via()))
            .toList();
    List<Route> filtered =
        onFields.stream()
            .map(
                filter ->
                    Route.find(
                        model, homes, model.dimension(filter.field().orElseThrow()), filter.via()))
            .toList();
    List<Route> routes = Stream.concat(grouped.stream(), filtered.stream()).toList();
    open(homes, routes);

    List<Plan.Output> outputs = new ArrayList<>();
    for (int index = 0; index < grouped.size(); index++) {
      groupings.add(groupBy(grouped.get(index), question.dimensions().get(index).grain(), routes));
      outputs.add(new Plan.Output(groupings.getLast().name(), new Expression.Group(index)));
    }
    for (int index = 0; index < filtered.size(); index++) {
      keepWhere(filtered.get(index), onFields.get(index));
    }
    for (Metric metric : selected) {
      outputs.add(new Plan.Output(metric.name(), merged(metric, homes)));
    }
    List<Plan.Having> having = new ArrayList<>();
    for (int index = 0; index < tested.size(); index++) {
      Expression value = merged(tested.get(index), homes);
      having.add(
          new Plan.Having(
              value,
              condition(
                  new Expression.Measure(0),
                  typeOfMerged(value),
                  onMetrics.get(index),
                  "Metric '" + tested.get(index).name() + "'")));
    }
    List<Planned.Measuring> measurings =
        selected.stream()
            .map(
                metric ->
                    new Planned.Measuring(
                        metric, List.copyOf(homesOf(metric, homes)), model.isAdditive(metric)))
            .toList();
    return new Planned(
        build(outputs, having, question.order()), List.copyOf(groupings), measurings);
  }

  /// Counts the rows of each value of a dimension, in its own dataset.
  public Plan planValues(Model.Dimension dimension, Optional<String> search)
      throws IOException, InterruptedException {
    List<Dataset> home = List.of(dimension.dataset());
    open(home, List.of());
    SideBuilder side = sides.firstEntry().getValue();
    Expression value = side.read(Route.find(model, home, dimension, List.of()));
    side.groupBy(value);
    side.keepWhere(Scalar.IS_NOT_NULL.of(value));
    search.ifPresent(
        text ->
            side.keepWhere(
                Scalar.CONTAINS.of(
                    Scalar.LOWER.of(Expression.Cast.of(value, Kind.TEXT.type())),
                    Scalar.LOWER.of(new Expression.Parameter(Value.of(text), Kind.TEXT.type())))));
    Expression rows = measure(dimension.dataset(), Aggregate.ROW_COUNT);
    return new Plan(
        List.of(side.build()),
        1,
        List.of(new Plan.Output("value", new Expression.Group(0)), new Plan.Output("rows", rows)),
        List.of(),
        List.of(new Plan.Order(0, false)));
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

  private SequencedSet<Dataset> homes(List<Metric> metrics) {
    SequencedSet<Dataset> homes = new LinkedHashSet<>();
    metrics.forEach(metric -> homes.addAll(model.homes(metric)));
    if (homes.isEmpty() && model.document().datasets().size() == 1) {
      homes.addAll(model.document().datasets());
    }
    metrics.forEach(metric -> requireAnchored(metric, homes));
    return homes;
  }

  /// Refuses a metric with an aggregate that could run over any of several datasets.
  private void requireAnchored(Metric metric, SequencedSet<Dataset> ofQuestion) {
    SequencedSet<Dataset> candidates = homesOf(metric, ofQuestion);
    boolean borrows =
        model.formula(metric).find(Aggregate.class).stream()
            .anyMatch(aggregate -> model.home(metric, aggregate).isEmpty());
    if (borrows && candidates.size() != 1) {
      Collection<Dataset> shown = candidates.isEmpty() ? model.document().datasets() : candidates;
      throw Refusal.of(
              METRIC_UNANCHORED,
              "Metric '%s' does not say whose rows it counts: it could be %s.",
              metric.name(),
              shown.stream().map(Dataset::name).collect(joining(" or ")))
          .next("Ask for it beside metrics of just one dataset.");
    }
  }

  private SequencedSet<Dataset> homesOf(Metric metric, SequencedSet<Dataset> ofQuestion) {
    SequencedSet<Dataset> own = model.homes(metric);
    return own.isEmpty() ? ofQuestion : own;
  }

  private void open(Collection<Dataset> homes, List<Route> routes) {
    Stream<Dataset> joined =
        routes.stream()
            .flatMap(route -> route.paths().values().stream())
            .flatMap(List::stream)
            .map(step -> model.dataset(step.to()));
    tables.requireReadable(Stream.concat(homes.stream(), joined).toList());
    homes.forEach(home -> sides.put(home.name(), new SideBuilder(tables, typer, now, home)));
  }

  private Planned.Grouping groupBy(Route route, Optional<Grain> grain, List<Route> routes)
      throws IOException, InterruptedException {
    SideBuilder first = sides.firstEntry().getValue();
    ValueType type = first.typeOf(first.read(route));
    if (grain.isPresent() && !type.kind().hasDay()) {
      throw Refusal.of(
              INVALID_GRAIN,
              "%s has the type %s, so it cannot be grouped by %s.",
              route.dimension().name(),
              type.label(),
              grain.get().label())
          .next("Only dates and timestamps take a grain.");
    }
    for (SideBuilder side : sides.values()) {
      Expression value = side.read(route);
      side.groupBy(grain.isPresent() ? startOfPeriod(value, type, grain.get()) : value);
    }
    String name = route.name(routes) + grain.map(period -> ":" + period.label()).orElse("");
    return new Planned.Grouping(
        name,
        route.dimension(),
        grain,
        route.shown(),
        grain.map(period -> periodType(type, period)).orElse(type).label());
  }

  private static Expression startOfPeriod(Expression time, ValueType type, Grain grain) {
    // Calendar arithmetic on a wall clock is several times faster than on an instant.
    Expression wallClock = type.kind() == Kind.INSTANT ? Scalar.WALL_CLOCK_UTC.of(time) : time;
    return Expression.Cast.of(
        Scalar.DATE_TRUNC.of(Expression.Literal.text(grain.label()), wallClock),
        periodType(type, grain));
  }

  private static ValueType periodType(ValueType type, Grain grain) {
    return grain == Grain.DAY ? type : Kind.DATE.type();
  }

  private void keepWhere(Route route, Question.Filter filter)
      throws IOException, InterruptedException {
    for (SideBuilder side : sides.values()) {
      Expression subject = side.read(route);
      side.keepWhere(condition(subject, side.typeOf(subject), filter, route.dimension().name()));
    }
  }

  private static Expression condition(
      Expression subject, ValueType type, Question.Filter filter, String name) {
    return filter
        .op()
        .condition(
            subject,
            filter.op().values(filter).stream()
                .<Expression>map(value -> FilterValues.typed(value, type, name))
                .toList());
  }

  /// A metric's formula over the merged sides.
  private Expression merged(Metric metric, SequencedSet<Dataset> ofQuestion)
      throws IOException, InterruptedException {
    Expression formula = model.formula(metric);
    Map<Aggregate, Expression> numbered = new HashMap<>();
    for (Aggregate aggregate : formula.find(Aggregate.class)) {
      Dataset home =
          model.home(metric, aggregate).orElseGet(() -> homesOf(metric, ofQuestion).getFirst());
      numbered.put(
          aggregate, measure(home, requireNonNull(sides.get(home.name())).read(metric, aggregate)));
    }
    Expression merged =
        formula
            .replace(Aggregate.class, aggregate -> requireNonNull(numbered.get(aggregate)))
            .replace(Name.class, name -> groupNamed(metric, name));
    return withoutInfinities(Clocks.stopped(merged, now));
  }

  private Expression measure(Dataset home, Aggregate aggregate) {
    Measured measured = new Measured(home.name(), aggregate);
    if (!measures.contains(measured)) {
      requireNonNull(sides.get(home.name())).measure(measures.size(), aggregate);
      measures.add(measured);
    }
    return new Expression.Measure(measures.indexOf(measured));
  }

  /// A window can be partitioned or ordered only by what the question groups by.
  private Expression groupNamed(Metric metric, Name name) {
    int[] matches =
        IntStream.range(0, groupings.size())
            .filter(
                index -> {
                  Model.Dimension dimension = groupings.get(index).dimension();
                  return name.toString()
                      .equalsIgnoreCase(
                          name.parts().size() == 1 ? dimension.field().name() : dimension.name());
                })
            .toArray();
    if (matches.length != 1) {
      throw Refusal.of(
              INVALID_REQUEST,
              "Metric '%s' is worked out across the groups of %s.",
              metric.name(),
              name)
          .next("Ask for it with that dimension, once.");
    }
    return new Expression.Group(matches[0]);
  }

  /// An infinity is shown as null, so it must also sort and filter as one.
  private static Expression withoutInfinities(Expression merged) {
    Expression inner = merged.withChildren(Planner::withoutInfinities);
    if (inner instanceof Apply(Scalar function, List<Expression> operands)
        && function == Scalar.DIVIDE) {
      boolean isGuarded =
          operands.getLast() instanceof Apply divisor
              && divisor.function() == Scalar.NULLIF
              && divisor.arguments().getLast().equals(Expression.Literal.number(0));
      return isGuarded
          ? inner
          : Scalar.DIVIDE.of(
              operands.getFirst(),
              Scalar.NULLIF.of(operands.getLast(), Expression.Literal.number(0)));
    }
    return inner;
  }

  /// Works out each aggregate's type on its own side, then the formula's from NULLs of those types.
  private ValueType typeOfMerged(Expression merged) throws IOException, InterruptedException {
    Expression typed = merged;
    for (Expression.Measure measure : merged.find(Expression.Measure.class)) {
      Measured measured = measures.get(measure.index());
      ValueType type = requireNonNull(sides.get(measured.home())).typeOf(measured.aggregate());
      typed =
          typed.replace(
              Expression.Measure.class, other -> other.equals(measure) ? nullOf(type) : other);
    }
    typed =
        typed.replace(
            Expression.Group.class,
            group -> nullOf(ValueType.ofIceberg(groupings.get(group.index()).type())));
    return typer.typeOf(typed, List.of());
  }

  private static Expression nullOf(ValueType type) {
    Expression nothing = new Expression.Literal(Expression.Literal.Kind.NULL, "NULL");
    return type.kind() == Kind.OTHER ? nothing : Expression.Cast.of(nothing, type);
  }

  /// The dimensions break ties, so that the first rows are the same each time, and in the handle.
  private Plan build(
      List<Plan.Output> outputs, List<Plan.Having> having, List<Question.OrderBy> keys) {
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
    for (Question.OrderBy key : keys) {
      int output = names.indexOf(key.name());
      if (output < 0) {
        throw Refusal.of(
                INVALID_ORDER, "Cannot order by '%s', which is no output column.", key.name())
            .next("The columns are: %s.", String.join(", ", names));
      }
      order.putIfAbsent(output, new Plan.Order(output, key.desc()));
    }
    IntStream.range(0, groupings.size())
        .forEach(output -> order.putIfAbsent(output, new Plan.Order(output, false)));
    return new Plan(
        sides.values().stream().map(SideBuilder::build).toList(),
        measures.size(),
        outputs,
        having,
        List.copyOf(order.values()));
  }
}
