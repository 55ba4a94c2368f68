package dev.weir.datasets.polars;

import dev.weir.engine.Guard;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Translates a select list: expands each `*`, and names the columns as Polars does.
final class SelectList {
  /// `table` is that of a column from a `*`.
  private record Item(Term term, boolean hasAlias, String table) {}

  private final Expressions expressions;
  private final Source source;
  private final List<Item> items = new ArrayList<>();
  private final List<Term> plainTerms = new ArrayList<>();

  SelectList(Expressions expressions, Source source, JsonNode nodes) {
    this.expressions = expressions;
    this.source = source;
    for (JsonNode node : nodes) {
      int first = items.size();
      int aggregatesBefore = expressions.aggregateCount();
      if (node.path("class").asString("").equals("STAR")) {
        expand(node);
      } else {
        Term term = expressions.translate(node);
        items.add(
            new Item(term.named(node.path("alias").asString(term.name())), node.has("alias"), ""));
      }
      if (expressions.aggregateCount() == aggregatesBefore) {
        items.subList(first, items.size()).forEach(item -> plainTerms.add(item.term()));
      }
    }
    if (items.isEmpty()) {
      throw Invalid.query("The query selects no column.");
    }
  }

  /// The terms without an aggregate, which GROUP BY ALL groups by.
  List<Term> plainTerms() {
    return plainTerms;
  }

  /// A name that is taken gets a suffix: `id:b` from the `*` of a join, or else `fare:1`.
  List<Term> terms() {
    Set<String> taken = new HashSet<>();
    for (Item item : items) {
      if (item.hasAlias() && !taken.add(item.term().name())) {
        throw Invalid.query("Two columns are named '%s'.", item.term().name());
      }
    }
    List<Term> terms = new ArrayList<>();
    Map<String, Integer> repeats = new HashMap<>();
    for (Item item : items) {
      String usual = item.term().name();
      String name =
          item.hasAlias() || item.table().isEmpty() || !taken.contains(usual)
              ? usual
              : usual + ":" + item.table();
      while (!item.hasAlias() && !taken.add(name)) {
        name = usual + ":" + repeats.merge(usual, 1, Integer::sum);
      }
      terms.add(item.term().named(name));
    }
    return terms;
  }

  private void expand(JsonNode star) {
    if (star.path("columns").asBoolean(false)
        || star.has("qualified_exclude_list")
        || star.has("expr")) {
      throw Invalid.unsupported("COLUMNS or this form of '*'")
          .next("Name the columns, or use * EXCLUDE (name).");
    }
    String table = star.path("relation_name").asString("");
    List<Source.Field> fields =
        source.fields().stream()
            .filter(
                field ->
                    table.isEmpty()
                        ? field.visibility() != Source.Visibility.NOWHERE
                        : field.table().equals(table))
            .toList();
    if (fields.isEmpty()) {
      throw Invalid.query("There is no table '%s' for '*' to read.", table);
    }
    List<String> excluded = Guard.texts(star.path("exclude_list"));
    Map<String, Term> replaced = new HashMap<>();
    star.path("replace_list")
        .forEach(
            entry ->
                replaced.put(
                    entry.path("key").asString(), expressions.translate(entry.path("value"))));
    Map<String, String> renamed = new HashMap<>();
    star.path("rename_list")
        .forEach(
            entry ->
                renamed.put(
                    entry.path("key").path("column").asString(), entry.path("value").asString()));
    Stream.of(excluded, replaced.keySet(), renamed.keySet())
        .flatMap(Collection::stream)
        .filter(name -> fields.stream().noneMatch(field -> field.term().name().equals(name)))
        .findFirst()
        .ifPresent(
            name -> {
              throw source.unknown(name);
            });
    for (Source.Field field : fields) {
      String name = field.term().name();
      if (!excluded.contains(name)) {
        Term term =
            replaced.containsKey(name) ? replaced.get(name) : expressions.read(field.term());
        items.add(new Item(term.named(renamed.getOrDefault(name, name)), false, field.table()));
      }
    }
    if (items.size() > Queries.MOST_COLUMNS) {
      throw Invalid.tooLarge();
    }
  }
}
