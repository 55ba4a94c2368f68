package dev.weir.semantic.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.engine.Session;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.plan.Plan;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.function.Supplier;

/// Checks that a join's key is unique, once for each state of its table.
final class UniqueKeys {
  private static final int MOST_REMEMBERED = 10_000;

  private record Key(String tableVersion, List<Expression> columns) {}

  private final Supplier<Cache<Key, Boolean>> known =
      Suppliers.memoize(() -> Caffeine.newBuilder().maximumSize(MOST_REMEMBERED).build());

  boolean isUnique(Session session, Plan.Join join) throws InterruptedException {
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
      isUnique = session.query(Probes.duplicates(join), 1).rows().rowCount() == 0;
      known.get().put(key, isUnique);
    }
    return isUnique;
  }

  void require(Session session, Plan.Join join) throws InterruptedException {
    if (!isUnique(session, join)) {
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
