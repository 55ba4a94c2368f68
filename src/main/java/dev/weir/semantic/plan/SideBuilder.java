package dev.weir.semantic.plan;

import static java.util.Objects.requireNonNull;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Name;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.expression.Expression.Windowed;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.model.JoinGraph;
import dev.weir.semantic.model.Tables;
import dev.weir.semantic.ossie.Extras;
import dev.weir.semantic.ossie.Ossie;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.semantic.ossie.Ossie.Relationship;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Builds one side of a plan, joining a table only when something reads it.
final class SideBuilder {
  private final Context context;
  private final Tables tables;
  private final Dataset home;
  private final Map<List<Relationship>, Plan.Source> sources = new LinkedHashMap<>();
  private final List<Plan.Join> joins = new ArrayList<>();
  private final List<Expression> groups = new ArrayList<>();
  private final List<Expression> conditions = new ArrayList<>();
  private final SortedMap<Integer, Aggregate> measures = new TreeMap<>();

  private Optional<Plan.Snapshot> snapshot = Optional.empty();
  private final List<Expression> permitted;

  /// It starts with the rows that the row filters permit.
  SideBuilder(Context context, Dataset home) throws IOException, InterruptedException {
    this.context = context;
    this.tables = context.tables();
    this.home = home;
    sources.put(List.of(), new Plan.Source(home.name(), tables.table(home)));
    permitted = context.rowFilters().conditions(context, home, this);
  }

  /// A dimension's formula over this side's rows.
  Expression read(Route route) throws IOException, InterruptedException {
    return read(route, context);
  }

  /// The same, by the clock and the zone of `time`.
  Expression read(Route route, Context time) throws IOException, InterruptedException {
    Plan.Source source = source(requireNonNull(route.paths().get(home.name())));
    return time.withoutClock(
        tables.field(route.dimension().dataset(), route.dimension().field(), source.name()));
  }

  /// An aggregate of a metric's, over this side's rows.
  Aggregate read(Ossie.Metric metric, Aggregate aggregate)
      throws IOException, InterruptedException {
    Map<Name, Expression> meanings = new HashMap<>();
    for (Name name : aggregate.find(Name.class)) {
      Dataset dataset = tables.model().qualifier(metric, name).orElse(home);
      meanings.put(
          name,
          tables.fieldOrColumn(
              dataset,
              name.withoutQualifier(),
              source(pathOf("Metric '" + metric.name() + "'", dataset)).name(),
              "Metric '" + metric.name() + "'"));
    }
    return interpolating(
        aggregate.mapChildren(
            child ->
                context.withoutClock(
                    child.replace(Name.class, name -> requireNonNull(meanings.get(name))))));
  }

  ValueType typeOf(Expression expression) throws IOException, InterruptedException {
    if (expression instanceof Stored stored) {
      Plan.Source source =
          sources.values().stream()
              .filter(each -> each.name().equals(stored.source()))
              .findFirst()
              .orElseThrow();
      return ValueType.ofIceberg(
          Tables.resolve(source.table(), stored).orElseThrow().type().toString());
    }
    return context.typer().typeOf(expression, List.copyOf(sources.values()));
  }

  void groupBy(Expression dimension) {
    groups.add(dimension);
  }

  void keepWhere(Expression condition) {
    conditions.add(condition);
  }

  void measure(int number, Aggregate aggregate) {
    measures.put(number, aggregate);
  }

  /// The expression, and the keys that this side's joins make equal to it.
  Set<Expression> equalTo(Expression value) {
    Set<Expression> equal = new HashSet<>(Set.of(value));
    for (Plan.Join join : joins) {
      for (int index = 0; index < join.to().size(); index++) {
        List<Expression> pair = List.of(join.from().get(index), join.to().get(index));
        if (pair.contains(value)) {
          equal.addAll(pair);
        }
      }
    }
    return equal;
  }

  /// Keeps the rows at one time of each period. Only the dimensions and filters that follow from
  /// that time decide which, so it is the same for every group. Call it after those are in place.
  void keepOnly(Extras.Snapshot declared) throws IOException, InterruptedException {
    Dataset dataset = tables.model().dataset(declared.dataset());
    Expression time =
        context.withoutClock(
            tables.fieldOrColumn(
                dataset,
                List.of(declared.field()),
                source(pathOf("A snapshot metric", dataset)).name(),
                "A snapshot metric"));
    Set<Stored> timeColumns = new HashSet<>(time.find(Stored.class));
    Set<String> calendars = new HashSet<>();
    Predicate<Expression> followsFromTime =
        expression ->
            time.find(Windowed.class).containsAll(expression.find(Windowed.class))
                && expression.find(Stored.class).stream()
                    .allMatch(
                        column ->
                            timeColumns.contains(column) || calendars.contains(column.source()));
    for (Plan.Join join : joins) {
      boolean holdsTime =
          time.find(Stored.class).stream()
              .anyMatch(column -> column.source().equals(join.target().name()));
      if (holdsTime || join.from().stream().allMatch(followsFromTime)) {
        calendars.add(join.target().name());
        join.from().forEach(key -> timeColumns.addAll(key.find(Stored.class)));
      }
    }
    Fold take = declared.take() == Extras.Take.LAST ? Fold.MAX : Fold.MIN;
    snapshot =
        Optional.of(
            new Plan.Snapshot(
                time,
                take,
                groups.stream().filter(followsFromTime).toList(),
                Stream.concat(permitted.stream(), conditions.stream().filter(followsFromTime))
                    .toList()));
  }

