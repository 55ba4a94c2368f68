package dev.weir.datasets.polars;

import java.util.List;
import java.util.stream.IntStream;

/// A translated query. Its columns are `c0`, `c1` and so on, and `ordinal` sorts its rows into the
/// order that they have in Polars, which SQL would forget.
///
/// @param columns each with its name in Polars, and its name here as its SQL
/// @param isInOrder whether DuckDB gives the rows in that order without a sort
record Relation(String sql, List<Term> columns, boolean isInOrder) {
  static final String ORDINAL = "ordinal";

  Relation {
    sql = Term.limited(sql);
  }

  /// The terms as a select list.
  static String selectList(List<Term> terms, String prefix) {
    return Term.join(
        ", ",
        IntStream.range(0, terms.size())
            .mapToObj(at -> Term.of(terms.get(at).sql() + " AS " + prefix + at, Type.NULL, ""))
            .toList());
  }

  /// The columns that a select list of these terms has.
  static List<Term> columnsOf(List<Term> terms) {
    return IntStream.range(0, terms.size())
        .mapToObj(at -> Term.of("c" + at, terms.get(at).type(), terms.get(at).name()))
        .toList();
  }
}
