package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Cell;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.ossie.Ossie.Dataset;
import dev.weir.table.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Plans the list of a dimension's values.
public final class ValuesPlanner {
  private ValuesPlanner() {}

  /// Counts the rows of each value of a dimension, in its own dataset. Where row filters cannot
  /// reach that, it counts the permitted rows that lead to each value.
  public static Plan plan(Context context, Model.Dimension dimension, Optional<String> search)
      throws IOException, InterruptedException {
    List<Plan.Side> sides = new ArrayList<>();
    for (Route route : routes(context, dimension)) {
      sides.add(side(context, route, search, sides.size()));
    }
    Expression rows =
        sides.size() == 1
            ? new Expression.Measure(0)
            : IntStream.range(0, sides.size())
                .mapToObj(
                    index ->
                        Scalar.COALESCE.of(
                            new Expression.Measure(index), Expression.Literal.number(0)))
                .map(Expression.class::cast)
                .reduce(Scalar.PLUS::of)
                .orElseThrow();
    Plan.Block block =
        new Plan.Block(sides, List.of(new Expression.Group(0), rows), Optional.empty());
    return new Plan(
        List.of(block),
        Optional.empty(),
        List.of(new Plan.Output("value", new Cell(0, 0)), new Plan.Output("rows", new Cell(0, 1))),
        List.of(),
        List.of(new Plan.Order(0, false)));
  }

  private static List<Route> routes(Context context, Model.Dimension dimension) {
    Model model = context.model();
    Dataset own = dimension.dataset();
    if (context.rowFilters().reach(model, own)) {
      return List.of(Route.along(dimension, own, List.of()));
    }
    List<Route> routes =
        model.homes().stream()
            .filter(home -> context.rowFilters().reach(model, home))
            .flatMap(
                home ->
                    model.joins().choices(home.name(), own.name()).stream()
                        .map(path -> Route.along(dimension, home, path)))
            .toList();
    if (routes.isEmpty()) {
      throw RowFilters.unreachable(own);
    }
    return routes;
  }

  private static Plan.Side side(Context context, Route route, Optional<String> search, int number)
      throws IOException, InterruptedException {
    SideBuilder side =
        new SideBuilder(context, context.model().dataset(route.paths().firstEntry().getKey()));
    Expression value = side.read(route);
    side.groupBy(value);
    side.keepWhere(Scalar.IS_NOT_NULL.of(value));
    if (search.isPresent()) {
      side.keepWhere(
          Scalar.CONTAINS.of(
              Scalar.LOWER.of(asShown(value, side.typeOf(value))),
              Scalar.LOWER.of(new Expression.Parameter(Value.of(search.get()), Kind.TEXT.type()))));
    }
    side.measure(number, Aggregate.ROW_COUNT);
    return side.build();
  }

  /// The text that an answer has for a value: a time in ISO 8601, not as SQL spells it.
  private static Expression asShown(Expression value, ValueType type) {
    Expression text = Expression.Cast.of(value, Kind.TEXT.type());
    Expression iso =
        Scalar.REPLACE.of(
            Scalar.REPLACE.of(text, Expression.Literal.text(" "), Expression.Literal.text("T")),
            Expression.Literal.text("+00"),
            Expression.Literal.text("Z"));
    return type.kind().hasTimeOfDay() ? iso : text;
  }
}
