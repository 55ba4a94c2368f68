package dev.weir.semantic.duckdb;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.sql.Clauses;
import dev.weir.semantic.sql.Dialect;
import dev.weir.semantic.sql.SideRows;
import dev.weir.semantic.sql.SideSql;
import dev.weir.semantic.summary.Summary;
import java.util.List;

/// A summary that serves the side, and those of its joins that are still to be made.
record Summarised(Plan.Side side, Summary summary, Sql relation, List<Plan.Join> joins)
    implements SideRows {
  /// The query that computes a summary. Where no plain aggregate puts parts together, they are the
  /// engine's own states, from which it gets what it would have got from the rows.
  static Sql computing(Summary summary) {
    return new SideSql(new Stored(summary.asSide(), DuckDbDialect.FILES))
        .aggregated(
            (part, sql) -> SideSql.ofParts(part).isEmpty() ? Sql.of("%s EXPORT_STATE", sql) : sql);
  }

  @Override
  public Dialect dialect() {
    return DuckDbDialect.FILES;
  }

  @Override
  public Expression express(Expression expression) {
    return summary.express(expression);
  }

  @Override
  public Sql of(Expression expression) {
    return expression instanceof Aggregate measure && summary.partOf(measure).isPresent()
        ? combined(measure, ExpressionSql.OF_ROWS.of(summary.partOf(measure).get()))
        : SideRows.super.of(expression);
  }

  private static Sql combined(Aggregate measure, Sql parts) {
    return measure.function() == Fold.COUNT
        ? Sql.of("CAST(coalesce(sum(%s), 0) AS BIGINT)", parts)
        : Sql.of(
            SideSql.ofParts(measure)
                .map(fold -> fold.label() + "(%s)")
                .orElse("finalize(combine_aggr(%s))"),
            parts);
  }

  @Override
  public Sql meeting(List<Expression> conditions, List<Sql> further) {
    return clauses(
        Clauses.as(relation, Sql.name(Summary.NAME)),
        joins,
        conditions.stream().filter(condition -> !summary.conditions().contains(condition)),
        further);
  }
}
