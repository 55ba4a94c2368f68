package dev.weir.semantic.sql;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.plan.Plan;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/// Checks that a join's key is unique, once for each state of its table.
public final class UniqueKeys {
  private static final int MOST_REMEMBERED = 10_000;

  private static final int MOST_BYTES = 1024;

  private record Key(String tableVersion, List<Expression> columns) {}

  private final Supplier<Cache<Key, Boolean>> known =
      Suppliers.memoize(() -> Caffeine.newBuilder().maximumSize(MOST_REMEMBERED).build());

  public boolean isUnique(Prober prober, Plan.Join join) throws IOException, InterruptedException {
    List<Expression> columns =
        join.to().stream()
            .map(
                key ->
                    key.replace(
                        Expression.Stored.class,
                        column -> new Expression.Stored("", column.column(), column.members())))
            .toList();
    Key key = new Key(join.target().table().version(), columns);
    Boolean isUnique = known.get().getIfPresent(key);
    if (isUnique == null) {
      isUnique =
          prober.query(duplicates(join, prober.dialect()), 1, MOST_BYTES).rows().rowCount() == 0;
      known.get().put(key, isUnique);
    }
    return isUnique;
  }

  /// Gives a row if the join's key, NULLs aside, is not unique.
  private static Sql duplicates(Plan.Join join, Dialect dialect) {
    Names names = Names.of(List.of(join.target()));
    return Sql.of(
        "SELECT 1 FROM (SELECT %s, count(*) AS \"how many\" FROM %s%s%s) WHERE \"how many\" > 1"
            + " LIMIT 1",
        Sql.list(join.to(), key -> dialect.of(key, names)),
        new Scan(join.target(), join.to()).whole(dialect),
        Clauses.where(
            join.to().stream().map(key -> dialect.of(Scalar.IS_NOT_NULL.of(key), names)).toList()),
        Clauses.groupBy(join.to().size()));
  }

  public void require(Prober prober, Plan plan) throws IOException, InterruptedException {
    for (Plan.Join join : plan.sides().flatMap(side -> side.joins().stream()).toList()) {
      require(prober, join);
    }
  }

  private void require(Prober prober, Plan.Join join) throws IOException, InterruptedException {
    if (!isUnique(prober, join)) {
      throw Refusal.of(
              SemanticCode.DUPLICATE_KEY,
              "The key (%s) of dataset %s has duplicates%s, so joining it would count rows twice.",
              String.join(", ", join.key()),
              join.dataset(),
              join.to().stream().anyMatch(Expression.Cast.class::isInstance)
                  ? " once it is converted to the type that it is joined with, as '1' and '01' are"
                  : "")
          .next("Ask without %s, or have the table's owner remove the duplicates.", join.dataset());
    }
  }
}
