package dev.weir.datasets.polars;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/// One call with an OVER clause.
///
/// In Polars a window runs row by row and not by peers, its nulls come first in either direction,
/// and its ties keep the order of the rows. Where Polars passes over something that was written,
/// its answer and SQL's differ, so the call is refused.
final class Windows {
  static final Set<String> NAMES =
      Set.of(
          "row_number",
          "rank",
          "dense_rank",
          "rank_dense",
          "ntile",
          "lag",
          "lead",
          "first_value",
          "last_value");

  private static final Set<String> RUNNING = Set.of("sum", "count", "count_star", "min", "max");
  private static final String SO_FAR = "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";

  private final Expressions expressions;
  private final JsonNode node;
  private final Operands call;
  private final List<Term> partitions;
  private final List<SortKey> keys = new ArrayList<>();
  private final String rowOrder;

  Windows(Expressions expressions, JsonNode node, String rowOrder) {
    this.expressions = expressions;
    this.node = node;
    this.rowOrder = rowOrder;
    call = expressions.operands(node);
    partitions = expressions.each(node.path("partitions"));
    for (JsonNode order : node.path("orders")) {
      if (order.path("null_order").asString("").equals("NULLS LAST")) {
        throw Invalid.unsupported("NULLS LAST in a window, which Polars ignores")
            .next("Order by x IS NULL first.");
      }
      keys.add(
          new SortKey(
              expressions.translate(order.path("expression")), SortKey.isDescending(order), true));
    }
    if (node.path("has_ignore_nulls").asBoolean(false)
        || node.has("arg_orders")
        || !node.path("exclude_clause").asString("").equals("NO_OTHER")) {
      throw Invalid.unsupported(
          "IGNORE NULLS, EXCLUDE or an ORDER BY among a window function's arguments");
    }
  }

  Term translate() {
    String order = "ORDER BY " + SortKey.sql(keys, rowOrder);
    return switch (call.function()) {
      case "row_number" -> windowed(Type.BIGINT, 0, 0, order);
      case "ntile" -> windowed(Type.BIGINT, 1, 1, order);
      case "rank", "dense_rank", "rank_dense" -> rank();
      case "lag", "lead" -> windowed(valueType(), 1, 3, order);
      case "first_value", "last_value" -> windowed(valueType(), 1, 1, order + " " + frame());
      case String name when Aggregates.NAMES.contains(name) -> aggregate(order);
      default -> throw Invalid.query("%s takes no OVER clause.", call.function());
    };
  }

  private Type valueType() {
    return call.has(0) ? call.get(0).type() : Type.NULL;
  }

  private Term windowed(Type type, int least, int most, String clauses) {
    call.requireCount(least, most);
    List<Term> arguments = new ArrayList<>(call.all());
    if (call.has(2)) {
      List<Term> valueAndDefault = Coercion.unify(List.of(call.get(0), call.get(2)));
      arguments = List.of(valueAndDefault.getFirst(), call.integer(1), valueAndDefault.getLast());
    }
    Term function =
        Term.call(call.has(2) ? arguments.getFirst().type() : type, call.function(), arguments);
    return Term.of(function.sql() + over(clauses), function.type(), function.name());
  }

  /// By a single key, a null has no rank and takes none away.
  private Term rank() {
    call.requireCount(0, 0);
    if (keys.isEmpty()) {
      throw Invalid.query("%s needs an ORDER BY in its OVER clause.", call.function());
    }
    SortKey first = keys.getFirst();
    List<SortKey> order =
        keys.size() > 1 ? keys : List.of(new SortKey(first.term(), first.isDescending(), false));
    String function = call.function().equals("rank") ? "rank()" : "dense_rank()";
    Term rank =
        Term.of(
            function + over("ORDER BY " + SortKey.sql(order)), Type.BIGINT, first.term().name());
    return keys.size() > 1
        ? rank
        : Term.of(Type.BIGINT, "CASE WHEN #1 IS NOT NULL THEN #2 END", first.term(), rank);
  }

  private Term aggregate(String order) {
    String frame = frame();
    boolean isWhole = keys.isEmpty() && frame.equals(SO_FAR);
    boolean isDistinct = node.path("distinct").asBoolean(false);
    if (!isWhole && frame.equals(SO_FAR) && (isDistinct || !RUNNING.contains(call.function()))) {
      throw Invalid.unsupported(
              "a running "
                  + (isDistinct ? "DISTINCT " : "")
                  + call.function()
                  + ", for which Polars takes the whole partition")
          .next("Drop the ORDER BY, or build it from a running sum and count.");
    }
    if (isWhole && node.path("end").asString("").equals("CURRENT_ROW_ROWS")) {
      throw Invalid.query("A running %s needs an ORDER BY in its OVER clause.", call.function());
    }
    String suffix =
        expressions.filter(node.path("filter_expr")) + over(isWhole ? "" : order + " " + frame);
    Term result = new Aggregates(call, isDistinct, SortKey.sql(keys, rowOrder), suffix).translate();
    return !isWhole && result.name().equals("len") ? result.named(Term.UNNAMED) : result;
  }

  private String frame() {
    return "ROWS BETWEEN " + bound("start") + " AND " + bound("end");
  }

  private String bound(String side) {
    String bound = node.path(side).asString("");
    return switch (bound) {
      case "UNBOUNDED_PRECEDING", "UNBOUNDED_FOLLOWING" -> bound.replace('_', ' ');
      case "CURRENT_ROW_ROWS" -> "CURRENT ROW";
      // This is the default frame, as a RANGE that was written has been refused.
      case String _ when bound.equals("CURRENT_ROW_RANGE") && side.equals("end") -> "CURRENT ROW";
      case "EXPR_PRECEDING_ROWS", "EXPR_FOLLOWING_ROWS" ->
          new Operands("A frame", List.of(expressions.translate(node.path(side + "_expr"))))
                  .count(0, Integer.MAX_VALUE)
              + (bound.contains("PRECEDING") ? " PRECEDING" : " FOLLOWING");
      default -> throw Invalid.unsupported("RANGE or GROUPS frames").next("Use ROWS.");
    };
  }

  private String over(String clauses) {
    return " OVER ("
        + (partitions.isEmpty() ? "" : "PARTITION BY " + Term.join(", ", partitions) + " ")
        + clauses
        + ")";
  }
}
