package dev.weir.semantic.ossie;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// An expression in each dialect that its author gave. A bare string has the dialect "".
public record Formula(List<Variant> variants) {
  public record Variant(String dialect, String expression) {}

  /// The text that Weir runs. The choice never depends on the order of the variants.
  public String text() {
    return first("DUCKDB", "ANSI_SQL", "OSSIE_SQL_2026", "").orElse("");
  }

  /// Whether that text is in Ossie's own dialect.
  public boolean isInOssieSql() {
    return first("DUCKDB", "ANSI_SQL").isEmpty() && first("OSSIE_SQL_2026").isPresent();
  }

  /// A model must also make sense to tools without DuckDB.
  boolean isPortable() {
    return first("ANSI_SQL", "OSSIE_SQL_2026", "").isPresent();
  }

  private Optional<String> first(String... dialects) {
    return Stream.of(dialects)
        .flatMap(
            dialect ->
                variants.stream().filter(variant -> variant.dialect().equalsIgnoreCase(dialect)))
        .map(variant -> variant.expression().strip())
        .filter(text -> !text.isEmpty())
        .findFirst();
  }
}
