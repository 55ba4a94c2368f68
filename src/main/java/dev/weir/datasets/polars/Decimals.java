package dev.weir.datasets.polars;

import java.math.BigDecimal;

/// Polars' decimal product and quotient, which keep the larger scale and round half to even.
final class Decimals {
  private Decimals() {}

  static Term multiply(Term left, Term right, Type type) {
    if (left.type().scale() > 0 && right.type().scale() > 0) {
      requireCertain(type);
    }
    Term product =
        Term.of(
            type,
            "#1 * #2",
            left.as(Type.decimal(left.type().scale())),
            right.as(Type.decimal(right.type().scale())));
    return Term.of(type, "round_even(#1, " + type.scale() + ")", product).settled();
  }

  /// DuckDB would divide in floating point, so this divides whole numbers of units.
  static Term divide(Term left, Term right, Type type) {
    requireCertain(type);
    Term dividend = units(left, type.scale() + right.type().scale());
    Term divisor = Term.of(Type.HUGEINT, "nullif(#1, 0)", units(right, right.type().scale()));
    // A remainder adds or takes a quarter, so that only an exact half is left as a tie.
    Term quarters =
        Term.of(
            Type.HUGEINT, "2 * (2 * #1 // #2) + sign(2 * #1 % #2) * sign(#2)", dividend, divisor);
    Term units =
        Term.of(Type.decimal(0), "round_even(#1 * 0.25, 0)", quarters.as(Type.decimal(0)))
            .settled();
    return fromUnits(units, type.scale()).as(type.orFloatIf(!left.type().is(Type.Kind.DECIMAL)));
  }

  /// `units` is a DECIMAL of scale 0.
  static Term fromUnits(Term units, int scale) {
    Type type = Type.decimal(scale);
    return Term.of(
        type,
        "#1 * #2",
        units,
        Term.constant(type, BigDecimal.ONE.movePointLeft(scale).toPlainString()));
  }

  /// For an operation that rounds in decimals and would not in floats.
  private static void requireCertain(Type type) {
    if (type.mayBeFloat()) {
      throw Invalid.unsupported(
              "multiplying or dividing on from an integer divided by a decimal, which Polars rounds"
                  + " or not by its plan")
          .next("Write 1.0 * a / b for a float, or CAST the quotient.");
    }
  }

  /// The number times ten to the power of `digits`, which are at least its scale.
  private static Term units(Term number, int digits) {
    int scale = number.type().scale();
    Term whole =
        Term.of(Type.HUGEINT, "#1 * 1" + "0".repeat(scale), number.as(Type.decimal(scale)))
            .settled();
    return Term.of(
        Type.HUGEINT,
        "#1 * #2",
        whole,
        Term.constant(Type.HUGEINT, "1" + "0".repeat(digits - scale)));
  }
}
