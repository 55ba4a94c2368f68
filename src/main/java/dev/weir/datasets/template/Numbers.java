package dev.weir.datasets.template;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/// Python's arithmetic: exact on integers, and rounding down in `//` and `%`.
final class Numbers {
  /// About the 4,300 digits that Python will print.
  private static final int MOST_BITS = 14_300;

  private static final int MOST_DIGITS = 4_300;
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d+\\.?\\d*+|\\.\\d+)(e[+-]?\\d+)?");
  private static final Pattern DIGIT_SEPARATOR =
      Pattern.compile("(?<=\\p{XDigit})_(?=\\p{XDigit})");

  private Numbers() {}

  static boolean isWhole(Datum datum) {
    return datum instanceof Datum.Int || datum instanceof Datum.Bool;
  }

  static boolean isNumber(Datum datum) {
    return isWhole(datum) || datum instanceof Datum.Real;
  }

  static BigInteger whole(Datum datum) {
    return switch (datum) {
      case Datum.Int(BigInteger value) -> value;
      case Datum.Bool(boolean value) -> value ? BigInteger.ONE : BigInteger.ZERO;
      default -> throw TemplateError.expected("an integer", datum);
    };
  }

  /// A position or count. One that is out of all range stays so, with room to add a length.
  static int index(Datum datum) {
    return (int) Math.clamp(whole(datum).doubleValue(), -(1 << 30), 1 << 30);
  }

  static double real(Datum datum) {
    if (!isNumber(datum)) {
      throw TemplateError.expected("a number", datum);
    }
    return datum instanceof Datum.Real(double value) ? value : finite(whole(datum).doubleValue());
  }

  /// The exact value of a number that is neither infinite nor NaN.
  static BigDecimal exact(Datum datum) {
    return isWhole(datum) ? new BigDecimal(whole(datum)) : new BigDecimal(finite(real(datum)));
  }

  static Datum apply(String operator, Datum left, Datum right) {
    boolean divides = operator.equals("/") || operator.equals("//") || operator.equals("%");
    if (divides && !right.isTrue()) {
      throw TemplateError.of("Division by zero.");
    }
    return isWhole(left) && isWhole(right)
        ? onIntegers(operator, whole(left), whole(right))
        : Datum.of(onReals(operator, real(left), real(right)));
  }

  static Datum negate(Datum number) {
    return isWhole(number) ? Datum.of(whole(number).negate()) : Datum.of(-real(number));
  }

  /// Python's `int(text, base)`.
  static Optional<BigInteger> parseWhole(String text, int base) {
    String digits = normalised(text);
    String prefix = base == 16 ? "0x" : base == 8 ? "0o" : base == 2 ? "0b" : "";
    try {
      return digits.length() > MOST_DIGITS
          ? Optional.empty()
          : Optional.of(new BigInteger(digits.replaceFirst("^([+-]?)" + prefix, "$1"), base));
    } catch (NumberFormatException _) {
      return Optional.empty();
    }
  }

  /// Python's `float(text)`.
  static Optional<Double> parseReal(String text) {
    String digits = normalised(text);
    return switch (digits) {
      case "inf", "+inf", "infinity", "+infinity" -> Optional.of(Double.POSITIVE_INFINITY);
      case "-inf", "-infinity" -> Optional.of(Double.NEGATIVE_INFINITY);
      case "nan", "+nan", "-nan" -> Optional.of(Double.NaN);
      default ->
          digits.length() <= MOST_DIGITS && DECIMAL.matcher(digits).matches()
              ? Optional.of(Double.parseDouble(digits))
              : Optional.empty();
    };
  }

  private static String normalised(String number) {
    return DIGIT_SEPARATOR.matcher(Texts.strip(number)).replaceAll("").toLowerCase(Locale.ROOT);
  }

  private static Datum onIntegers(String operator, BigInteger left, BigInteger right) {
    Budget.spend((left.bitLength() + right.bitLength()) / Long.SIZE);
    return switch (operator) {
      case "+" -> bounded(left.add(right));
      case "-" -> bounded(left.subtract(right));
      case "*" -> bounded(left.multiply(right));
      case "/" -> Datum.of(quotient(left, right));
      case "//" -> Datum.of(left.subtract(modulo(left, right)).divide(right));
      case "%" -> Datum.of(modulo(left, right));
      default ->
          right.signum() < 0
              ? Datum.of(power(left.doubleValue(), right.doubleValue()))
              : power(left, right);
    };
  }

  private static double quotient(BigInteger left, BigInteger right) {
    return Math.max(left.bitLength(), right.bitLength()) <= 53
        ? left.doubleValue() / right.doubleValue()
        : finite(
            new BigDecimal(left).divide(new BigDecimal(right), new MathContext(60)).doubleValue());
  }

  private static BigInteger modulo(BigInteger left, BigInteger right) {
    BigInteger remainder = left.remainder(right);
    return remainder.signum() == -right.signum() ? remainder.add(right) : remainder;
  }

  private static Datum power(BigInteger base, BigInteger exponent) {
    if ((base.abs().bitLength() - 1) * exponent.doubleValue() > MOST_BITS
        || exponent.bitLength() >= Integer.SIZE) {
      throw tooLarge();
    }
    return bounded(base.pow(exponent.intValue()));
  }

  private static double onReals(String operator, double left, double right) {
    return switch (operator) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      case "/" -> left / right;
      case "//" -> {
        double remainder = left % right;
        double floor =
            Math.rint((left - remainder) / right) - (remainder * Math.signum(right) < 0 ? 1 : 0);
        yield floor == 0 ? Math.copySign(0, left / right) : floor;
      }
      case "%" -> {
        double remainder = left % right;
        yield remainder == 0
            ? Math.copySign(0, right)
            : remainder * Math.signum(right) < 0 ? remainder + right : remainder;
      }
      default -> power(left, right);
    };
  }

  private static double power(double base, double exponent) {
    double power = Math.pow(base, exponent);
    if (Double.isFinite(base) && Double.isFinite(exponent) && !Double.isFinite(power)) {
      throw TemplateError.of("%s ** %s is not a finite real number.", base, exponent);
    }
    return power;
  }

  private static Datum bounded(BigInteger value) {
    if (value.bitLength() > MOST_BITS) {
      throw tooLarge();
    }
    return Datum.of(value);
  }

  private static double finite(double value) {
    if (!Double.isFinite(value)) {
      throw TemplateError.of("Expected a finite number, not %s.", Printing.real(value));
    }
    return value;
  }

  private static TemplateError tooLarge() {
    return TemplateError.of("An integer would have more than %,d digits.", MOST_DIGITS);
  }
}
