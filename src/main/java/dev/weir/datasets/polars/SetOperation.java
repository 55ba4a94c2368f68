package dev.weir.datasets.polars;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Translates UNION, EXCEPT and INTERSECT.
final class SetOperation {
  private SetOperation() {}

  static Relation translate(Queries queries, JsonNode node) {
    String operation = node.path("setop_type").asString("");
    boolean keepsRepeats = node.path("setop_all").asBoolean(false);
    List<Relation> branches = node.path("children").valueStream().map(queries::relation).toList();
    List<List<Term>> aligned =
        operation.equals("UNION_BY_NAME") ? byName(branches) : byPosition(branches);
    List<List<Term>> columns =
        IntStream.range(0, aligned.getFirst().size())
            .mapToObj(at -> Coercion.unify(aligned.stream().map(branch -> branch.get(at)).toList()))
            .toList();
    List<Term> heading = Relation.columnsOf(columns.stream().map(List::getFirst).toList());
    String names = Term.join(", ", heading);

    List<Term> parts = new ArrayList<>();
    for (int branch = 0; branch < branches.size(); branch++) {
      int at = branch;
      String selected =
          Relation.selectList(columns.stream().map(column -> column.get(at)).toList(), "c");
      String ordinal = "row(%d, row_number() OVER (ORDER BY branch.ordinal))".formatted(branch);
      parts.add(
          Term.of(
              "SELECT %s, %s AS ordinal FROM (%s) AS branch"
                  .formatted(selected, ordinal, branches.get(at).sql()),
              Type.NULL,
              ""));
    }
    if (operation.startsWith("UNION")) {
      String all = Term.join(" UNION ALL ", parts);
      return new Relation(keepsRepeats ? all : firstOfEach(names, all), heading, false);
    }
    String kept = numbered(names, parts.getFirst().sql(), keepsRepeats);
    for (Term other : parts.subList(1, parts.size())) {
      String same =
          Stream.concat(heading.stream().map(Term::sql), Stream.of("copy"))
              .map(name -> "kept." + name + " IS NOT DISTINCT FROM other." + name)
              .collect(Collectors.joining(" AND "));
      kept =
          Term.limited(
              "SELECT kept.* FROM (%s) AS kept %s JOIN (%s) AS other ON %s"
                  .formatted(
                      kept,
                      operation.equals("EXCEPT") ? "ANTI" : "SEMI",
                      numbered(names, other.sql(), keepsRepeats),
                      same));
    }
    return new Relation(kept, heading, false);
  }

  private static String firstOfEach(String names, String rows) {
    return "SELECT %s, min(ordinal) AS ordinal FROM (%s) GROUP BY %s".formatted(names, rows, names);
  }

  /// Numbers the copies of each row, so that a join pairs them off.
  private static String numbered(String names, String rows, boolean keepsRepeats) {
    return keepsRepeats
        ? "SELECT *, row_number() OVER (PARTITION BY %s ORDER BY ordinal) AS copy FROM (%s)"
            .formatted(names, rows)
        : "SELECT *, 1 AS copy FROM (%s)".formatted(firstOfEach(names, rows));
  }

  private static List<List<Term>> byPosition(List<Relation> branches) {
    if (branches.stream().map(branch -> branch.columns().size()).distinct().count() > 1) {
      throw Invalid.query("The sides of a set operation must have the same number of columns.");
    }
    return branches.stream().map(Relation::columns).toList();
  }

  private static List<List<Term>> byName(List<Relation> branches) {
    List<String> names =
        branches.stream()
            .flatMap(branch -> branch.columns().stream())
            .map(Term::name)
            .distinct()
            .toList();
    return branches.stream()
        .map(branch -> names.stream().map(name -> column(branch, name)).toList())
        .toList();
  }

  private static Term column(Relation branch, String name) {
    return branch.columns().stream()
        .filter(column -> column.name().equals(name))
        .findFirst()
        .orElse(Term.NULL.named(name));
  }
}
