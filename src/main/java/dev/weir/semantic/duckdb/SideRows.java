package dev.weir.semantic.duckdb;

import static dev.weir.semantic.duckdb.Clauses.all;
import static dev.weir.semantic.duckdb.Clauses.each;
import static dev.weir.semantic.duckdb.ExpressionSql.OF_ROWS;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Pruning;
import dev.weir.semantic.summary.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Where a side's rows come from: its tables, or a summary of them.
sealed interface SideRows {
  Plan.Side side();

  /// One of the side's measures, or an expression of its rows.
  Sql of(Expression expression);

  /// The FROM and WHERE clauses that give the rows which meet `conditions` and `further`.
  Sql meeting(List<Expression> conditions, List<Sql> further);

  /// The side's tables, without the files in which no row meets the conditions.
  record Stored(Plan.Side side, Scan scan) implements SideRows {
    @Override
    public Sql of(Expression expression) {
      return OF_ROWS.of(expression);
    }

    @Override
    public Sql meeting(List<Expression> conditions, List<Sql> further) {
      Sql home =
          scan.of(side.home(), side.expressions().toList(), Pruning.of(side.home(), conditions));
      return clauses(this, home, side.joins(), conditions.stream(), further, scan);
    }
  }

  /// A summary that serves the side, and those of its joins that are still to be made.
  record Summarised(Plan.Side side, Summary summary, Sql relation, List<Plan.Join> joins)
      implements SideRows {

    /// The query that computes a summary. Where no plain aggregate puts parts together, they are
    /// the engine's own states, from which it gets what it would have got from the rows.
    static Sql computing(Summary summary) {
      return new SideSql(new Stored(summary.asSide(), Scan.FILES))
          .aggregated((part, sql) -> isKeptAsState(part) ? Sql.of("%s EXPORT_STATE", sql) : sql);
    }

    private static boolean isKeptAsState(Aggregate part) {
      return SideSql.ofParts(part).isEmpty();
    }

    @Override
    public Sql of(Expression expression) {
      return expression instanceof Aggregate measure && summary.partOf(measure).isPresent()
          ? combined(measure, OF_ROWS.of(summary.partOf(measure).get()))
          : OF_ROWS.of(summary.express(expression));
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
          this,
          Clauses.as(relation, Sql.name(Summary.NAME)),
          joins,
          conditions.stream().filter(condition -> !summary.conditions().contains(condition)),
          further,
          Scan.FILES);
    }
  }

  static Sql clauses(
      SideRows rows,
      Sql home,
      List<Plan.Join> joins,
      Stream<Expression> conditions,
      List<Sql> further,
      Scan scan) {
    List<Sql> from = new ArrayList<>(List.of(home));
    for (Plan.Join join : joins) {
      Sql keysMatch =
          all(
              each(
                  join.to().size(),
                  index ->
                      Sql.of(
                          "%s = %s",
                          rows.of(join.from().get(index)), OF_ROWS.of(join.to().get(index)))));
      from.add(
          Sql.of(
              "LEFT JOIN %s ON %s",
              scan.whole(join.target(), rows.side().expressions().toList()), keysMatch));
    }
    return Sql.of(
        "FROM %s%s",
        Sql.join(" ", from),
        Clauses.where(Stream.concat(conditions.map(rows::of), further.stream()).toList()));
  }
}
