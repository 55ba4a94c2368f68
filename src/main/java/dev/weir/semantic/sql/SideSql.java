package dev.weir.semantic.sql;

import static dev.weir.semantic.sql.Clauses.as;
import static dev.weir.semantic.sql.Clauses.column;
import static dev.weir.semantic.sql.Clauses.each;
import static dev.weir.semantic.sql.Clauses.groupBy;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.plan.Plan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Writes one side of a plan. Its dimensions are the columns `d0`, `d1`…, and its measures `m` with
/// their numbers. Those of `measures` that belong to other sides are NULL.
public record SideSql(SideRows rows, Plan.Side side, Collection<Integer> measures) {
  public SideSql(SideRows rows) {
    this(rows, rows.side().measures().keySet());
  }

  SideSql(SideRows rows, Collection<Integer> measures) {
    this(rows, rows.side(), measures);
  }

  Sql aggregated() {
    return aggregated((_, sql) -> sql);
  }

  /// `form` may change how each measure is written.
  public Sql aggregated(BiFunction<Aggregate, Sql, Sql> form) {
    List<Sql> columns = new ArrayList<>(dimensions());
    columns.addAll(measureColumns(measure -> form.apply(measure, rows.of(measure))));
    return Sql.of("SELECT %s %s", Sql.join(", ", columns), groupedRows());
  }

  private List<Sql> measureColumns(Function<Aggregate, Sql> writer) {
    return measures.stream()
        .map(
            number ->
                as(
                    Optional.ofNullable(side.measures().get(number))
                        .map(writer)
                        .orElse(Sql.of("NULL")),
                    column("m", number)))
        .toList();
  }

  /// All that follows a select list which starts with the dimensions.
  Sql groupedRows() {
    List<Sql> conditions = new ArrayList<>();
    side.snapshot()
        .ifPresent(
            snapshot ->
                conditions.add(
                    Sql.of(
                        "%s IN (SELECT taken FROM (SELECT %s %s%s))",
                        rows.of(snapshot.time()),
                        Sql.join(
                            ", ",
                            Stream.concat(
                                    snapshot.periods().stream().map(rows::of),
                                    Stream.of(
                                        Sql.of(
                                            snapshot.take().label() + "(%s) AS taken",
                                            rows.of(snapshot.time()))))
                                .toList()),
                        rowsInRange(snapshot),
                        groupBy(snapshot.periods().size()))));
    return Sql.of(
        "%s%s", rows.meeting(side.conditions(), conditions), groupBy(side.groups().size()));
  }

  /// Joins each row to all the periods that it counts in. `periods` gives those of the answer, as
  /// the column `period`.
  ///
  /// Where every measure can be put together from parts, the rows are first aggregated within their
  /// own period, so the join multiplies groups rather than rows.
  Sql spread(Plan.Spread spread, Sql periods) {
    boolean isCondensed = isSpreadInParts(side);
    List<Expression> inputs = new ArrayList<>();
    UnaryOperator<Expression> input =
        expression -> {
          inputs.add(expression);
          return new Expression.Measure(inputs.size() - 1);
        };
    Names names =
        Names.referringTo(
            reference -> {
              int index = ((Expression.Measure) reference).index();
              return new Names.Reference(
                  column("counted.i", index), inputs.get(index), Names.of(side));
            });
    List<Sql> columns =
        new ArrayList<>(
            each(
                side.groups().size(),
                index ->
                    as(
                        index == spread.period()
                            ? Sql.of("periods.period")
                            : Sql.of("counted.%s", column("d", index)),
                        column("d", index))));
    columns.addAll(
        measureColumns(
            measure -> {
              Expression outer =
                  isCondensed && !measure.isDistinct()
                      ? fromParts(measure, input.apply(measure))
                      : measure.mapChildren(
                          child ->
                              child.find(Expression.Stored.class).isEmpty()
                                      && child.find(Expression.Windowed.class).isEmpty()
                                  ? child
                                  : input.apply(child));
              return rows.dialect().of(outer, names);
            }));
    Sql match =
        side.snapshot()
            .map(
                snapshot ->
                    Sql.of(
                        "(%s) AS periods ON %s = periods.taken",
                        timesTaken(snapshot, spread, periods),
                        rows.dialect().of(input.apply(snapshot.time()), names)))
            .orElse(Sql.of("(%s) AS periods ON %s", periods, countsIn(spread)));
    List<Sql> rowColumns =
        Stream.concat(
                dimensions().stream(),
                each(inputs.size(), index -> as(rows.of(inputs.get(index)), column("i", index)))
                    .stream())
            .toList();
    Sql counted =
        Sql.of(
            "SELECT %s %s%s",
            Sql.join(", ", rowColumns),
            rows.meeting(side.conditions(), List.of()),
            isCondensed ? groupByAllButAggregates(inputs) : Sql.EMPTY);
    return Sql.of(
        "SELECT %s FROM (%s) AS counted JOIN %s%s",
        Sql.join(", ", columns), counted, match, groupBy(side.groups().size()));
  }

