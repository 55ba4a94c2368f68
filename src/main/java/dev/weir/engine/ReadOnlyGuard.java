package dev.weir.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// The lists for a whole query in DuckDB's own dialect: every clause that only reads, and every
/// function that touches neither settings nor files.
public final class ReadOnlyGuard {
  private static final Set<String> CLAUSES =
      Set.of(
          "SELECT_NODE",
          "SET_OPERATION_NODE",
          "RECURSIVE_CTE_NODE",
          "BASE_TABLE",
          "SUBQUERY",
          "JOIN",
          "TABLE_FUNCTION",
          "EXPRESSION_LIST",
          "PIVOT",
          "SHOW_REF",
          "EMPTY",
          "ORDER_MODIFIER",
          "LIMIT_MODIFIER",
          "DISTINCT_MODIFIER",
          "ORDER_DEFAULT",
          "ASCENDING",
          "DESCENDING");
  private static final Set<String> EXPRESSIONS =
      Set.of(
          "BETWEEN",
          "CASE",
          "CAST",
          "COLLATE",
          "COLUMN_REF",
          "COMPARISON",
          "CONJUNCTION",
          "CONSTANT",
          "FUNCTION",
          "LAMBDA",
          "OPERATOR",
          "POSITIONAL_REFERENCE",
          "STAR",
          "SUBQUERY",
          "TYPE",
          "WINDOW");

  private ReadOnlyGuard() {}

  public static Guard with(Set<String> moreFunctions, Set<String> tableFunctions) {
    Set<String> functions = new HashSet<>(moreFunctions);
    try (InputStream list =
        requireNonNull(ReadOnlyGuard.class.getResourceAsStream("functions.txt"))) {
      new String(list.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .forEach(line -> functions.addAll(List.of(line.split(" ", -1))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Guard(CLAUSES, EXPRESSIONS, functions, tableFunctions);
  }
}
