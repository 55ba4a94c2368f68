package dev.weir.datasets.polars;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/// Translates DISTINCT, ORDER BY and LIMIT.
final class Modifiers {
  private final List<Term> outputs;
  private final List<SortKey> sortKeys = new ArrayList<>();
  private List<Term> distinctKeys = List.of();
  private String limit = "";

  Modifiers(JsonNode modifiers, Expressions expressions, List<Term> outputs) {
    this.outputs = outputs;
    for (JsonNode modifier : modifiers) {
      switch (modifier.path("type").asString("")) {
        case "DISTINCT_MODIFIER" ->
            distinctKeys =
                modifier.has("distinct_on_targets")
                    ? modifier
                        .path("distinct_on_targets")
                        .valueStream()
                        .map(key -> key(key, expressions, outputs))
                        .toList()
                    : outputs;
        case "ORDER_MODIFIER" -> {
          requireFirst(sortKeys.isEmpty() && limit.isEmpty());
          modifier.path("orders").forEach(order -> addSortKeys(order, expressions));
        }
        default -> {
          requireFirst(limit.isEmpty());
          if (!modifier.path("limit_type").asString("").equals("ROW_COUNT")) {
            throw Invalid.unsupported("a LIMIT in percent");
          }
          limit =
              rowCount("LIMIT", modifier.path("limit"))
                  + rowCount("OFFSET", modifier.path("offset"));
        }
      }
    }
  }

  /// An expression, where a bare integer is the position of an output.
  static Term key(JsonNode node, Expressions expressions, List<Term> outputs) {
    if (!node.path("literal").path("kind").asString("").equals("INTEGER")) {
      return expressions.translate(node);
    }
    int position = node.path("literal").path("text").asInt(0);
    if (position < 1 || position > outputs.size()) {
      throw Invalid.query("A column's position must be from 1 to %d.", outputs.size());
    }
    return outputs.get(position - 1);
  }

  /// Completes a SELECT whose `clauses` run from FROM to QUALIFY.
  Ordering over(String ordinal, String clauses, boolean isInOrder) {
    StringJoiner selected = new StringJoiner(", ", "SELECT ", clauses);
    selected.add(Relation.selectList(outputs, "c")).add(ordinal + " AS " + Relation.ORDINAL);
    if (!sortKeys.isEmpty()) {
      selected.add(Relation.selectList(sortKeys.stream().map(SortKey::term).toList(), "k"));
    }
    String order =
        SortKey.sql(
            IntStream.range(0, sortKeys.size())
                .mapToObj(at -> sortKeys.get(at).on("k" + at))
                .toList(),
            Relation.ORDINAL);
    String rows = selected.toString();
    if (!distinctKeys.isEmpty()) {
      String keys =
          Term.join(
              ", ",
              IntStream.range(0, distinctKeys.size())
                  .mapToObj(at -> Term.of("d" + at, Type.NULL, ""))
                  .toList());
      rows =
          "SELECT DISTINCT ON (%s) * FROM (%s) ORDER BY %s"
              .formatted(keys, selected.add(Relation.selectList(distinctKeys, "d")), order);
    }
    boolean staysInOrder = isInOrder && sortKeys.isEmpty() && distinctKeys.isEmpty();
    return new Ordering(
        new Relation(rows, Relation.columnsOf(outputs), staysInOrder), order, limit);
  }

  private void addSortKeys(JsonNode order, Expressions expressions) {
    JsonNode key = order.path("expression");
    boolean isAll =
        key.path("class").asString("").equals("STAR")
            && key.path("columns").asBoolean(false)
            && !key.has("expr");
    (isAll ? outputs : List.of(key(key, expressions, outputs)))
        .forEach(term -> sortKeys.add(SortKey.of(term, order)));
  }

  private static void requireFirst(boolean isFirst) {
    if (!isFirst) {
      throw Invalid.unsupported("a second ORDER BY or LIMIT on one query").next("Use a subquery.");
    }
  }

  private static String rowCount(String keyword, JsonNode count) {
    if (count.isMissingNode()
        || count.path("literal").path("kind").asString("").equals("NULL_LITERAL")) {
      return "";
    }
    String digits = count.path("literal").path("text").asString("");
    if (!digits.matches("\\d{1,18}")) {
      throw Invalid.query("%s takes a whole number, from 0.", keyword);
    }
    return " " + keyword + " " + digits;
  }
}
