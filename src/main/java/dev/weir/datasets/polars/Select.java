package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Expressions.Aggregation;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/// Translates one SELECT, up to its DISTINCT, ORDER BY and LIMIT.
final class Select {
  private final Queries queries;
  private final JsonNode node;
  private final Source source;

  Select(Queries queries, JsonNode node) {
    this(queries, node, new Sources(queries).translate(node.path("from_table")));
  }

  Select(Queries queries, JsonNode node, Source source) {
    this.queries = queries;
    this.node = node;
    this.source = source;
    if (node.has("sample")) {
      throw Invalid.unsupported("sampling");
    }
  }

  /// The select list is read once to learn whether it aggregates, and if so again.
  Ordering translate(JsonNode selectList) {
    Expressions expressions = new Expressions(queries, source, List.of(), Aggregation.COLLAPSES);
    SelectList selected = new SelectList(expressions, source, selectList);
    List<Term> keys = groupKeys(selected);
    boolean hasAggregates = expressions.aggregateCount() > 0;
    boolean collapses =
        !keys.isEmpty()
            || node.has("having")
            || (hasAggregates
                && expressions.looseColumns().isEmpty()
                && expressions.windowCount() == 0);
    if (collapses && expressions.windowCount() > 0) {
      throw Invalid.unsupported(
              "a window beside GROUP BY, which Polars would confine to each group")
          .next("Group in a WITH clause, and put the window in the query over it.");
    }
    if (!keys.isEmpty() || !collapses) {
      expressions =
          new Expressions(
              queries, source, keys, collapses ? Aggregation.COLLAPSES : Aggregation.REPEATS);
      selected = new SelectList(expressions, source, selectList);
    }
    List<Term> outputs = selected.terms();
    String ordinal =
        !collapses
            ? source.ordinal()
            : keys.isEmpty() ? "CAST(0 AS BIGINT)" : "min(" + source.ordinal() + ")";

    Expressions rows = new Expressions(queries, source);
    String clauses = " FROM " + source.sql() + condition("WHERE", "where_clause", rows);
    clauses += keys.isEmpty() ? "" : " GROUP BY " + Term.join(", ", keys);
    // In HAVING, a group key keeps its name even if an output has taken it.
    expressions.seeOutputs(
        outputs.stream()
            .filter(output -> keys.stream().noneMatch(key -> isColumn(key, output.name())))
            .toList(),
        ordinal);
    clauses += condition("HAVING", "having", expressions);
    expressions.seeOutputs(outputs, ordinal);
    clauses += condition("QUALIFY", "qualify", expressions);
    Modifiers modifiers = new Modifiers(node.path("modifiers"), expressions, outputs);
    if (collapses && !expressions.looseColumns().isEmpty()) {
      throw Invalid.query(
          "The column '%s' must be in GROUP BY or inside an aggregate.",
          expressions.looseColumns().getFirst());
    }
    if (rows.windowCount() > 0) {
      throw Invalid.unsupported("a window in WHERE").next("Use QUALIFY.");
    }
    boolean isInOrder =
        keys.isEmpty()
            && (collapses
                || (source.isInOrder() && rows.isPlainScan() && expressions.isPlainScan()));
    return modifiers.over(ordinal, clauses, isInOrder);
  }

  private boolean isColumn(Term key, String name) {
    return source.fields().stream()
        .anyMatch(
            field -> field.term().name().equals(name) && field.term().sql().equals(key.sql()));
  }

  private String condition(String keyword, String clause, Expressions expressions) {
    return node.has(clause)
        ? " " + keyword + " " + expressions.rowCondition(node.path(clause)).sql()
        : "";
  }

  /// A key may be an output's position, or its name if no column of the source has that.
  private List<Term> groupKeys(SelectList selected) {
    if (node.path("aggregate_handling").asString("").equals("FORCE_AGGREGATES")) {
      return selected.plainTerms();
    }
    if (node.path("group_sets").size() > 1) {
      throw Invalid.unsupported("ROLLUP, CUBE or GROUPING SETS").next("Use UNION ALL.");
    }
    List<Term> outputs = selected.terms();
    Expressions expressions = new Expressions(queries, source);
    Set<String> columns =
        source.fields().stream().map(field -> field.term().name()).collect(Collectors.toSet());
    expressions.seeOutputs(
        outputs.stream().filter(output -> !columns.contains(output.name())).toList(),
        source.ordinal());
    return node.path("group_expressions")
        .valueStream()
        .map(key -> Modifiers.key(key, expressions, outputs))
        .toList();
  }
}
