package dev.weir.datasets.polars;

import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/// What a FROM clause gives.
///
/// @param ordinal an expression that sorts its rows into Polars' order
record Source(String sql, List<Field> fields, String ordinal, boolean isInOrder) {
  /// Where a column shows, besides under its table's name.
  enum Visibility {
    EVERYWHERE,
    /// The right side's key in a join with USING.
    IN_STAR,
    /// The right side's key in a natural join.
    NOWHERE
  }

  record Field(String table, Term term, Visibility visibility) {}

  static Source of(Relation relation, String table, String alias) {
    List<Field> fields =
        relation.columns().stream()
            .map(
                column ->
                    new Field(
                        table,
                        Term.of(alias + "." + column.sql(), column.type(), column.name()),
                        Visibility.EVERYWHERE))
            .toList();
    return new Source(
        "(" + relation.sql() + ") AS " + alias,
        fields,
        alias + "." + Relation.ORDINAL,
        relation.isInOrder());
  }

  /// The column that a name such as `fare`, `r.fare` or `pair.x` means. Letter case matters.
  Optional<Term> find(List<String> path) {
    Optional<Term> qualified =
        path.size() == 1
            ? Optional.empty()
            : only(path.get(1), field -> field.table().equals(path.getFirst()));
    return qualified
        .map(term -> members(term, path.subList(2, path.size())))
        .or(
            () ->
                only(path.getFirst(), field -> field.visibility() == Visibility.EVERYWHERE)
                    .map(term -> members(term, path.subList(1, path.size()))));
  }

  Refusal unknown(String name) {
    List<String> names = fields.stream().map(field -> field.term().name()).distinct().toList();
    return Invalid.query("There is no column '%s'.", name)
        .suggesting(Spelling.closest(name, names))
        .next("The columns are: %s.", String.join(", ", names));
  }

  static Term members(Term struct, List<String> names) {
    Term found = struct;
    for (String name : names) {
      Type type = found.type().members().get(name);
      if (type == null) {
        throw Invalid.query("'%s' has no field '%s'.", found.name(), name);
      }
      found = Term.of(type, "struct_extract(#1, #2)", found, Term.text(name)).named(name);
    }
    return found;
  }

  private Optional<Term> only(String name, Predicate<Field> isCandidate) {
    List<Field> found =
        fields.stream()
            .filter(isCandidate)
            .filter(field -> field.term().name().equals(name))
            .toList();
    if (found.size() > 1) {
      throw Invalid.query("The column '%s' is in more than one table.", name)
          .next("Write %s.%s, for example.", found.getFirst().table(), name);
    }
    return found.stream().findFirst().map(Field::term);
  }
}
