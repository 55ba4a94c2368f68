package dev.weir.semantic.draft;

import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.duckdb.Profiling;
import dev.weir.semantic.expression.ValueType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/// Proposes relationships from values alone, where those could not match by chance. Airport codes
/// could not, nor could scattered or high numbers. But any small whole numbers lie within any `id`
/// that counts from 1.
record ValueMatcher(Profiling profiling) {
  private static final double WORTH_A_FULL_TEST = 0.7;
  private static final int FEWEST_TEXTS = 3;
  private static final int FEWEST_NUMBERS = 10;
  private static final int FEWEST_DIGITS = 5;

  /// Above years and most counts.
  private static final int HIGH = 2100;

  /// A key with no more than this share of the numbers in its range is scattered.
  private static final double SCATTERED = 0.1;

  /// The share of a key's range that a reference must span, if the key has no gaps to tell by.
  private static final double SPANNING = 0.8;

  /// For each reference, the targets that hold most of its first values.
  Map<End, List<End>> match(List<End> allReferences, List<End> allTargets)
      throws InterruptedException {
    List<End> possible =
        allReferences.stream().filter(end -> !end.hasOwnName() && isTelling(end)).toList();
    List<End> targets =
        allTargets.stream()
            .filter(end -> isTelling(end) && isWhatRowsGoBy(end))
            .filter(
                target -> possible.stream().anyMatch(reference -> couldMatch(reference, target)))
            .toList();
    List<End> references =
        possible.stream()
            .filter(reference -> targets.stream().anyMatch(target -> couldMatch(reference, target)))
            .toList();
    Map<End, List<End>> matches = new HashMap<>();
    for (Profiling.Overlap overlap :
        profiling.overlaps(byTable(references), byTable(targets), WORTH_A_FULL_TEST)) {
      End reference = references.get(overlap.reference());
      End target = targets.get(overlap.key());
      if (couldMatch(reference, target)) {
        matches.computeIfAbsent(reference, _ -> new ArrayList<>()).add(target);
      }
    }
    return matches;
  }

  /// Whether a column's values would not be found in an unrelated one by chance.
  static boolean isTelling(End end) {
    Column column = end.column();
    Profiling.Statistics values = column.values();
    return switch (column.family()) {
      case UUID -> true;
      case TEXT ->
          values.distinct() >= FEWEST_TEXTS
              && values.greatest() > 1
              && (!values.isAllDigits() || values.least() >= FEWEST_DIGITS);
      case WHOLE ->
          (column.kind() == Kind.INT || column.kind() == Kind.LONG)
              && values.distinct() >= FEWEST_NUMBERS
              && (values.least() > HIGH || isScattered(column))
              && Role.of(end.table(), column) != Role.PERIOD;
      case DATE, INSTANT, NONE -> false;
    };
  }

  private static boolean couldMatch(End reference, End target) {
    Column column = reference.column();
    Column key = target.column();
    // Two lists of the same names are copies, and neither refers to the other.
    boolean isCopy =
        (reference.isUnique() || reference.table().equals(target.table())) && !target.isPrimary();
    if (reference.equals(target) || isCopy || column.family() != key.family()) {
      return false;
    }
    return column.isWhole()
        ? isScattered(key)
            || (column.span() >= SPANNING * key.span()
                && column.isWithin(key.values().least(), key.values().greatest()))
        : column.values().greatest() >= key.values().least()
            && column.values().least() <= key.values().greatest();
  }

  /// Whether it is what the table's rows are called by, and not something that they merely have.
  private static boolean isWhatRowsGoBy(End end) {
    Column column = end.column();
    return end.isPrimary()
        || end.hasOwnName()
        || column.isNamedAsKey()
        || column.words().last().matches("name|email|username|login|slug|symbol")
        || column.values().least() == column.values().greatest();
  }

  private static boolean isScattered(Column column) {
    return column.values().distinct() <= SCATTERED * column.span();
  }

  /// The columns of each table, in the order of `ends`, which has those of one table together.
  private static List<Integrity.Columns> byTable(List<End> ends) {
    return ends.stream()
        .collect(
            Collectors.groupingBy(
                End::table,
                LinkedHashMap::new,
                Collectors.mapping(End::column, Collectors.toList())))
        .entrySet()
        .stream()
        .map(table -> table.getKey().select(table.getValue()))
        .toList();
  }
}
