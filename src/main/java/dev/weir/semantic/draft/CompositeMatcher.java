package dev.weir.semantic.draft;

import java.util.List;
import java.util.Optional;

/// Proposes references to a key of several columns, by their names.
final class CompositeMatcher {
  private static final int MOST_ROLES = 4;

  private CompositeMatcher() {}

  /// One for each role in which `from` has all the parts of `key`: `chain` and `store_no`, or
  /// `origin_chain` and `origin_store_no`. A part without the role is shared by all.
  static List<List<Column>> references(Profile from, List<Column> key) {
    return key.stream()
        .flatMap(part -> from.columns().stream().flatMap(column -> roleOf(column, part).stream()))
        .distinct()
        .map(
            role ->
                key.stream()
                    .flatMap(
                        part -> partIn(from, part, role).or(() -> partIn(from, part, "")).stream())
                    .distinct()
                    .toList())
        .filter(columns -> columns.size() == key.size())
        .distinct()
        .limit(MOST_ROLES)
        .toList();
  }

  private static Optional<Column> partIn(Profile table, Column part, String role) {
    return table.columns().stream()
        .filter(column -> roleOf(column, part).equals(Optional.of(role)))
        .findFirst();
  }

  /// The words that a column has before those of a key's part, if it ends in them.
  private static Optional<String> roleOf(Column column, Column part) {
    List<String> words = column.words().all();
    return column.family() == part.family()
            && column.values().filled() > 0
            && Likeness.endsWith(column.words(), part.words())
        ? Optional.of(String.join("_", words.subList(0, words.size() - part.words().all().size())))
        : Optional.empty();
  }
}
