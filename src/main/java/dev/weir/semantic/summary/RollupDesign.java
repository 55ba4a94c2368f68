package dev.weir.semantic.summary;

import static java.util.Objects.requireNonNull;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.plan.Plan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// Chooses the roll-ups that would answer a question that was asked, and the likely next ones: the
/// same facts by another dimension, or with another filter.
///
/// Each starts from the keys that the question needs, and takes further dimensions, those with few
/// values first, while it stays small. Dimensions that no roll-up has yet go first in the next.
public final class RollupDesign {
  private static final int MOST_ROLLUPS = 4;
  private static final int MOST_KEYS = 32;
  private static final int MOST_PARTS = 24;

  /// Tells about how many groups some of the [#candidates] make together.
  @FunctionalInterface
  public interface Estimator {
    long groups(List<Key> keys) throws InterruptedException;
  }

  private final Plan.Side asked;
  private final Summary bare;
  private final List<Key> ofModel = new ArrayList<>();
  private final List<Key> needed;
  private final List<Key> filtering;

  /// `asked` and `around` are [Canonical]. The latter has the dimensions and measures within reach
  /// of the same home, and `kinds` are its dimensions' types. Nothing is taken from the sources
  /// that are `unsafe` to join.
  public RollupDesign(
      Plan.Side asked, Plan.Side around, List<ValueType.Kind> kinds, Set<String> unsafe) {
    this.asked = asked;
    Predicate<Expression> isSafe =
        expression -> Collections.disjoint(Summary.sources(expression), unsafe);
    for (int index = 0; index < kinds.size(); index++) {
      Expression dimension = around.groups().get(index);
      List<Key> periods = Key.Period.of(dimension, kinds.get(index));
      if (isSafe.test(dimension)) {
        ofModel.addAll(periods.isEmpty() ? List.of(new Key.Exact(dimension)) : periods);
      }
    }
    Map<String, Plan.Join> joins = new LinkedHashMap<>();
    Stream.concat(asked.joins().stream(), around.joins().stream())
        .forEach(join -> joins.putIfAbsent(join.target().name(), join));
    List<Aggregate> parts =
        Stream.of(
                asked.measures().values(), List.of(Aggregate.ROW_COUNT), around.measures().values())
            .flatMap(Collection::stream)
            .filter(Summary::isDivisible)
            .filter(isSafe)
            .distinct()
            .limit(Math.max(MOST_PARTS, asked.measures().size()))
            .toList();
    bare = new Summary(asked.home(), List.copyOf(joins.values()), List.of(), parts, List.of());
    needed = keysFor(under(asked.conditions()).needs(asked, Set.of()));
    filtering = keysFor(asked.conditions().stream());
  }

  /// Whether any summary could answer the side.
  public static boolean isPossible(Plan.Side side) {
    return side.measures().values().stream()
        .allMatch(measure -> Summary.isDivisible(measure) || Summary.ignoresRepeats(measure));
  }

  /// With every key that is worth a look, and no parts.
  public Summary candidates() {
    List<Key> keys =
        Stream.of(needed, filtering, ofModel).flatMap(List::stream).distinct().toList();
    return new Summary(bare.home(), bare.joins(), keys, List.of(), List.of());
  }

  /// Each has about `mostGroups` rows or fewer. The first answers the question, if any does.
  public List<Summary> choose(Estimator estimator, long mostGroups) throws InterruptedException {
    List<Key> start = Stream.concat(needed.stream(), filtering.stream()).distinct().toList();
    Summary base = bare;
    if (estimator.groups(start) > mostGroups) {
      // The filters are too fine to keep apart, but agents often keep them as they are.
      start = needed;
      base = under(asked.snapshot().map(Plan.Snapshot::range).orElse(asked.conditions()));
    }
    if (estimator.groups(start) > mostGroups || !base.keyedBy(start).serves(asked, Set.of())) {
      return List.of();
    }
    Map<Key, Long> values = new HashMap<>();
    for (Key key : ofModel) {
      values.put(key, estimator.groups(List.of(key)));
    }
    List<Key> all =
        ofModel.stream()
            .distinct()
            .filter(key -> requireNonNull(values.get(key)) <= mostGroups)
            .sorted(Comparator.comparing(values::get))
            .toList();
    List<Key> lacking = new ArrayList<>(all);
    List<Summary> chosen = new ArrayList<>();
    while (chosen.size() < MOST_ROLLUPS) {
      List<Key> keys = grown(start, lacking, estimator, mostGroups);
      if (!lacking.removeAll(keys) && !chosen.isEmpty()) {
        if (start.equals(filtering) || !base.conditions().isEmpty()) {
          break;
        }
        // What does not fit beside the question's dimensions may fit in their place.
        start = filtering;
      } else {
        chosen.add(base.keyedBy(grown(keys, all, estimator, mostGroups)));
      }
    }
    return chosen;
  }

  private static List<Key> grown(
      List<Key> start, List<Key> wanted, Estimator estimator, long mostGroups)
      throws InterruptedException {
    List<Key> keys = new ArrayList<>(start);
    for (Key key : wanted) {
      if (keys.size() < MOST_KEYS && !keys.contains(key)) {
        keys.add(key);
        if (estimator.groups(keys) > mostGroups) {
          keys.removeLast();
        }
      }
    }
    return keys;
  }

  private Summary under(List<Expression> conditions) {
    return new Summary(bare.home(), bare.joins(), List.of(), bare.parts(), conditions);
  }

  /// For each, a dimension from which it follows, so that other grains and values are served too.
  /// Failing that, the expression itself.
  private List<Key> keysFor(Stream<Expression> needs) {
    return needs
        .filter(need -> !bare.covers(need))
        .map(
            need ->
                ofModel.stream()
                    .filter(key -> bare.keyedBy(List.of(key)).covers(need))
                    .findFirst()
                    .orElseGet(() -> new Key.Exact(need)))
        .distinct()
        .toList();
  }
}
