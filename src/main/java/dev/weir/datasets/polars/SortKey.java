package dev.weir.datasets.polars;

import java.util.List;
import tools.jackson.databind.JsonNode;

/// One key of an ORDER BY.
record SortKey(Term term, boolean isDescending, boolean hasNullsFirst) {
  /// Unless told otherwise, Polars sorts a null as the greatest value.
  static SortKey of(Term term, JsonNode order) {
    String nulls = order.path("null_order").asString("");
    return new SortKey(
        term,
        isDescending(order),
        nulls.equals("NULLS FIRST") || (!nulls.equals("NULLS LAST") && isDescending(order)));
  }

  static boolean isDescending(JsonNode order) {
    return order.path("type").asString("").equals("DESCENDING");
  }

  static String sql(List<SortKey> keys) {
    return Term.join(", ", keys.stream().map(SortKey::directed).toList());
  }

  static String sql(List<SortKey> keys, String tieBreak) {
    return keys.isEmpty() ? tieBreak : sql(keys) + ", " + tieBreak;
  }

  SortKey on(String column) {
    return new SortKey(Term.of(column, term.type(), column), isDescending, hasNullsFirst);
  }

  private Term directed() {
    return Term.of(
        term.sql()
            + (isDescending ? " DESC" : "")
            + (hasNullsFirst ? " NULLS FIRST" : " NULLS LAST"),
        term.type(),
        term.name());
  }
}
