package dev.weir.scratch;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.engine.Guard;
import dev.weir.table.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Follows the columns that must not be summed through a query, by name or place. It is a hint for
/// a warning, so it leans to saying too much.
final class Additivity {
  private static final Set<String> ADDING =
      Set.of("sum", "fsum", "sumkahan", "kahan_sum", "avg", "mean", "favg", "list_sum", "list_avg");

  /// The parts of an expression that choose its rows or branch, and give it no value.
  private static final Set<String> CHOOSING =
      Set.of("filter", "filter_expr", "partitions", "orders", "order_bys", "when_expr");

  private static final Set<String> STAR_CHANGES =
      Set.of("relation_name", "exclude_list", "qualified_exclude_list", "replace_list");

  /// What DuckDB adds to a repeated name.
  private static final Pattern COPY = Pattern.compile("[_:]\\d+$");

  /// Folded names, each with the name of the column that it comes from.
  private final Map<String, String> sources = new HashMap<>();

  /// The folded names whose origin is known, whichever it is.
  private final Set<String> known = new HashSet<>();

  private final Set<String> added = new TreeSet<>();

  /// What goes into columns that DuckDB names itself, as for `round(x)` or a pivot.
  private final SequencedSet<String> unnamed = new TreeSet<>();

  private final IdentityHashMap<JsonNode, Set<String>> reads = new IdentityHashMap<>();

  /// What goes into each column of a table or a `WITH` query, by its folded name.
  private final Map<String, List<Set<String>>> relations = new HashMap<>();

