package dev.weir.semantic.sql;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// Where a side's rows come from: its tables, or a summary of them.
public interface SideRows {
  Plan.Side side();

  Dialect dialect();

  /// An expression of the side's tables, as these rows give it.
  Expression express(Expression expression);

  /// One of the side's measures, or an expression of its rows.
  default Sql of(Expression expression) {
    return dialect().of(express(expression), Names.of(side()));
  }

  /// The FROM and WHERE clauses that give the rows which meet `conditions` and `further`.
  Sql meeting(List<Expression> conditions, List<Sql> further);

  /// Those clauses, from a `home` that is already written.
  default Sql clauses(
      Sql home, List<Plan.Join> joins, Stream<Expression> conditions, List<Sql> further) {
    List<Sql> from = new ArrayList<>(List.of(home));
    for (Plan.Join join : joins) {
      List<Sql> keysMatch =
          Clauses.each(
              join.to().size(),
              index ->
                  dialect()
                      .of(
                          Scalar.EQUAL.of(express(join.from().get(index)), join.to().get(index)),
                          Names.of(side())));
      from.add(
          Sql.of(
              "LEFT JOIN %s ON %s",
              new Scan(join.target(), side().expressions().toList()).whole(dialect()),
              Clauses.all(keysMatch)));
    }
    return Sql.of(
        "FROM %s%s",
        Sql.join(" ", from),
        Clauses.where(Stream.concat(conditions.map(this::of), further.stream()).toList()));
  }

  /// The side's tables, without the files in which no row meets the conditions.
  record Stored(Plan.Side side, Dialect dialect) implements SideRows {
    @Override
    public Expression express(Expression expression) {
      return expression;
    }

    @Override
    public Sql meeting(List<Expression> conditions, List<Sql> further) {
      Sql home = new Scan(side.home(), side.expressions().toList()).meeting(dialect, conditions);
      return clauses(home, side.joins(), conditions.stream(), further);
    }
  }
}
