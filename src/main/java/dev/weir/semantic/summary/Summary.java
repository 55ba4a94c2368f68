package dev.weir.semantic.summary;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The rows of a table that meet `conditions`, grouped by `keys`, with `parts` aggregated in each
/// group. Each join is onto a unique key, so none adds or drops a row.
///
/// A side gets the same answer from a summary as from the table when
///
/// - it has all the summary's conditions,
/// - whatever else it looks at in a row follows from the keys, and
/// - each measure is put together from a part, or is of keys and takes no notice of repeats.
///
/// Sums of floating-point numbers are then added in another order, as they are whenever threads
/// share a scan.
public record Summary(
    Plan.Source home,
    List<Plan.Join> joins,
    List<Key> keys,
    List<Aggregate> parts,
    List<Expression> conditions) {
  /// What a query calls it. No dataset can have this name.
  public static final String NAME = "the summary";

  private static final Set<Scalar> TELLING_APART =
      Set.of(Scalar.APPEND, Scalar.CONCAT, Scalar.ATAN2, Scalar.POWER);

  /// Whether the aggregate of a whole can be put together from those of its parts.
  static boolean isDivisible(Aggregate aggregate) {
    return !aggregate.isDistinct()
        && aggregate.order().isEmpty()
        && switch (aggregate.function()) {
          case SUM, COUNT, COUNT_IF, MIN, MAX, BOOL_AND, BOOL_OR, AVG -> true;
          case STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP -> true;
          default -> false;
        };
  }

  static boolean ignoresRepeats(Aggregate aggregate) {
    return aggregate.order().isEmpty()
        && switch (aggregate.function()) {
          case MIN, MAX, BOOL_AND, BOOL_OR, APPROX_COUNT_DISTINCT -> true;
          default -> aggregate.isDistinct();
        };
  }

  /// Whether the side, joining only the sources in `stillJoined`, can be answered from this.
  public boolean serves(Plan.Side side, Set<String> stillJoined) {
    return side.home().equals(home)
        && side.conditions().containsAll(conditions)
        && side.snapshot().stream().allMatch(snapshot -> snapshot.range().containsAll(conditions))
        && side.measures().values().stream()
            .allMatch(measure -> parts.contains(measure) || ignoresRepeats(measure))
        && needs(side, stillJoined).allMatch(need -> isComplete(express(need), stillJoined));
  }

  /// What the side looks at in a row, but for what this has dealt with.
  Stream<Expression> needs(Plan.Side side, Set<String> stillJoined) {
    return Stream.of(
            side.joins().stream()
                .filter(join -> stillJoined.contains(join.target().name()))
                .flatMap(join -> join.from().stream()),
            side.groups().stream(),
            side.snapshot().stream().map(Plan.Snapshot::time),
            side.measures().values().stream()
                .filter(measure -> !parts.contains(measure))
                .flatMap(
                    measure ->
                        Stream.concat(measure.arguments().stream(), measure.filter().stream())),
            side.conditions().stream().filter(condition -> !conditions.contains(condition)))
        .flatMap(each -> each);
  }

  /// The expression with the summary's columns wherever they can stand.
  public Expression express(Expression expression) {
    if (sources(expression).isEmpty()) {
      // A constant may have to be one, as the unit of a date's sum does.
      return expression;
    }
    for (int index = 0; index < keys.size(); index++) {
      Optional<Expression> found = keys.get(index).express(expression, column("d", index));
      if (found.isPresent()) {
        return found.get();
      }
    }
    return tellsEqualsApart(expression) ? expression : expression.withChildren(this::express);
  }

  /// One group holds the rows of both -0.0 and 0.0, under either.
  private static boolean tellsEqualsApart(Expression expression) {
    return switch (expression) {
      case Expression.Cast cast -> cast.type().kind() == ValueType.Kind.TEXT;
      case Expression.Apply apply -> TELLING_APART.contains(apply.function());
      default -> false;
    };
  }

  /// Whether the expression follows from the keys.
  boolean covers(Expression expression) {
    return isComplete(express(expression), Set.of());
  }

  /// The column that holds a measure's parts, if one does.
  public Optional<Expression> partOf(Aggregate measure) {
    return Optional.of(parts.indexOf(measure))
        .filter(index -> index >= 0)
        .map(index -> column("m", index));
  }

  Summary keyedBy(List<Key> otherKeys) {
    return new Summary(home, joins, List.copyOf(otherKeys), parts, conditions);
  }

  /// The side that computes it, with the joins that it needs and no others.
  public Plan.Side asSide() {
    SortedMap<Integer, Aggregate> measures = new TreeMap<>();
    parts.forEach(part -> measures.put(measures.size(), part));
    List<Expression> groups = keys.stream().map(Key::stored).toList();
    Set<String> read = new HashSet<>();
    Stream.of(groups, parts, conditions)
        .flatMap(List::stream)
        .forEach(each -> read.addAll(sources(each)));
    List<Plan.Join> needed = new ArrayList<>();
    for (Plan.Join join : joins.reversed()) {
      if (read.contains(join.target().name())) {
        needed.addFirst(join);
        join.from().forEach(key -> read.addAll(sources(key)));
      }
    }
    return new Plan.Side(home, needed, groups, conditions, measures, Optional.empty());
  }

  public static Set<String> sources(Expression expression) {
    return expression.find(Stored.class).stream().map(Stored::source).collect(Collectors.toSet());
  }

  private static boolean isComplete(Expression expressed, Set<String> stillJoined) {
    return expressed.find(Stored.class).stream()
        .allMatch(column -> column.source().equals(NAME) || stillJoined.contains(column.source()));
  }

  private static Expression column(String prefix, int index) {
    return new Stored(NAME, prefix + index, List.of());
  }
}
