package dev.weir.semantic.plan;

import static dev.weir.semantic.expression.SemanticCode.INVALID_GRAIN;
import static dev.weir.semantic.expression.SemanticCode.INVALID_REQUEST;
import static java.util.Objects.requireNonNull;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Apply;
import dev.weir.semantic.expression.Expression.Name;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Extras;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Metric;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Builds one block of a plan, opening a side for each home that its metrics need.
final class BlockBuilder {
  /// A snapshot metric counts other rows than its home's other metrics do, and so has a side of its
  /// own.
  private record SideKey(Dataset home, Optional<Extras.Snapshot> snapshot) {}

  private record Measured(SideKey side, Aggregate aggregate) {}

  private final Context context;
  private final Model model;
  private final Scope scope;
  private final Perspective perspective;
  private final SequencedMap<SideKey, SideBuilder> sides = new LinkedHashMap<>();
  private final List<Measured> measures = new ArrayList<>();
  private final List<Expression> values = new ArrayList<>();

  BlockBuilder(Context context, Scope scope, Perspective perspective) {
    this.context = context;
    this.model = context.model();
    this.scope = scope;
    this.perspective = perspective;
    IntStream.range(0, scope.dimensions().size())
        .forEach(index -> values.add(new Expression.Group(index)));
  }

  /// Adds a metric to the block's values, and returns its position among them.
  int add(Metric metric) throws IOException, InterruptedException {
    Expression formula = model.formula(metric);
    Map<Aggregate, Expression> numbered = new HashMap<>();
    for (Aggregate aggregate : formula.find(Aggregate.class)) {
      Dataset home =
          model.home(metric, aggregate).orElseGet(() -> scope.homesOf(model, metric).getFirst());
      SideKey key = new SideKey(home, model.snapshot(metric, home));
      Measured measured = new Measured(key, side(key).read(metric, aggregate));
      if (!measures.contains(measured)) {
        side(key).measure(measures.size(), measured.aggregate());
        measures.add(measured);
      }
      numbered.put(aggregate, new Expression.Measure(measures.indexOf(measured)));
    }
    Expression merged =
        formula
            .replace(Aggregate.class, aggregate -> requireNonNull(numbered.get(aggregate)))
            .replace(Name.class, name -> groupNamed(metric, name));
    values.add(withoutInfinities(context.withoutClock(merged)));
    return values.size() - 1;
  }

  /// The type of a field, before any grain.
  ValueType typeOf(Route route) throws IOException, InterruptedException {
    SideBuilder side = sides.firstEntry().getValue();
    return side.typeOf(side.read(route));
  }

  /// Works out each aggregate's type on its own side, then the formula's from NULLs of those types.
  ValueType typeAt(int position) throws IOException, InterruptedException {
    Map<Expression, ValueType> types = new HashMap<>();
    Expression value = values.get(position);
    for (Expression.Measure measure : value.find(Expression.Measure.class)) {
      Measured measured = measures.get(measure.index());
      types.put(measure, side(measured.side()).typeOf(measured.aggregate()));
    }
    for (Expression.Group group : value.find(Expression.Group.class)) {
      Scope.Grouped dimension = scope.dimensions().get(group.index());
      ValueType type = typeOf(dimension.route());
      types.put(
          group,
          dimension.grain().map(new Calendar(type, context.zone())::periodType).orElse(type));
    }
    Expression nothing = new Expression.Literal(Expression.Literal.Kind.NULL, "NULL");
    Map<Expression, Expression> nulls = new HashMap<>();
    types.forEach(
        (part, type) ->
            nulls.put(
                part, type.kind() == Kind.OTHER ? nothing : Expression.Cast.of(nothing, type)));
    return context.typer().typeOf(value.substitute(nulls), List.of());
  }

