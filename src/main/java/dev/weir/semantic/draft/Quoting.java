package dev.weir.semantic.draft;

import dev.weir.engine.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Writes names into formulas, in quotes only where they need them.
record Quoting(Set<String> reservedWords) {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

  /// SQL reads these as the clock, unless a dataset's name comes first.
  private static final Pattern CLOCK = Pattern.compile("(?i)current_(date|time|timestamp)");

  String column(Profile table, Column column) {
    return CLOCK.matcher(column.name()).matches()
        ? path(List.of(table.dataset(), column.name()))
        : path(column.path());
  }

  String field(Profile table, String field) {
    return path(List.of(table.dataset(), field));
  }

  private String path(List<String> names) {
    return names.stream()
        .map(
            name ->
                PLAIN.matcher(name).matches()
                        && !reservedWords.contains(name.toLowerCase(Locale.ROOT))
                    ? name
                    : Sql.name(name).text())
        .collect(Collectors.joining("."));
  }
}
