package dev.weir.semantic.trino;

import static dev.weir.semantic.sql.Syntax.call;
import static dev.weir.semantic.sql.Syntax.standard;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import java.util.List;

/// Writes arithmetic. Left to itself, Trino divides integers and decimals without their fractions.
final class Numbers {
  private static final int MOST_DIGITS = 38;

  private Numbers() {}

  static Sql of(Term term) {
    Scalar function = term.function();
    ValueType type = term.type();
    List<Term> of = term.arguments();
    if (!Casts.isExact(type.kind()) && !Casts.isFloating(type.kind())) {
      throw term.unsupportedWith("on the type " + type.label());
    }
    return switch (function) {
      case PLUS, MINUS, TIMES, MOD, ABS, FLOOR, CEIL ->
          type.kind() == Kind.DECIMAL
              ? Casts.cast(
                  standard(
                      function,
                      of.stream()
                          .map(each -> each.isUntyped() ? each.as(type) : each.sql())
                          .toArray(Sql[]::new)),
                  type)
              : standard(function, Functions.all(of, type));
      case DIVIDE_WHOLE -> quotient(term);
      case SIGN ->
          Casts.cast(
              Sql.of(
                  "if(is_nan(%s), 0, sign(%s))",
                  of.getFirst().as(Kind.DOUBLE), of.getFirst().as(Kind.DOUBLE)),
              type);
      case ROUND, TRUNC -> rounded(term);
      case LOG ->
          of.size() == 1
              ? call("log10", of.getFirst().as(type))
              : Sql.of("(log10(%s) / log10(%s))", of.getLast().as(type), of.getFirst().as(type));
      default -> {
        if (!Casts.isFloating(type.kind())) {
          throw term.unsupportedWith("on the type " + type.label());
        }
        yield standard(function, Functions.all(of, type));
      }
    };
  }

  private static Sql quotient(Term term) {
    if (!Casts.isWhole(term.kind())) {
      throw Term.unsupported("// on fractions");
    }
    Sql[] of = Functions.all(term.arguments(), term.type());
    // A huge integer is a decimal there, whose quotient would be rounded.
    Sql dividend =
        term.kind() == Kind.HUGE ? Sql.of("(%s - %s)", of[0], standard(Scalar.MOD, of)) : of[0];
    return Casts.cast(Sql.of("%s / nullif(%s, 0)", dividend, of[1]), term.type());
  }

  private static Sql rounded(Term term) {
    String function = term.is(Scalar.ROUND) ? "round" : "truncate";
    Term value = term.argument(0);
    long digits =
        term.arguments().size() == 1
            ? 0
            : term.argument(1)
                .constantInteger()
                .filter(given -> given >= -MOST_DIGITS && given <= MOST_DIGITS)
                .orElseThrow(
                    () ->
                        term.unsupportedWith("to a number of digits that is not a small constant"));
    if (Casts.isExact(term.kind())) {
      return Casts.cast(
          call(
              function,
              value.kind() == Kind.DECIMAL ? value.sql() : value.as(Kind.HUGE),
              Sql.number(digits)),
          term.type());
    }
    Sql exact = value.as(Kind.DOUBLE);
    Sql scale = Sql.of("1e" + Math.abs(digits));

    Sql scaled = Sql.of(digits < 0 ? "%s / %s" : "%s * %s", exact, scale);
    Sql rounded = Sql.of(digits < 0 ? "%s * %s" : "%s / %s", call(function, scaled), scale);
    return Casts.cast(Sql.of("if(is_finite(%s), %s, %s)", scaled, rounded, exact), term.type());
  }
}
