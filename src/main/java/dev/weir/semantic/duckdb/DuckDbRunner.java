package dev.weir.semantic.duckdb;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.config.TempFolder;
import dev.weir.engine.Engine;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Result;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.semantic.plan.Typer;
import dev.weir.tool.Call;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs plans on Weir's own workers.
public final class DuckDbRunner implements Typer {
  public static final String FIND_THE_CAUSE =
      "To find the cause, ask for each metric and dimension alone.";

  private static final Logger LOG = LoggerFactory.getLogger(DuckDbRunner.class);
  private static final int MOST_REMEMBERED = 10_000;

  /// A plan's first rows. `whole` gives all of them again, from the tables.
  public record Ran(Result result, Supplier<Sql> whole, List<String> warnings) {}

  private final Engine engine;
  private final Shortcuts shortcuts;
  private final Rollups rollups;
  private final Misspellings misspellings = new Misspellings();
  private final UniqueKeys uniqueKeys = new UniqueKeys();
  private final Supplier<Cache<Sql, ValueType>> types =
      Suppliers.memoize(() -> Caffeine.newBuilder().maximumSize(MOST_REMEMBERED).build());

  /// The sides for which roll-ups were designed lately, whatever came of that.
  private final Supplier<Cache<Plan.Side, Boolean>> considered =
      Suppliers.memoize(
          () ->
              Caffeine.newBuilder()
                  .maximumSize(1000)
                  .expireAfterWrite(Duration.ofMinutes(10))
                  .build());

  public DuckDbRunner(Engine engine, Shortcuts shortcuts, TempFolder temp) {
    this.engine = engine;
    this.shortcuts = shortcuts;
    this.rollups = new Rollups(temp);
  }

  public Shortcuts shortcuts() {
    return shortcuts;
  }

  /// The SQL for the agent to read. It is the plan without its shortcuts.
  public static Sql shown(Plan plan, int mostRows) {
    return limited(new PlanSql(plan, Scan.NAMES).query(), mostRows);
  }

  /// With a `context`, roll-ups are made for what may be asked next.
  public Ran run(
      Call call,
      Sandbox sandbox,
      Plan plan,
      List<Planned.Sought> sought,
      int mostRows,
      Optional<Context> context)
      throws IOException, InterruptedException {
    Supplier<Sql> whole = Suppliers.memoize(new PlanSql(plan, Scan.FILES)::query);
    Sourcing sourcing = new Sourcing(rollups, shortcuts);
    Sql query = new PlanSql(plan, sourcing::rows).query();
    try (Session session = engine.open(call, rollups.within(sandbox, ""), Workload.QUERY)) {
      for (Plan.Join join : plan.sides().flatMap(side -> side.joins().stream()).toList()) {
        uniqueKeys.require(session, join);
      }
      Result result = query(session, sourcing, query, whole, mostRows);
      context.ifPresent(
          asked ->
              sourcing
                  .unserved()
                  .forEach(
                      (side, dataset) ->
                          rollUp(new RollupChore.Occasion(sandbox, asked.apart(), dataset, side))));
      return new Ran(result, whole, misspellings.warnings(session, sought, result.rows()));
    } catch (QueryFailure failure) {
      throw failure.withheld().next(FIND_THE_CAUSE);
    }
  }

  /// A shortcut can fail where the plan would not: it may compute values for rows that a join's
  /// filter drops, or its roll-up may have gone.
  private Result query(
      Session session, Sourcing sourcing, Sql query, Supplier<Sql> plain, int mostRows)
      throws InterruptedException {
    try {
      Rollups.attach(session, sourcing.rollups());
      Result result = session.query(limited(query, mostRows + 1), mostRows);
      sourcing.taken().forEach(shortcuts::count);
      return result;
    } catch (QueryFailure failure) {
      if (sourcing.taken().isEmpty()) {
        throw failure;
      }
      LOG.debug("A shortcut failed", failure);
      return session.query(limited(plain.get(), mostRows + 1), mostRows);
    }
  }

  private void rollUp(RollupChore.Occasion occasion) {
    if (considered.get().asMap().putIfAbsent(occasion.asked(), true) == null) {
      engine.pauses().offer(new RollupChore(engine, rollups, uniqueKeys, occasion));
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

  private static Sql limited(Sql query, int rows) {
    return Sql.of("%s LIMIT %s", query, Sql.number(rows));
  }
}
