package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/// A table of scalar functions and operators, by the names in DuckDB's parse tree.
final class Functions {
  static final int MANY = Integer.MAX_VALUE;

  static final Functions ALL =
      new Functions()
          .add(
              "+ -",
              1,
              2,
              call ->
                  call.has(1)
                      ? Arithmetic.apply(call.function(), call.get(0), call.get(1))
                      : Arithmetic.signed(call.function(), call.get(0)))
          .add("* / // %", 2, call -> Arithmetic.apply(call.function(), call.get(0), call.get(1)))
          .add(
              "<=>",
              2,
              call -> Conditions.compare("IS NOT DISTINCT FROM", call.get(0), call.get(1)))
          .add(Conditions.TRUTH_TEST, 1, call -> call.get(0))
          .add("coalesce ifnull", 1, MANY, call -> overUnified("coalesce", call.all()))
          .add("least", 1, MANY, call -> overUnified("least", call.all()))
          .add("greatest", 1, MANY, Functions::greatest)
          .add("if", 3, call -> Conditions.choose(List.of(call.get(0)), call.all().subList(1, 3)))
          .add(
              "nullif",
              2,
              call ->
                  Conditions.choose(
                      List.of(Conditions.compare("=", call.get(0), call.get(1))),
                      List.of(Term.NULL, call.get(0))))
          .addAll(NumberFunctions.table())
          .addAll(TextFunctions.table())
          .addAll(DateFunctions.table())
          .addAll(ListFunctions.table());

  private final Map<String, Function<Operands, Term>> byName = new HashMap<>();

  /// `names` are separated by spaces.
  Functions add(String names, int least, int most, Function<Operands, Term> translation) {
    for (String name : names.split(" ", -1)) {
      byName.put(
          name,
          call -> {
            call.requireCount(least, most);
            return translation.apply(call);
          });
    }
    return this;
  }

  Functions add(String names, int count, Function<Operands, Term> translation) {
    return add(names, count, count, translation);
  }

  Set<String> names() {
    return byName.keySet();
  }

  Term call(String name, List<Term> arguments) {
    Function<Operands, Term> translation = byName.get(name);
    if (translation == null) {
      throw Invalid.query("%s needs an OVER clause.", name);
    }
    return translation.apply(new Operands(name, arguments));
  }

  private Functions addAll(Functions others) {
    byName.putAll(others.byName);
    return this;
  }

  private static Term overUnified(String function, List<Term> arguments) {
    List<Term> unified = Coercion.unify(arguments);
    return Term.call(unified.getFirst().type(), function, unified);
  }

  /// Polars passes over NaN, which DuckDB does only when it seeks the least.
  private static Term greatest(Operands call) {
    if (!Coercion.common(call.all()).is(Kind.FLOAT)) {
      return overUnified("greatest", call.all());
    }
    List<Term> negated =
        Coercion.unify(call.all()).stream()
            .map(term -> Term.of(term.type(), "- #1", term))
            .toList();
    return Term.of(negated.getFirst().type(), "- #1", overUnified("least", negated));
  }
}