  /// A count keeps its type, which a sum would widen.
  private static Expression fromParts(Aggregate measure, Expression parts) {
    Expression whole =
        new Aggregate(
            ofParts(measure).orElseThrow(), List.of(parts), false, Optional.empty(), List.of());
    return measure.function() == Fold.COUNT
        ? Expression.Cast.of(whole, ValueType.Kind.LONG.type())
        : whole;
  }

  private Sql groupByAllButAggregates(List<Expression> inputs) {
    List<Expression> columns = Stream.concat(side.groups().stream(), inputs.stream()).toList();
    return Sql.of(
        " GROUP BY %s",
        Sql.join(
            ", ",
            IntStream.range(0, columns.size())
                .filter(index -> !(columns.get(index) instanceof Aggregate))
                .mapToObj(index -> Sql.number(index + 1))
                .toList()));
  }

  public static boolean isSpreadInParts(Plan.Side side) {
    return side.measures().values().stream()
        .allMatch(measure -> measure.isDistinct() || ofParts(measure).isPresent());
  }

  /// The function that puts a measure together from its values over parts of the rows.
  public static Optional<Fold> ofParts(Aggregate measure) {
    return switch (measure.function()) {
      case SUM, COUNT, COUNT_IF -> Optional.of(Fold.SUM);
      case MIN, MAX, BOOL_AND, BOOL_OR -> Optional.of(measure.function());
      default -> Optional.empty();
    };
  }

  private Sql timesTaken(Plan.Snapshot snapshot, Plan.Spread spread, Sql periods) {
    Sql times =
        Sql.of(
            "SELECT DISTINCT %s, %s AS moment %s",
            dimensions().get(spread.period()), rows.of(snapshot.time()), rowsInRange(snapshot));
    return Sql.of(
        "SELECT period, "
            + snapshot.take().label()
            + "(moment) AS taken FROM (%s) AS counted JOIN (%s) AS periods ON %s GROUP BY 1",
        times,
        periods,
        countsIn(spread));
  }

  private Sql countsIn(Plan.Spread spread) {
    Names names =
        Names.referringTo(
            _ ->
                new Names.Reference(
                    Sql.of("periods.period"), side.groups().get(spread.period()), Names.of(side)));
    Sql own = Sql.of("counted.%s", column("d", spread.period()));
    Sql start =
        spread
            .length()
            .map(
                length ->
                    Sql.of(
                        " AND %s > %s",
                        own,
                        rows.dialect()
                            .of(
                                Scalar.MINUS.of(new Expression.Group(spread.period()), length),
                                names)))
            .orElse(Sql.EMPTY);
    return Sql.of("%s <= periods.period%s", own, start);
  }

  private List<Sql> dimensions() {
    return each(
        side.groups().size(), index -> as(rows.of(side.groups().get(index)), column("d", index)));
  }

  private Sql rowsInRange(Plan.Snapshot snapshot) {
    return rows.meeting(snapshot.range(), List.of());
  }
}
