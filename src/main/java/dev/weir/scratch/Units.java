package dev.weir.scratch;

import dev.weir.engine.Guard;
import dev.weir.table.Column;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/// Follows units through a query, by name. A wrong unit is worse than none, so a column has one
/// only if everything of its name is that same measure, as it stands or under a function that keeps
/// its unit.
final class Units {
  private static final Set<String> KEEPING =
      Set.of("sum", "min", "max", "avg", "mean", "median", "round", "abs", "any_value");

  /// The parts of a query that name a column otherwise than by an alias.
  private static final Set<String> RENAMING =
      Set.of(
          "setop_type",
          "column_name_alias",
          "aliases",
          "replace_list",
          "rename_list",
          "pivots",
          "columns",
          "function",
          "values");

  /// By folded name: the unit of each stored column, and the column that each alias stands for.
  /// Empty is none.
  private final Map<String, Set<String>> stored = new HashMap<>();

  private final Map<String, Set<String>> aliased = new HashMap<>();
  private boolean isLost;

  private Units(Inputs inputs) {
    for (Entry entry : inputs.entries()) {
      if (!(entry.content() instanceof Content.View)) {
        entry
            .content()
            .columns()
            .forEach(
                column ->
                    add(
                        stored,
                        column.name(),
                        entry.origin().units().getOrDefault(column.name(), "")));
      }
    }
    inputs.queries().forEach(query -> visit(query.tree()));
  }

  /// The units of those of a query's `columns` that have one.
  static Map<String, String> of(Inputs inputs, List<Column> columns) {
    if (inputs.entries().stream().allMatch(entry -> entry.origin().units().isEmpty())) {
      return Map.of();
    }
    Units units = new Units(inputs);
    Map<String, String> found = new HashMap<>();
    columns.forEach(
        column -> units.unitOf(column.name()).ifPresent(unit -> found.put(column.name(), unit)));
    return found;
  }

  private Optional<String> unitOf(String column) {
    Set<String> units = new HashSet<>();
    Set<String> seen = new HashSet<>();
    Deque<String> names = new ArrayDeque<>(List.of(Guard.fold(column)));
    while (!names.isEmpty()) {
      String name = names.pop();
      if (seen.add(name)) {
        units.addAll(stored.getOrDefault(name, aliased.containsKey(name) ? Set.of() : Set.of("")));
        names.addAll(aliased.getOrDefault(name, Set.of()));
      }
    }
    return units.stream()
        .filter(unit -> !isLost && units.size() == 1 && !unit.isEmpty())
        .findFirst();
  }

  private void visit(JsonNode node) {
    isLost |=
        RENAMING.stream()
            .map(node::path)
            .anyMatch(part -> !part.isEmpty() || part.isString() || part.asBoolean(false));
    String alias = node.path("alias").asString("");
    if (node.has("class") && !alias.isEmpty()) {
      add(aliased, alias, source(node));
    }
    node.forEach(this::visit);
  }

  /// The folded name of the column whose unit an expression has, or nothing.
  private static String source(JsonNode expression) {
    if (KEEPING.contains(Guard.functionName(expression))) {
      return source(expression.at("/arguments/0/expression"));
    }
    List<String> path = Guard.texts(expression.path("column_names"));
    return path.isEmpty() ? "" : Guard.fold(path.getLast());
  }

  private static void add(Map<String, Set<String>> byName, String name, String value) {
    byName.computeIfAbsent(Guard.fold(name), _ -> new HashSet<>()).add(value);
  }
}
