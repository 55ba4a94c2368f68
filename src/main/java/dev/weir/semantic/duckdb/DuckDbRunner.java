package dev.weir.semantic.duckdb;

import static dev.weir.semantic.sql.Clauses.limited;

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
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Planned;
import dev.weir.semantic.sql.Misspellings;
import dev.weir.semantic.sql.PlanSql;
import dev.weir.semantic.sql.Ran;
import dev.weir.semantic.sql.UniqueKeys;
import dev.weir.tool.Call;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs plans on Weir's own workers.
public final class DuckDbRunner {
  public static final String FIND_THE_CAUSE =
      "To find the cause, ask for each metric and dimension alone.";

  private static final Logger LOG = LoggerFactory.getLogger(DuckDbRunner.class);

  private final Engine engine;
  private final Shortcuts shortcuts;
  private final Rollups rollups;
  private final Misspellings misspellings = new Misspellings();
  private final UniqueKeys uniqueKeys = new UniqueKeys();
  private final Meanings meanings;

  /// The hashes of the sides for which roll-ups were designed lately, whatever came of that. A side
  /// itself would keep its tables' states alive, and a collision only puts a roll-up off.
  private final Supplier<Cache<Integer, Boolean>> considered =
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
    this.meanings = new Meanings(engine);
  }

  public Shortcuts shortcuts() {
    return shortcuts;
  }

  public Meanings meanings() {
    return meanings;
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
    Supplier<Sql> whole = Suppliers.memoize(new PlanSql(plan, DuckDbDialect.FILES)::query);
    Sourcing sourcing = new Sourcing(rollups, shortcuts);
    Sql query = new PlanSql(plan, DuckDbDialect.FILES, sourcing::rows).query();
    try (Session session = engine.open(call, rollups.within(sandbox, ""), Workload.QUERY)) {
      Probes probes = new Probes(session);
      uniqueKeys.require(probes, plan);
      Result result = query(session, sourcing, query, whole, mostRows);
      context.ifPresent(
          asked ->
              sourcing
                  .unserved()
                  .forEach(
                      (side, dataset) ->
                          rollUp(new RollupChore.Occasion(sandbox, asked.apart(), dataset, side))));
      return new Ran(
          result,
          (scratch, asker, origin) -> scratch.keep(asker, result, sandbox, whole, origin),
          // The agent reads the plan without its shortcuts.
          () -> limited(new PlanSql(plan, DuckDbDialect.NAMES).query(), mostRows),
          misspellings.warnings(probes, sought, result.rows()));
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
    if (considered.get().asMap().putIfAbsent(occasion.asked().hashCode(), true) == null) {
      engine.pauses().offer(new RollupChore(engine, rollups, uniqueKeys, occasion));
    }
  }
}
