package dev.weir.semantic.draft;

import com.google.common.collect.Sets;
import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.duckdb.Profiling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Finds a table's keys.
///
/// Many combinations of columns are unique by accident. A real key is tight: its parts have few
/// more combinations of values than the table has rows. So the tightest is tried first, and a loose
/// one counts only if its names or its place at the table's start speak for it.
record KeyFinder(Integrity integrity, Profiling profiling, Notes notes) {
  /// Allows for the error in an estimate of distinct values.
  private static final double SLACK = 0.5;

  /// With this share of distinct values, the repeats of a key are slips rather than its design.
  private static final double NEARLY_UNIQUE = 0.9;

  private static final int MOST_CANDIDATE_PARTS = 8;
  private static final int MOST_PARTS = 4;
  private static final int MOST_TRIED_ON_HEAD = 48;
  private static final int MOST_TRIED_ON_ALL = 6;

  /// With this many repeats due by chance, having none is no accident.
  private static final int TELLING_REPEATS = 10;

  Keys find(Profile table) throws InterruptedException {
    List<Column> possible =
        table.columns().stream().filter(column -> couldIdentify(table, column)).toList();
    List<List<Column>> singles =
        possible.stream()
            .filter(
                column ->
                    column.values().distinct() >= SLACK * column.values().filled()
                        && column.values().filled() >= SLACK * table.rows())
            .filter(
                column ->
                    column.family() == Column.Family.TEXT
                        || column.isNamedAsKey()
                        || isFirst(table, column)
                        || table.isOwnName(column))
            .map(List::of)
            .toList();
    List<Column> unique = new ArrayList<>();
    for (List<Column> single : uniqueInHead(table, singles)) {
      if (integrity.duplicates(table.select(single)).isSound()) {
        unique.addAll(single);
      }
    }
    List<Column> whole = unique.stream().filter(table::isAlwaysFilled).toList();
    Predicate<Column> isOwnKey =
        column -> table.isOwnName(column) && (column.isNamedAsKey() || isFirst(table, column));
    Optional<Column> own = whole.stream().filter(isOwnKey).findFirst();
    if (own.isPresent()) {
      return new Keys(table, List.of(own.get()), unique, Optional.empty());
    }
    Optional<Column> meant =
        singles.stream()
            .map(List::getFirst)
            .filter(
                column ->
                    isOwnKey.test(column) || (isFirst(table, column) && !column.kind().hasDay()))
            .findFirst();
    if (meant.isPresent() && !unique.contains(meant.get()) && isSpoilt(table, meant.get())) {
      return new Keys(table, List.of(), unique, meant);
    }
    if (meant.isPresent() && unique.contains(meant.get()) && !whole.contains(meant.get())) {
      notes.add(
          "%s looks like the key, but is empty in %,d rows.",
          table.label(List.of(meant.get())), table.rows() - meant.get().values().filled());
      return new Keys(table, List.of(), unique, Optional.empty());
    }
    List<Column> primary = whole.stream().filter(column -> isFirst(table, column)).toList();
    if (primary.isEmpty()) {
      primary =
          composite(table, possible.stream().filter(column -> !unique.contains(column)).toList());
    }
    if (primary.isEmpty()) {
      primary = whole.stream().filter(Column::isNamedAsKey).limit(1).toList();
    }
    return new Keys(table, primary, unique, Optional.empty());
  }

  private static boolean couldIdentify(Profile table, Column column) {
    return column.family() != Column.Family.NONE
        && column.values().filled() > 0
        && !(column.words().hasAny(Vocabulary.PROSE) && !column.isNamedAsKey())
        && (!Role.of(table, column).isMeasure() || column.words().last().equals("age"));
  }

  private static boolean isFirst(Profile table, Column column) {
    return table.columns().getFirst().equals(column);
  }

  private boolean isSpoilt(Profile table, Column column) throws InterruptedException {
    Integrity.Tally tally = integrity.duplicates(table.select(List.of(column)));
    boolean isSpoilt =
        tally.values() >= NEARLY_UNIQUE * tally.rows()
            || (table.isOwnName(column)
                && tally.rows() - tally.values() == 1
                && tally.values() > 3);
    if (isSpoilt) {
      notes.add(
          "%s looks like the key, but %,d rows share a value with another, such as %s. Nothing can"
              + " be joined onto it until the duplicates are gone.",
          table.label(List.of(column)), tally.faultyRows(), tally.examples().getFirst());
    }
    return isSpoilt;
  }

  private List<Column> composite(Profile table, List<Column> possible) throws InterruptedException {
    Set<Column> parts =
        possible.stream()
            .filter(column -> table.isAlwaysFilled(column) && column.values().distinct() > 1)
            .filter(
                column ->
                    Role.of(table, column) != Role.UNCLEAR
                        || column.values().distinct() <= SLACK * table.rows())
            .sorted(
                Comparator.comparing(
                    column ->
                        !column.isNamedAsKey() && table.columns().indexOf(column) >= MOST_PARTS))
            .limit(MOST_CANDIDATE_PARTS)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    List<List<Column>> candidates =
        IntStream.rangeClosed(2, Math.min(MOST_PARTS, parts.size()))
            .boxed()
            .flatMap(size -> Sets.combinations(parts, size).stream())
            .map(key -> table.columns().stream().filter(key::contains).toList())
            .filter(key -> combinations(key) >= SLACK * table.rows() && isPlausible(table, key))
            .sorted(
                Comparator.comparing((List<Column> key) -> !isNatural(table, key))
                    .thenComparingDouble(KeyFinder::combinations))
            .limit(MOST_TRIED_ON_HEAD)
            .toList();
    for (List<Column> key :
        uniqueInHead(table, candidates).stream().limit(MOST_TRIED_ON_ALL).toList()) {
      if (integrity.duplicates(table.select(key)).isSound()) {
        return table.columns().stream()
            .filter(column -> key.contains(column) || isPartWithOneValue(table, column))
            .toList();
      }
    }
    return List.of();
  }

  /// With one year or one warehouse so far, it tells no rows apart. But a join without it would
  /// match the rows of a second to those of the first.
  private static boolean isPartWithOneValue(Profile table, Column column) {
    return (column.isNamedAsKey()
            || column.kind().hasDay()
            || Role.of(table, column) == Role.PERIOD)
        && table.isAlwaysFilled(column)
        && column.values().distinct() == 1
        && table.columns().indexOf(column) < MOST_PARTS - 1;
  }

  private static boolean isPlausible(Profile table, List<Column> key) {
    double repeatsByChance = (double) table.rows() * table.rows() / (2 * combinations(key));
    return repeatsByChance >= TELLING_REPEATS
        || (isNatural(table, key) && (key.size() == 2 || repeatsByChance >= 1));
  }

  /// Keys are mostly a table's first columns, or else named as keys.
  private static boolean isNatural(Profile table, List<Column> key) {
    return table.columns().subList(0, key.size()).equals(key)
        || key.stream().allMatch(Column::isNamedAsKey);
  }

  private static double combinations(List<Column> key) {
    return key.stream()
        .mapToDouble(column -> column.values().distinct())
        .reduce(1, (product, count) -> product * count);
  }

  private List<List<Column>> uniqueInHead(Profile table, List<List<Column>> keys)
      throws InterruptedException {
    List<Boolean> isUnique =
        profiling.uniqueInHead(
            table.source(), keys.stream().map(key -> table.select(key).parts()).toList());
    return IntStream.range(0, keys.size()).filter(isUnique::get).mapToObj(keys::get).toList();
  }
}
