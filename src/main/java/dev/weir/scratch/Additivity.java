package dev.weir.scratch;

import dev.weir.engine.Guard;
import dev.weir.table.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/// Follows the columns that must not be summed through a query, by name and through aliases. It is
/// a hint for a warning, so it leans to saying too much.
final class Additivity {
  private static final Set<String> ADDING =
      Set.of("sum", "fsum", "sumkahan", "kahan_sum", "avg", "mean", "favg");

  /// Folded names, each with the name of the column that it comes from.
  private final Map<String, String> sources = new HashMap<>();

  private final Set<String> added = new TreeSet<>();

  Additivity(Query query, Set<String> notAdditive) {
    notAdditive.forEach(column -> sources.put(Guard.fold(column), column));
    int known = 0;
    while (sources.size() > known) {
      known = sources.size();
      Set<String> _ = visit(query.tree());
    }
  }

  List<String> warnings() {
    return added.stream()
        .map(
            column ->
                "'%s' is not additive, so its sum or average over rows is not that metric for the larger group. Ask query_semantic_model at that level instead."
                    .formatted(column))
        .toList();
  }

  /// Which of the query's own columns must not be summed in their turn.
  Set<String> among(List<Column> columns) {
    return columns.stream()
        .map(Column::name)
        .filter(name -> sources.containsKey(Guard.fold(name)))
        .collect(Collectors.toSet());
  }

  /// Returns the columns that are not additive and that the node reads.
  private Set<String> visit(JsonNode node) {
    Set<String> read = new TreeSet<>();
    List<String> path = Guard.texts(node.path("column_names"));
    if (!path.isEmpty()) {
      Optional.ofNullable(sources.get(Guard.fold(path.getLast()))).ifPresent(read::add);
    }
    if (node.path("columns").asBoolean(false)) {
      read.addAll(sources.values());
    }
    node.forEachEntry(
        (key, child) -> {
          Set<String> below = visit(child);
          if (!Set.of("filter", "filter_expr", "partitions", "orders", "order_bys", "when_expr")
              .contains(key)) {
            read.addAll(below);
          }
        });
    if (node.isArray()) {
      node.forEach(child -> read.addAll(visit(child)));
    }
    String function = Guard.functionName(node);
    if (function.startsWith("count")) {
      read.clear();
    }
    if (ADDING.contains(function)) {
      added.addAll(read);
    }
    if (node.has("class") && node.has("alias") && !read.isEmpty()) {
      sources.putIfAbsent(Guard.fold(node.path("alias").asString()), read.iterator().next());
    }
    return read;
  }
}
