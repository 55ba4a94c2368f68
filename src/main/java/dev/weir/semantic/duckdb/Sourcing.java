package dev.weir.semantic.duckdb;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.sql.SideRows;
import dev.weir.semantic.sql.SideSql;
import dev.weir.semantic.summary.Canonical;
import dev.weir.semantic.summary.EarlyAggregation;
import dev.weir.semantic.summary.Summary;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Chooses, for each side of one plan, the cheapest rows that give its answer.
final class Sourcing {
  private final Rollups rollups;
  private final Shortcuts shortcuts;
  private final Set<Shortcuts.Kind> taken = EnumSet.noneOf(Shortcuts.Kind.class);
  private final Map<Long, Rollups.Rollup> read = new HashMap<>();
  private final Map<Plan.Side, String> unserved = new LinkedHashMap<>();

  Sourcing(Rollups rollups, Shortcuts shortcuts) {
    this.rollups = rollups;
    this.shortcuts = shortcuts;
  }

  SideRows rows(Plan.Block block, Plan.Side side) {
    boolean needsSingleRows =
        side.expressions().anyMatch(part -> !part.find(Expression.Windowed.class).isEmpty())
            || (block.spread().isPresent() && !SideSql.isSpreadInParts(side));
    return Optional.of(side)
        .filter(_ -> !needsSingleRows)
        .flatMap(_ -> rolledUp(side).or(() -> aggregatedEarly(side)))
        .orElseGet(() -> new SideRows.Stored(side, DuckDbDialect.FILES));
  }

  Set<Shortcuts.Kind> taken() {
    return taken;
  }

  Collection<Rollups.Rollup> rollups() {
    return read.values();
  }

  /// The [Canonical] sides that a roll-up could have served, with their datasets' names.
  Map<Plan.Side, String> unserved() {
    return unserved;
  }

  private Optional<SideRows> rolledUp(Plan.Side side) {
    if (!shortcuts.allow(Shortcuts.Kind.ROLLUPS) || !RollupChore.isWorthwhile(side)) {
      return Optional.empty();
    }
    Plan.Side canonical = Canonical.of(side);
    Optional<Rollups.Rollup> found = rollups.serving(canonical);
    if (found.isEmpty()) {
      unserved.put(canonical, side.home().name());
      return Optional.empty();
    }
    Rollups.Rollup rollup = found.get();
    taken.add(Shortcuts.Kind.ROLLUPS);
    read.put(rollup.number(), rollup);
    return Optional.of(new Summarised(canonical, rollup.summary(), rollup.relation(), List.of()));
  }

  private Optional<SideRows> aggregatedEarly(Plan.Side side) {
    Optional<Summary> early =
        shortcuts.allow(Shortcuts.Kind.EARLY_AGGREGATION)
            ? EarlyAggregation.of(side)
            : Optional.empty();
    early.ifPresent(_ -> taken.add(Shortcuts.Kind.EARLY_AGGREGATION));
    return early.map(
        summary ->
            new Summarised(
                side,
                summary,
                Sql.of("(%s)", Summarised.computing(summary)),
                EarlyAggregation.joinsAfter(summary, side)));
  }
}
