package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.List;
import java.util.Optional;

/// Polars' `+ - * / // %`. Integers are widened first, so they do not wrap around as they do there.
final class Arithmetic {
  private Arithmetic() {}

  static Term apply(String operator, Term left, Term right) {
    if (!left.type().isNumeric() || !right.type().isNumeric()) {
      return onOthers(operator, left, right)
          .orElseThrow(() -> Invalid.operands("'" + operator + "'", left, right))
          .named(left.name());
    }
    Type type = Coercion.common(List.of(left, right)).widened();
    return switch (operator) {
      case "*" ->
          type.is(Kind.DECIMAL)
              ? Decimals.multiply(left, right, type)
              : infix("*", left, right, type);
      case "/" ->
          type.is(Kind.DECIMAL)
              ? Decimals.divide(left, right, type)
              : infix("/", left, right, type.floating());
      case "//" -> floorDivide(left.as(type), right.as(type), type);
      case "%" -> modulo(left.as(type), right.as(type), type);
      default -> infix(operator, left, right, type);
    };
  }

  static Term signed(String sign, Term operand) {
    if (!operand.type().isNumeric() && !operand.type().is(Kind.DURATION)) {
      throw Invalid.operands("A sign", operand);
    }
    Type type = operand.type().widened();
    return Term.of(type, sign.equals("-") ? "- #1" : "#1", operand.as(type)).named(Term.UNNAMED);
  }

  private static Term infix(String operator, Term left, Term right, Type type) {
    return Term.of(type, "#1 " + operator + " #2", left.as(type), right.as(type));
  }

  private static Term floorDivide(Term left, Term right, Type type) {
    return switch (type.kind()) {
      case FLOAT -> Term.of(Type.BIGINT, "TRY_CAST(floor(#1 / #2) AS BIGINT)", left, right);
      case INTEGER ->
          Term.of(type, "(#1 - #3) // nullif(#2, 0)", left, right, modulo(left, right, type));
      default -> throw Invalid.operands("'//'", left, right).next("Use floor(a / b) on floats.");
    };
  }

  /// The remainder has the sign of the divisor.
  private static Term modulo(Term left, Term right, Type type) {
    return type.is(Kind.FLOAT)
        ? Term.of(type, "#1 - #2 * floor(#1 / #2)", left, right)
        : Term.of(type, "(#1 % #2 + #2) % #2", left, Term.of(type, "nullif(#1, 0)", right));
  }

  private static Optional<Term> onOthers(String operator, Term left, Term right) {
    String shape = shape(left) + " " + operator + " " + shape(right);
    return Optional.ofNullable(
        switch (shape) {
          case "TEXT + TEXT" -> Term.of(Type.TEXT, "#1 || #2", left, right);
          // A date stays a date, whatever hours are added.
          case "MOMENT + DURATION",
              "MOMENT - DURATION",
              "DURATION + DURATION",
              "DURATION - DURATION" ->
              Term.of(left.type(), "#1 " + operator + " #2", left, right).settled();
          case "DURATION + MOMENT" -> Term.of(right.type(), "#1 + #2", left, right).settled();
          case "MOMENT - MOMENT" -> infix("-", left, right, Type.TIMESTAMP).as(Type.DURATION);
          case "DURATION / DURATION" ->
              infix("/", Casts.microseconds(left), Casts.microseconds(right), Type.DOUBLE);
          case "DURATION * INTEGER" ->
              duration(infix("*", Casts.microseconds(left), right, Type.BIGINT));
          case "INTEGER * DURATION" ->
              duration(infix("*", left, Casts.microseconds(right), Type.BIGINT));
          default -> null;
        });
  }

  /// In days and the rest, as the difference of two timestamps is.
  static Term duration(Term microseconds) {
    return Term.of(
        Type.DURATION,
        "make_timestamp(#1) - TIMESTAMP '1970-01-01'",
        Casts.strict(microseconds, Type.BIGINT));
  }

  private static String shape(Term term) {
    return term.type().is(Kind.DATE, Kind.TIMESTAMP) ? "MOMENT" : term.type().kind().name();
  }
}