  Additivity(Inputs inputs) {
    inputs.notAdditive().forEach(column -> sources.put(Guard.fold(column), column));
    if (sources.isEmpty()) {
      return;
    }
    inputs
        .entries()
        .forEach(
            entry ->
                entry.content().columns().forEach(column -> known.add(Guard.fold(column.name()))));
    int followed = 0;
    while (sources.size() + unnamed.size() > followed) {
      followed = sources.size() + unnamed.size();
      added.clear();
      inputs
          .entries()
          .forEach(
              entry ->
                  relations.put(
                      Guard.fold(entry.name().spelling()),
                      entry.content().columns().stream()
                          .map(column -> sourcesOf(column.name()))
                          .toList()));
      inputs.queries().forEach(query -> visit(query.tree()));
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
        .filter(name -> sourceOf(name).isPresent())
        .collect(Collectors.toSet());
  }

  private Optional<String> sourceOf(String name) {
    String folded = Guard.fold(name);
    String original = known.contains(folded) ? folded : COPY.matcher(folded).replaceFirst("");
    return Optional.ofNullable(sources.get(original))
        .or(() -> known.contains(original) ? Optional.empty() : unnamed.stream().findFirst());
  }

  /// Returns the columns that are not additive and that give the node its value.
  @CanIgnoreReturnValue
  private SequencedSet<String> visit(JsonNode node) {
    SequencedSet<String> read = named(node);
    if (node.isArray()) {
      node.forEach(child -> read.addAll(visit(child)));
    }
    node.forEachEntry(
        (key, child) -> {
          Set<String> below = visit(child);
          read.addAll(CHOOSING.contains(key) ? Set.of() : below);
        });
    String function = Guard.functionName(node);
    if (function.startsWith("count")) {
      read.clear();
    }
    added.addAll(ADDING.contains(function) ? read : Set.of());
    reads.put(node, read);
    learnNames(node, read);
    learnPlaces(node);
    return read;
  }

  private SequencedSet<String> named(JsonNode node) {
    SequencedSet<String> read = new TreeSet<>();
    List<String> path = Guard.texts(node.path("column_names"));
    if (!path.isEmpty()) {
      sourceOf(path.getLast()).ifPresent(read::add);
    }
    if (node.path("columns").asBoolean(false)
        || node.path("class").asString("").equals("POSITIONAL_REFERENCE")) {
      String pattern = Guard.fold(node.at("/expr/literal/text").asString(""));
      sources.forEach(
          (name, source) ->
              read.addAll(
                  !pattern.matches("\\w+") || name.contains(pattern) ? Set.of(source) : Set.of()));
    }
    return read;
  }

  private void learnNames(JsonNode node, SequencedSet<String> read) {
    if (node.has("class") && node.has("alias")) {
      name(node.path("alias").asString(), read);
    }
    node.path("replace_list")
        .forEach(
            replaced -> name(replaced.path("key").asString(""), valueOf(replaced.path("value"))));
    node.path("rename_list")
        .forEach(
            renamed ->
                name(
                    renamed.path("value").asString(""),
                    sourceOf(renamed.at("/key/column").asString("")).stream().toList()));
    node.path("unpivot_names")
        .forEach(
            value ->
                name(
                    value.asString(""),
                    node.has("pivots") ? valueOf(node.path("pivots")) : List.of()));
    node.path("aggregates").forEach(aggregate -> unnamed.addAll(valueOf(aggregate)));
    node.path("select_list")
        .valueStream()
        .filter(item -> !item.has("alias") && !item.has("column_names"))
        .forEach(item -> unnamed.addAll(valueOf(item)));
  }

  /// Columns are also named by their place: in `t(a, b)`, and by the first query of a `UNION`.
  private void learnPlaces(JsonNode node) {
    if (node.has("column_name_alias")) {
      nameEach(Guard.texts(node.path("column_name_alias")), columnsOf(node));
    }
    JsonNode with = node.path("value");
    if (node.has("key") && (with.has("query") || with.has("query_node"))) {
      List<Set<String>> columns = columnsOf(with);
      relations.put(Guard.fold(node.path("key").asString("")), columns);
      nameEach(Guard.texts(with.path("aliases")), columns);
    }
    if (node.has("setop_type") && !node.path("setop_type").asString().endsWith("BY_NAME")) {
      List<String> names =
          node.findPath("select_list")
              .valueStream()
              .map(
                  item ->
                      item.path("alias")
                          .asString(Iterables.getLast(Guard.texts(item.path("column_names")), "")))
              .toList();
      nameEach(names, columnsOf(node));
    }
  }

  private void nameEach(List<String> names, List<Set<String>> columns) {
    for (int place = 0; place < names.size(); place++) {
      name(names.get(place), at(columns, place));
    }
  }

  /// What goes into each column of a visited query or table. The last stands for any further ones.
  private List<Set<String>> columnsOf(JsonNode node) {
    List<Set<String>> unknown = List.of(new TreeSet<>(sources.values()));
    if (node.has("table_name")) {
      return relations.getOrDefault(Guard.fold(node.path("table_name").asString()), unknown);
    }
    if (node.has("select_list")) {
      List<Set<String>> columns = new ArrayList<>();
      for (JsonNode item : node.path("select_list")) {
        if (item.path("class").asString("").equals("STAR")) {
          boolean isPlain =
              node.path("select_list").size() == 1
                  && STAR_CHANGES.stream().noneMatch(item::has)
                  && !item.path("columns").asBoolean(false);
          columns.addAll(isPlain ? columnsOf(node.path("from_table")) : unknown);
          break;
        }
        columns.add(valueOf(item));
      }
      return columns;
    }
    if (node.has("setop_type")) {
      List<List<Set<String>>> parts =
          Stream.concat(
                  node.path("children").valueStream(),
                  Stream.of(node.path("left"), node.path("right")))
              .filter(JsonNode::isObject)
              .map(this::columnsOf)
              .toList();
      return IntStream.range(0, parts.stream().mapToInt(List::size).max().orElse(0))
          .mapToObj(
              place ->
                  parts.stream()
                      .flatMap(part -> at(part, place).stream())
                      .collect(Collectors.toSet()))
          .toList();
    }
    if (node.has("values") || node.has("function")) {
      return List.of(valueOf(node));
    }
    return Stream.of("subquery", "query", "query_node", "node")
        .filter(node::has)
        .findFirst()
        .map(key -> columnsOf(node.path(key)))
        .orElse(unknown);
  }

  private static Set<String> at(List<Set<String>> columns, int place) {
    return columns.isEmpty() ? Set.of() : columns.get(Math.min(place, columns.size() - 1));
  }

  private Set<String> sourcesOf(String name) {
    return sourceOf(name).map(Set::of).orElse(Set.of());
  }

  private Set<String> valueOf(JsonNode visited) {
    return reads.getOrDefault(visited, Set.of());
  }

  private void name(String name, Collection<String> read) {
    known.add(Guard.fold(name));
    read.stream().findFirst().ifPresent(source -> sources.putIfAbsent(Guard.fold(name), source));
  }
}
