package dev.weir.semantic.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.engine.Engine;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Result;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.semantic.plan.Typer;
import dev.weir.tool.Call;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/// Runs plans on Weir's own workers.
public final class DuckDbRunner implements Typer {
  public static final String FIND_THE_CAUSE =
      "To find the cause, ask for each metric and dimension alone.";

  private static final int MOST_REMEMBERED = 10_000;

  /// A plan's first rows. `whole` gives all of them again, and `shown` is the SQL for the agent to
  /// read.
  public record Ran(Result result, Sql whole, Sql shown, List<String> warnings) {}

  private record Key(String tableVersion, List<Expression> columns) {}

  private final Engine engine;
  private final Misspellings misspellings = new Misspellings();
  private final Supplier<Cache<Key, Boolean>> hasDuplicates =
      Suppliers.memoize(DuckDbRunner::cache);
  private final Supplier<Cache<Sql, ValueType>> types = Suppliers.memoize(DuckDbRunner::cache);

  public DuckDbRunner(Engine engine) {
    this.engine = engine;
  }

  public Ran run(Call call, Sandbox sandbox, Plan plan, List<Planned.Sought> sought, int mostRows)
      throws IOException, InterruptedException {
    Sql whole = new PlanSql(plan, Scan.FILES).query();
    try (Session session = engine.open(call, sandbox, Workload.QUERY)) {
      for (Plan.Join join : plan.sides().flatMap(side -> side.joins().stream()).toList()) {
        requireUnique(session, join);
      }
      Result result = session.query(limited(whole, mostRows + 1), mostRows);
      return new Ran(
          result,
          whole,
          limited(new PlanSql(plan, Scan.NAMES).query(), mostRows),
          misspellings.warnings(session, sought, result.rows()));
    } catch (QueryFailure failure) {
      throw failure.withheld().next(FIND_THE_CAUSE);
    }
  }

  @Override
  public ValueType typeOf(Expression expression, List<Plan.Source> sources)
      throws IOException, InterruptedException {
    Sql probe = Probes.type(expression, sources);
    ValueType type = types.get().getIfPresent(probe);
    if (type == null) {
      try (Session session = engine.openForParsing()) {
        type = ValueType.ofSql(session.query(probe, 0).rows().columns().getFirst().type());
      } catch (QueryFailure failure) {
        throw failure.withheld();
      }
      types.get().put(probe, type);
    }
    return type;
  }

  /// Looks once for each state of the table.
  private void requireUnique(Session session, Plan.Join join) throws InterruptedException {
    Key key = new Key(join.target().table().version(), join.to());
    Boolean found = hasDuplicates.get().getIfPresent(key);
    if (found == null) {
      found = session.query(Probes.duplicates(join), 1).rows().rowCount() > 0;
      hasDuplicates.get().put(key, found);
    }
    if (found) {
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

  private static Sql limited(Sql query, int rows) {
    return Sql.of("%s LIMIT %s", query, Sql.number(rows));
  }

  private static <K, V> Cache<K, V> cache() {
    return Caffeine.newBuilder().maximumSize(MOST_REMEMBERED).build();
  }
}
