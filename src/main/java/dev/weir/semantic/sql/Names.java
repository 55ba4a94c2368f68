package dev.weir.semantic.sql;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.plan.Plan;
import java.util.List;
import java.util.function.Function;

/// What the names in an expression stand for, at one place in a query.
///
/// @param sources the tables of its `Stored` columns
/// @param references gives each `Measure`, `Group` and `Cell`
public record Names(List<Plan.Source> sources, Function<Expression, Reference> references) {
  public static final Names NONE = of(List.of());

  /// `sql` gives a value that was worked out elsewhere, as `meaning` with those `names`.
  public record Reference(Sql sql, Expression meaning, Names names) {}

  public static Names of(List<Plan.Source> sources) {
    return new Names(
        sources,
        reference -> {
          throw new IllegalStateException("An expression over rows refers to " + reference);
        });
  }

  static Names of(Plan.Side side) {
    return of(side.sources().toList());
  }

  static Names referringTo(Function<Expression, Reference> references) {
    return new Names(List.of(), references);
  }
}