  Plan.Block build() {
    Optional<Plan.Spread> spread =
        switch (perspective) {
          case Perspective.Present _, Perspective.Shifted _ -> Optional.empty();
          case Perspective.Running(int period) ->
              Optional.of(new Plan.Spread(period, Optional.empty()));
          case Perspective.Rolling(int period, int periods) ->
              Optional.of(
                  new Plan.Spread(period, Optional.of(scope.grainAt(period).times(periods))));
        };
    return new Plan.Block(
        sides.values().stream().map(SideBuilder::build).toList(), List.copyOf(values), spread);
  }

  private SideBuilder side(SideKey key) throws IOException, InterruptedException {
    SideBuilder side = sides.get(key);
    if (side == null) {
      side = open(key);
      sides.put(key, side);
    }
    return side;
  }

  private SideBuilder open(SideKey key) throws IOException, InterruptedException {
    SideBuilder side = new SideBuilder(context, key.home());
    IdentityHashMap<Route, Expression> fields = new IdentityHashMap<>();
    for (Route route : scope.routes()) {
      fields.put(route, side.read(route));
    }
    Function<Route, Expression> field = route -> requireNonNull(fields.get(route));
    Map<Expression, Expression> moved = new HashMap<>();
    if (perspective instanceof Perspective.Shifted(int period, Grain unit, int count)) {
      for (Expression time : side.equalTo(field.apply(scope.dimensions().get(period).route()))) {
        moved.put(time, new Calendar(side.typeOf(time), context.zone()).later(time, unit, count));
      }
    }
    for (Scope.Grouped dimension : scope.dimensions()) {
      Expression value = field.apply(dimension.route());
      side.groupBy(
          dimension.grain().isEmpty()
              ? value.substitute(moved)
              : calendar(dimension, side.typeOf(value))
                  .startOf(dimension.grain().get(), value.substitute(moved)));
    }
    Set<Expression> openAtStart =
        perspective instanceof Perspective.Rolling rolling
            ? side.equalTo(field.apply(scope.dimensions().get(rolling.period()).route()))
            : Set.of();
    for (Scope.Filtered filtered : scope.filters()) {
      Route route = filtered.route();
      Question.Filter filter = filtered.filter();
      Expression subject = field.apply(route);
      List<Expression> operands =
          FilterValues.of(filter, side.typeOf(subject), context.zone(), route.dimension().name());
      side.keepWhere(
          openAtStart.contains(subject)
              ? filter.op().withoutStart(subject, operands)
              : filter.op().condition(subject.substitute(moved), operands));
    }
    if (key.snapshot().isPresent()) {
      side.keepOnly(key.snapshot().get());
    }
    return side;
  }

  private Calendar calendar(Scope.Grouped dimension, ValueType type) {
    Grain grain = dimension.grain().orElseThrow();
    if (grain == Grain.HOUR ? !type.kind().hasTimeOfDay() : !type.kind().hasDay()) {
      throw Refusal.of(
              INVALID_GRAIN,
              "%s has the type %s, so it cannot be grouped by %s.",
              dimension.route().dimension().name(),
              type.label(),
              grain.label())
          .next("Only timestamps take that grain%s.", grain == Grain.HOUR ? "" : ", and dates");
    }
    return new Calendar(type, context.zone());
  }

  /// A window can be partitioned or ordered only by what the question groups by.
  private Expression groupNamed(Metric metric, Name name) {
    int[] matches =
        IntStream.range(0, scope.dimensions().size())
            .filter(
                index -> {
                  Model.Dimension dimension = scope.dimensions().get(index).route().dimension();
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
  static Expression withoutInfinities(Expression merged) {
    Expression inner = merged.withChildren(BlockBuilder::withoutInfinities);
    if (inner instanceof Apply(Scalar function, List<Expression> operands)
        && function == Scalar.DIVIDE) {
      Expression zero = Expression.Literal.number(0);
      boolean isGuarded =
          operands.getLast() instanceof Apply divisor
              && divisor.function() == Scalar.NULLIF
              && divisor.arguments().getLast().equals(zero);
      return isGuarded
          ? inner
          : Scalar.DIVIDE.of(operands.getFirst(), Scalar.NULLIF.of(operands.getLast(), zero));
    }
    return inner;
  }
}