  Plan.Side build() {
    Plan.Side side =
        new Plan.Side(
            requireNonNull(sources.get(List.of())),
            List.copyOf(joins),
            List.copyOf(groups),
            Stream.concat(permitted.stream(), conditions.stream()).toList(),
            measures,
            snapshot);
    if (!context.rowFilters().isEmpty()
        && side.expressions()
            .anyMatch(part -> !permitted.contains(part) && !part.find(Windowed.class).isEmpty())) {
      throw Refusal.of(
              CommonCode.FORBIDDEN,
              "This needs a field with a window, which would read rows past your share's row"
                  + " filters.")
          .next("Ask without it, or ask the share's owner.");
    }
    return side;
  }

  private List<Relationship> pathOf(String owner, Dataset dataset) {
    List<List<Relationship>> paths =
        tables.model().joins().shortest(home.name(), dataset.name(), Set.of());
    if (paths.size() != 1) {
      throw Refusal.of(
              SemanticCode.AMBIGUOUS_JOIN,
              "%s reads %s, which %s reaches in several ways: %s.",
              owner,
              dataset.name(),
              home.name(),
              paths.stream().map(JoinGraph::names).toList())
          .next("The model's author must give each role a dataset of its own.");
    }
    return paths.getFirst();
  }

  /// The engine would cut a value halfway between two decimals to their scale.
  private Aggregate interpolating(Aggregate aggregate) throws IOException, InterruptedException {
    if ((aggregate.function() != Fold.MEDIAN && aggregate.function() != Fold.QUANTILE_CONT)
        || aggregate.arguments().isEmpty()) {
      return aggregate;
    }
    boolean isWithinGroup =
        aggregate.arguments().size() == 1
            && aggregate.function() == Fold.QUANTILE_CONT
            && !aggregate.order().isEmpty();
    Expression sorted =
        isWithinGroup ? aggregate.order().getFirst().key() : aggregate.arguments().getFirst();
    boolean isDecimal = typeOf(sorted).kind() == ValueType.Kind.DECIMAL;
    return aggregate.mapChildren(
        child ->
            isDecimal && child.equals(sorted)
                ? Expression.Cast.of(child, ValueType.Kind.DOUBLE.type())
                : child);
  }

  /// The table at the end of a path, which is joined if it is not yet.
  Plan.Source source(List<Relationship> path) throws IOException, InterruptedException {
    Plan.Source known = sources.get(path);
    if (known != null) {
      return known;
    }
    Plan.Source from = source(path.subList(0, path.size() - 1));
    Relationship step = path.getLast();
    Dataset dataset = tables.model().dataset(step.to());
    Plan.Source target = new Plan.Source(unusedName(dataset.name()), tables.table(dataset));
    sources.put(List.copyOf(path), target);
    String owner = "Relationship '" + step.name() + "'";
    List<Expression> left = new ArrayList<>();
    List<Expression> right = new ArrayList<>();
    for (int index = 0; index < step.toColumns().size(); index++) {
      left.add(
          context.withoutClock(
              tables.fieldOrColumn(
                  tables.model().dataset(step.from()),
                  List.of(step.fromColumns().get(index)),
                  from.name(),
                  owner)));
      right.add(
          comparableTo(
              left.getLast(),
              context.withoutClock(
                  tables.fieldOrColumn(
                      dataset, List.of(step.toColumns().get(index)), target.name(), owner))));
    }
    joins.add(new Plan.Join(target, left, right, dataset.name(), step.toColumns()));
    return target;
  }

  /// The keys '1' and '01' differ, yet both match the number 1. So a key is checked for duplicates
  /// in the type in which it is compared.
  private Expression comparableTo(Expression reference, Expression key)
      throws IOException, InterruptedException {
    ValueType type = typeOf(reference);
    boolean isConverted =
        typeOf(key).kind() == ValueType.Kind.TEXT
            ? type.kind() != ValueType.Kind.TEXT && type.kind() != ValueType.Kind.OTHER
            : type.kind() == ValueType.Kind.DOUBLE;
    return isConverted ? Expression.Cast.of(key, type) : key;
  }

  private String unusedName(String wanted) {
    return Stream.iterate(1, number -> number + 1)
        .map(number -> number == 1 ? wanted : wanted + "_" + number)
        .filter(
            name ->
                sources.values().stream().noneMatch(source -> source.name().equalsIgnoreCase(name)))
        .findFirst()
        .orElseThrow();
  }
}
