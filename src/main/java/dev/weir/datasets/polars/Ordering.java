package dev.weir.datasets.polars;

import dev.weir.engine.Sql;
import java.util.stream.Collectors;

/// The rows of a query, and the sort and cut that are still to be made.
///
/// @param order sort keys over the columns of `rows`, ending with its ordinal
/// @param limit any LIMIT and OFFSET clauses
record Ordering(Relation rows, String order, String limit) {
  /// As the caller's answer, with Polars' column names.
  String answer() {
    String columns =
        rows.columns().stream()
            .map(column -> "answer." + column.sql() + " AS " + Sql.name(column.name()).text())
            .collect(Collectors.joining(", "));
    // A column of the answer may have any name, so sort keys are qualified.
    String keys = order.replaceAll("\\b(k\\d+|" + Relation.ORDINAL + ")\\b", "answer.$1");
    return "SELECT %s FROM (%s) AS answer%s%s"
        .formatted(columns, rows.sql(), rows.isInOrder() ? "" : " ORDER BY " + keys, limit);
  }

  /// As the input of another query, for which the sort becomes the ordinal.
  Relation relation() {
    String cut =
        limit.isEmpty()
            ? rows.sql()
            : "SELECT * FROM (%s) ORDER BY %s%s".formatted(rows.sql(), order, limit);
    if (order.equals(Relation.ORDINAL)) {
      return new Relation(cut, rows.columns(), rows.isInOrder() && limit.isEmpty());
    }
    return new Relation(
        "SELECT %s, row_number() OVER (ORDER BY %s) AS %s FROM (%s)"
                .formatted(
                    Term.join(", ", rows.columns()),
                    order.replace(Relation.ORDINAL, "cut." + Relation.ORDINAL),
                    Relation.ORDINAL,
                    cut)
            + " AS cut",
        rows.columns(),
        false);
  }

  Ordering after(String withClause) {
    return new Ordering(
        new Relation(
            withClause + " SELECT * FROM (" + rows.sql() + ")", rows.columns(), rows.isInOrder()),
        order,
        limit);
  }
}
