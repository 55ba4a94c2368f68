package dev.weir.semantic.summary;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.plan.Plan;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Aggregates a fact by its foreign keys before it is joined, so that the joins, and the grouping
/// by text, handle groups rather than rows.
public final class EarlyAggregation {
  /// Below this, the further step costs more than it saves.
  private static final long FEWEST_ROWS = 50_000;

  private static final int FEWEST_ROWS_PER_GROUP = 8;

  /// Iceberg does not count distinct values, and most dimensions of a fact have few.
  private static final int ASSUMED_VALUES = 16;

  private EarlyAggregation() {}

  /// The summary to make first, where that is both right and likely to pay.
  public static Optional<Summary> of(Plan.Side side) {
    long rows = side.home().table().rowCount();
    if (side.joins().isEmpty() || side.snapshot().isPresent() || rows < FEWEST_ROWS) {
      return Optional.empty();
    }
    Set<String> home = Set.of(side.home().name());
    Predicate<Expression> isOwn = expression -> home.containsAll(Summary.sources(expression));
    List<Aggregate> parts =
        side.measures().values().stream()
            .filter(Summary::isDivisible)
            .filter(isOwn)
            .distinct()
            .toList();
    Summary bare =
        new Summary(
            side.home(),
            List.of(),
            List.of(),
            parts,
            side.conditions().stream().filter(isOwn).toList());
    SequencedSet<Expression> keys = new LinkedHashSet<>();
    bare.needs(side, joined(side)).forEach(need -> collect(need, home, keys));
    Summary summary = bare.keyedBy(keys.stream().<Key>map(Key.Exact::new).toList());
    return Optional.of(summary)
        .filter(_ -> groups(side, keys) * FEWEST_ROWS_PER_GROUP <= rows)
        .filter(_ -> !keys.isEmpty() && summary.serves(side, joined(side)));
  }

  public static Set<String> joined(Plan.Side side) {
    return side.joins().stream().map(join -> join.target().name()).collect(Collectors.toSet());
  }

  /// Adds the largest pieces of an expression that read the home alone.
  private static void collect(Expression expression, Set<String> home, Set<Expression> keys) {
    if (Summary.sources(expression).equals(home)) {
      keys.add(expression);
    } else {
      Expression _ =
          expression.withChildren(
              child -> {
                collect(child, home, keys);
                return child;
              });
    }
  }

  /// A foreign key has about as many values as its target has rows.
  private static double groups(Plan.Side side, Set<Expression> keys) {
    Set<Expression> others = new HashSet<>(keys);
    double groups = 1;
    for (Plan.Join join : side.joins()) {
      if (others.removeAll(join.from())) {
        groups *= join.target().table().rowCount();
      }
    }
    return groups * Math.pow(ASSUMED_VALUES, others.size());
  }
}
