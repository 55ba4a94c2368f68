package dev.weir.semantic.duckdb;

import static dev.weir.semantic.duckdb.ExpressionSql.OF_ROWS;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.table.Value;
import java.util.List;

/// The small queries that find out about the data, around a plan's own.
final class Probes {
  private Probes() {}

  /// Gives a row if the join's key, NULLs aside, is not unique.
  static Sql duplicates(Plan.Join join) {
    Sql filled =
        Clauses.where(
            join.to().stream().map(key -> OF_ROWS.of(Scalar.IS_NOT_NULL.of(key))).toList());
    return Sql.of(
        "SELECT 1 FROM (SELECT %s, count(*) AS \"how many\" FROM %s%s%s) WHERE \"how many\" > 1"
            + " LIMIT 1",
        Sql.list(join.to(), OF_ROWS::of),
        Scan.FILES.whole(join.target(), join.to()),
        filled,
        Clauses.groupBy(join.to().size()));
  }

  /// Gives no row, and one column of the expression's type.
  static Sql type(Expression expression, List<Plan.Source> sources) {
    List<Sql> from =
        sources.stream()
            .filter(source -> Scan.isRead(source, List.of(expression)))
            .map(source -> Scan.empty(source, List.of(expression)))
            .toList();
    return Sql.of(
        "SELECT %s FROM %s LIMIT 0",
        OF_ROWS.of(expression), from.isEmpty() ? Sql.of("(SELECT 1)") : Sql.join(", ", from));
  }

  /// Up to `limit` of a dimension's values.
  static Sql spellings(Planned.Sought sought, int limit) {
    return Sql.of("%s LIMIT %s", distinct(sought), Sql.number(limit));
  }

  /// The values most like `text`, which comes first if it is among them.
  static Sql nearest(Planned.Sought sought, String text, int limit) {
    Sql wanted = Sql.of("CAST(%s AS VARCHAR)", Sql.bound(Value.of(text)));
    return Sql.of(
        "FROM (%s) ORDER BY spelling = %s DESC,"
            + " jaro_winkler_similarity(lower(strip_accents(spelling)), lower(strip_accents(%s)))"
            + " DESC, spelling LIMIT %s",
        distinct(sought), wanted, wanted, Sql.number(limit));
  }

  private static Sql distinct(Planned.Sought sought) {
    return Sql.of(
        "SELECT \"value\" AS spelling FROM (%s)",
        new PlanSql(sought.values(), Scan.FILES).unordered());
  }
}
