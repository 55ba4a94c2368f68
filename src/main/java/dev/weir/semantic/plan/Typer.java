package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.ValueType;
import java.io.IOException;
import java.util.List;

/// Asks the engine what a computed expression's type is, as a model need not say and may be wrong.
@FunctionalInterface
public interface Typer {
  ValueType typeOf(Expression expression, List<Plan.Source> sources)
      throws IOException, InterruptedException;
}
