package dev.weir.semantic.summary;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.plan.Plan;
import java.util.Comparator;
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

  /// A filter may leave a join few rows, and a large hash table then costs more than it saves.
  private static final int MOST_GROUPS_AFTER_A_JOIN = 1 << 16;

  private EarlyAggregation() {}

  /// The summary to make first, where that is both right and likely to pay. Where a fact has too
  /// many values of a foreign key for that, as an order's lines do, the summary takes in the joins
  /// onto the largest tables.
  public static Optional<Summary> of(Plan.Side side) {
    long rows = side.home().table().rowCount();
    if (side.snapshot().isPresent() || rows < FEWEST_ROWS) {
      return Optional.empty();
    }
    Set<String> taken = new HashSet<>(Set.of(side.home().name()));
    double mostGroups = (double) rows / FEWEST_ROWS_PER_GROUP;
    while (taken.size() <= side.joins().size()) {
      Summary summary = summary(side, taken);
      List<Plan.Join> later = joinsAfter(summary, side);
      if (groups(later, summary) <= mostGroups) {
        return Optional.of(summary)
            .filter(_ -> !summary.keys().isEmpty() && summary.serves(side, names(later)));
      }
      Plan.Join largest =
          later.stream()
              .filter(join -> join.from().stream().allMatch(readingOnly(taken)))
              .max(Comparator.comparingLong(join -> join.target().table().rowCount()))
              .orElseThrow();
      taken.add(largest.target().name());
      mostGroups = Math.min(mostGroups, MOST_GROUPS_AFTER_A_JOIN);
    }
    return Optional.empty();
  }

  /// The side's joins that its summary leaves to be made.
  public static List<Plan.Join> joinsAfter(Summary summary, Plan.Side side) {
    return side.joins().stream().filter(join -> !summary.joins().contains(join)).toList();
  }

  /// Of the rows of the sources in `taken`, joined.
  private static Summary summary(Plan.Side side, Set<String> taken) {
    Summary bare =
        new Summary(
            side.home(),
            side.joins().stream().filter(join -> taken.contains(join.target().name())).toList(),
            List.of(),
            side.measures().values().stream()
                .filter(Summary::isDivisible)
                .filter(readingOnly(taken))
                .distinct()
                .toList(),
            side.conditions().stream().filter(readingOnly(taken)).toList());
    SequencedSet<Expression> keys = new LinkedHashSet<>();
    bare.needs(side, names(joinsAfter(bare, side))).forEach(need -> collect(need, taken, keys));
    return bare.keyedBy(keys.stream().<Key>map(Key.Exact::new).toList());
  }

  private static Predicate<Expression> readingOnly(Set<String> sources) {
    return expression -> sources.containsAll(Summary.sources(expression));
  }

  private static Set<String> names(List<Plan.Join> joins) {
    return joins.stream().map(join -> join.target().name()).collect(Collectors.toSet());
  }

  /// Adds the largest pieces of an expression that read the sources in `taken` alone.
  private static void collect(Expression expression, Set<String> taken, Set<Expression> keys) {
    Set<String> read = Summary.sources(expression);
    if (!read.isEmpty() && taken.containsAll(read)) {
      keys.add(expression);
    } else {
      Expression _ =
          expression.withChildren(
              child -> {
                collect(child, taken, keys);
                return child;
              });
    }
  }

  /// A foreign key has about as many values as its target has rows.
  private static double groups(List<Plan.Join> later, Summary summary) {
    Set<Expression> others = new HashSet<>(summary.keys().stream().map(Key::stored).toList());
    double groups = 1;
    for (Plan.Join join : later) {
      if (others.removeAll(join.from())) {
        groups *= join.target().table().rowCount();
      }
    }
    return groups * Math.pow(ASSUMED_VALUES, others.size());
  }
}
