package dev.weir.semantic.duckdb;

import dev.weir.engine.Engine;
import dev.weir.engine.Pauses;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.lakehouse.scan.LastCommit;
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.plan.Surroundings;
import dev.weir.semantic.sql.Clauses;
import dev.weir.semantic.sql.Scan;
import dev.weir.semantic.sql.SideRows;
import dev.weir.semantic.sql.UniqueKeys;
import dev.weir.semantic.summary.Canonical;
import dev.weir.semantic.summary.Key;
import dev.weir.semantic.summary.RollupDesign;
import dev.weir.semantic.summary.Summary;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Designs and builds the roll-ups for one side of a question that none served. What it has done is
/// not done again after an interruption.
final class RollupChore implements Pauses.Chore {
  /// A smaller table is scanned about as fast as a roll-up.
  private static final long FEWEST_ROWS = 20_000;

  /// A larger one would not be scanned within a query's processor time.
  private static final long MOST_ROWS = 200_000_000;

  /// DuckDB groups this many rows in about a millisecond.
  private static final long FEW_GROUPS = 30_000;

  private static final long SAMPLE_ROWS = 40_000;

  /// What a question brings to its chore.
  ///
  /// @param context has tables of its own, and no row filters
  record Occasion(Sandbox sandbox, Context context, String dataset, Plan.Side asked) {}

  private final Engine engine;
  private final Rollups rollups;
  private final UniqueKeys uniqueKeys;
  private final Occasion occasion;
  private final long rows;
  private @Nullable Deque<Summary> unbuilt;

  /// Set once some formula of the model has failed on the data. Those that were asked for work.
  private boolean isModest;

  RollupChore(Engine engine, Rollups rollups, UniqueKeys uniqueKeys, Occasion occasion) {
    this.engine = engine;
    this.rollups = rollups;
    this.uniqueKeys = uniqueKeys;
    this.occasion = occasion;
    this.rows = occasion.asked().home().table().rowCount();
  }

  static boolean isWorthwhile(Plan.Side side) {
    long rows = side.home().table().rowCount();
    return rows >= FEWEST_ROWS && rows <= MOST_ROWS && RollupDesign.isPossible(side);
  }

  @Override
  public boolean outdates(Pauses.Chore other) {
    return other instanceof RollupChore earlier
        && LastCommit.outdate(
            occasion.asked().lastCommits(), earlier.occasion.asked().lastCommits());
  }

  @Override
  public void run() throws IOException, InterruptedException {
    try {
      work();
    } catch (QueryFailure failure) {
      if (isModest) {
        throw failure;
      }
      isModest = true;
      unbuilt = null;
      work();
    }
  }

  private void work() throws IOException, InterruptedException {
    if (unbuilt == null) {
      unbuilt =
          new ArrayDeque<>(rollups.serving(occasion.asked()).isPresent() ? List.of() : design());
    }
    while (!unbuilt.isEmpty()) {
      if (!rollups.has(unbuilt.getFirst())) {
        build(unbuilt.getFirst());
      }
      unbuilt.removeFirst();
    }
  }

  private List<Summary> design() throws IOException, InterruptedException {
    Surroundings around =
        isModest
            ? new Surroundings(occasion.asked(), List.of())
            : Surroundings.of(occasion.context(), occasion.dataset());
    Plan.Side reachable = Canonical.of(around.side());
    if (!reachable.home().equals(occasion.asked().home())) {
      return List.of();
    }
    try (Session session = open()) {
      Set<String> unsafe = new HashSet<>();
      for (Plan.Join join : reachable.joins()) {
        if (join.from().stream()
                .anyMatch(key -> !Collections.disjoint(Summary.sources(key), unsafe))
            || !uniqueKeys.isUnique(new Probes(session), join)) {
          unsafe.add(join.target().name());
        }
      }
      RollupDesign design = new RollupDesign(occasion.asked(), reachable, around.kinds(), unsafe);
      Summary candidates = design.candidates();
      if (candidates.keys().isEmpty()) {
        return design.choose(_ -> 1, mostGroups());
      }
      session.execute(sample(candidates.asSide()));
      Map<Set<Key>, Long> known = new HashMap<>();
      return design.choose(
          keys -> {
            Long groups = known.get(Set.copyOf(keys));
            if (groups == null) {
              groups =
                  keys.isEmpty()
                      ? 1
                      : estimate(session, keys.stream().map(candidates.keys()::indexOf).toList());
              known.put(Set.copyOf(keys), groups);
            }
            return groups;
          },
          mostGroups());
    }
  }

