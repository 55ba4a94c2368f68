package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.List;
import java.util.stream.IntStream;

/// Comparisons, logic and CASE.
final class Conditions {
  /// The call with which [Spellings] marks the right side of IS TRUE and IS FALSE.
  static final String TRUTH_TEST = "is_truth";

  private Conditions() {}

  /// The operator for a type of comparison in DuckDB's tree.
  static String operator(String comparison) {
    return switch (comparison) {
      case "COMPARE_EQUAL" -> "=";
      case "COMPARE_NOTEQUAL" -> "<>";
      case "COMPARE_LESSTHAN" -> "<";
      case "COMPARE_LESSTHANOREQUALTO" -> "<=";
      case "COMPARE_GREATERTHAN" -> ">";
      case "COMPARE_GREATERTHANOREQUALTO" -> ">=";
      case "COMPARE_DISTINCT_FROM" -> "IS DISTINCT FROM";
      case "COMPARE_NOT_DISTINCT_FROM" -> "IS NOT DISTINCT FROM";
      default -> throw Invalid.unsupported(comparison);
    };
  }

  static Term compare(String operator, Term left, Term right) {
    List<Term> sides = Coercion.forComparing(List.of(left, right));
    return Term.of(Type.BOOLEAN, "#1 " + operator + " #2", sides.getFirst(), sides.getLast());
  }

  /// Whether the first is among the rest.
  static Term isIn(List<Term> terms) {
    List<Term> typed = Coercion.forComparing(terms);
    return Term.of(
        Type.BOOLEAN,
        "#1 #2",
        typed.getFirst(),
        Term.call(Type.BOOLEAN, "IN ", typed.subList(1, typed.size())));
  }

  static Term not(Term condition) {
    return Term.of(Type.BOOLEAN, "NOT #1", truth(condition));
  }

  static Term join(String conjunction, List<Term> conditions) {
    String sql =
        Term.join(" " + conjunction + " ", conditions.stream().map(Conditions::truth).toList());
    return Term.of("(" + sql + ")", Type.BOOLEAN, conditions.getFirst().name());
  }

  /// A CASE. `results` has one more than `conditions`, for when none holds.
  static Term choose(List<Term> conditions, List<Term> results) {
    List<Term> typed = Coercion.unify(results);
    Type type = typed.getFirst().type();
    List<Term> branches =
        IntStream.range(0, conditions.size())
            .mapToObj(
                at ->
                    Term.of(
                        "WHEN " + truth(conditions.get(at)).sql() + " THEN " + typed.get(at).sql(),
                        type,
                        ""))
            .toList();
    return Term.of(
        "(CASE " + Term.join(" ", branches) + " ELSE " + typed.getLast().sql() + " END)",
        type,
        results.getFirst().name());
  }

  /// Polars would work on the bits of a number.
  static Term truth(Term condition) {
    if (!condition.type().is(Kind.BOOLEAN, Kind.NULL)) {
      throw Invalid.query("A condition must be true or false, not %s.", condition.type().spelling())
          .next("Compare it, as in x <> 0.");
    }
    return condition.as(Type.BOOLEAN);
  }
}
