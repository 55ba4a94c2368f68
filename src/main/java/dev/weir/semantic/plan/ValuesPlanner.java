package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Cell;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.model.Model;
import dev.weir.table.Value;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// Plans the list of a dimension's values.
public final class ValuesPlanner {
  private ValuesPlanner() {}

  /// Counts the rows of each value of a dimension, in its own dataset.
  public static Plan plan(Context context, Model.Dimension dimension, Optional<String> search)
      throws IOException, InterruptedException {
    SideBuilder side = new SideBuilder(context, dimension.dataset());
    Expression value =
        side.read(Route.find(context.model(), List.of(dimension.dataset()), dimension, List.of()));
    side.groupBy(value);
    side.keepWhere(Scalar.IS_NOT_NULL.of(value));
    if (search.isPresent()) {
      side.keepWhere(
          Scalar.CONTAINS.of(
              Scalar.LOWER.of(asShown(value, side.typeOf(value))),
              Scalar.LOWER.of(new Expression.Parameter(Value.of(search.get()), Kind.TEXT.type()))));
    }
    side.measure(0, Aggregate.ROW_COUNT);
    Plan.Block block =
        new Plan.Block(
            List.of(side.build()),
            List.of(new Expression.Group(0), new Expression.Measure(0)),
            Optional.empty());
    return new Plan(
        List.of(block),
        Optional.empty(),
        List.of(new Plan.Output("value", new Cell(0, 0)), new Plan.Output("rows", new Cell(0, 1))),
        List.of(),
        List.of(new Plan.Order(0, false)));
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