  /// Keeps the hash of each key, for the same rows each time.
  private Sql sample(Plan.Side side) {
    Sql home =
        Sql.of(
            "(FROM %s USING SAMPLE %s PERCENT (bernoulli, 1)) AS %s",
            new Scan(side.home(), side.expressions().toList()).whole(DuckDbDialect.FILES),
            Sql.of(String.format(Locale.ROOT, "%.6f", 100 * sampledFraction())),
            Sql.name(side.home().name()));
    SideRows keys = new SideRows.Stored(side, DuckDbDialect.FILES);
    return Sql.of(
        "CREATE TEMP TABLE sampled AS SELECT %s %s",
        Sql.join(
            ", ",
            Clauses.each(
                side.groups().size(),
                index ->
                    Clauses.as(
                        Sql.of("hash(%s)", keys.of(side.groups().get(index))),
                        Clauses.column("d", index)))),
        keys.clauses(home, side.joins(), Stream.empty(), List.of()));
  }

  private double sampledFraction() {
    return Math.min(0.999, (double) SAMPLE_ROWS / rows);
  }

  /// By Chao's estimator for sampling without replacement (Chao and Lin, 2012): the more groups the
  /// sample has seen just once, the more it has missed.
  private long estimate(Session session, List<Integer> columns) throws InterruptedException {
    List<Double> counts =
        session
            .query(
                Sql.of(
"""
SELECT count(*), count(*) FILTER (WHERE times = 1), count(*) FILTER (WHERE times = 2)
FROM (SELECT count(*) AS times FROM sampled GROUP BY hash(%s))
""",
                    Sql.list(columns, index -> Clauses.column("d", index))),
                1)
            .rows()
            .rows()
            .getFirst()
            .stream()
            .map(count -> Double.valueOf(count.text()))
            .toList();
    double seen = counts.get(0);
    double once = counts.get(1);
    double twice = counts.get(2);
    double fraction = sampledFraction();
    return Math.round(
        once == 0 ? seen : seen + once * once / (2 * twice + fraction / (1 - fraction) * once));
  }

  private long mostGroups() {
    return Math.max(Math.min(rows / 16, FEW_GROUPS), rows / 500);
  }

  /// The estimate errs low on skewed data, so there is some leeway.
  private void build(Summary summary) throws IOException, InterruptedException {
    Optional<Rollups.Rollup> built;
    try (Session session = open()) {
      built = rollups.build(session, occasion.sandbox(), summary, 3 * mostGroups());
    }
    if (built.isPresent()) {
      // The next question then finds it open and in memory.
      try (Session session =
          engine.open(
              Call.by(Caller.OWNER), rollups.within(occasion.sandbox(), ""), Workload.QUERY)) {
        Rollups.attach(session, List.of(built.get()));
        session.execute(Sql.of("SELECT count(COLUMNS(*)) FROM %s", built.get().relation()));
      }
    }
  }

  /// In an instance of its own, as a cancel costs an instance all that it has cached.
  private Session open() throws IOException, InterruptedException {
    Session session =
        engine.open(
            Call.by(Caller.OWNER), rollups.within(occasion.sandbox(), "roll-ups"), Workload.QUERY);
    session.discardInstance();
    return session;
  }
}
