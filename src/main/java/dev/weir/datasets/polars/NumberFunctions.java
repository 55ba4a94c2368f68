package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.stream.IntStream;

/// Polars' mathematical functions.
final class NumberFunctions {
  private static final int MOST_DECIMALS = 38;

  private NumberFunctions() {}

  static Functions table() {
    return new Functions()
        .add("abs", 1, call -> keepingType("abs(#1)", call.number(0)))
        .add("ceil ceiling floor", 1, call -> whole(call.function(), call.number(0)))
        .add(
            "sign",
            1,
            call ->
                keepingType(
                    call.get(0).type().is(Kind.FLOAT)
                        ? "CASE WHEN isnan(#1) THEN #1 ELSE sign(#1) END"
                        : "sign(#1)",
                    call.number(0)))
        .add("round", 1, 2, call -> round("round_even", call))
        .add("trunc truncate", 1, 2, call -> round("trunc", call))
        .add("mod", 2, call -> Arithmetic.apply("%", call.get(0), call.get(1)))
        .add("div", 2, call -> Arithmetic.apply("//", call.get(0), call.get(1)))
        .add("pow power", 2, NumberFunctions::power)
        .add("pi", 0, _ -> Term.of(Type.DOUBLE, "pi()"))
        .add(
            "sqrt cbrt exp ln log2 log10 sin cos tan cot asin acos atan degrees radians",
            1,
            call -> real(call.function() + "(#1)", call))
        .add("sind cosd tand cotd", 1, call -> real(inRadians(call) + "(radians(#1))", call))
        .add("asind acosd atand", 1, call -> real("degrees(" + inRadians(call) + "(#1))", call))
        .add("atan2", 2, call -> real("atan2(#1, #2)", call))
        .add("atan2d", 2, call -> real("degrees(atan2(#1, #2))", call))
        .add("log", 2, call -> real("ln(#1) / ln(#2)", call))
        // The second factor puts back what adding 1 rounds off.
        .add(
            "log1p",
            1,
            call ->
                real(
                    "CASE WHEN 1 + #1 IN (1, 'inf'::DOUBLE) THEN #1 ELSE ln(1 + #1) * (#1 / ((1 +"
                        + " #1) - 1)) END",
                    call));
  }

  private static String inRadians(Operands call) {
    return call.function().substring(0, call.function().length() - 1);
  }

  private static Term keepingType(String template, Term number) {
    return Term.of(number.type(), template, number).settled();
  }

  private static Term whole(String function, Term number) {
    return number.type().is(Kind.INTEGER) ? number : keepingType(function + "(#1)", number);
  }

  private static Term real(String template, Operands call) {
    Term[] arguments =
        IntStream.range(0, call.all().size()).mapToObj(call::real).toArray(Term[]::new);
    return Term.of(Type.DOUBLE, template, arguments).as(Coercion.common(call.all()).floating());
  }

  private static Term round(String function, Operands call) {
    Term number = call.number(0);
    int decimals = call.has(1) ? call.count(1, MOST_DECIMALS) : 0;
    if (number.type().is(Kind.FLOAT)) {
      String scale = "1e" + decimals;
      return Term.of(Type.DOUBLE, function + "(#1 * " + scale + ", 0) / " + scale, call.real(0))
          .as(number.type());
    }
    return decimals >= number.type().scale()
        ? number
        : keepingType(function + "(#1, " + decimals + ")", number);
  }

  private static Term power(Operands call) {
    Term power = real("pow(#1, #2)", call);
    if (!call.get(0).type().is(Kind.INTEGER)
        || !call.get(1).type().is(Kind.INTEGER)
        || call.get(1).literal().orElse("").startsWith("-")) {
      return power;
    }
    return Term.of(
        Type.BIGINT,
        """
        CASE WHEN #1 IS NULL THEN NULL WHEN abs(#1) <= 9007199254740992 AND #2 >= 0 THEN CAST(#1 AS BIGINT) \
        ELSE error('pow of integers is exact up to 2^53, and for exponents from 0. CAST the base to DOUBLE.') END\
        """,
        power,
        call.get(1));
  }
}
