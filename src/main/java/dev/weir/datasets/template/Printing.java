package dev.weir.datasets.template;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;

/// Python's `str` and `repr`.
final class Printing {
  private Printing() {}

  static String print(Datum datum) {
    return switch (datum) {
      case Datum.Undefined _ -> "";
      case Datum.Text(String value) -> value;
      case Datum.Date(LocalDate value) -> value.toString();
      case Datum.DateTime(LocalDateTime value) -> Dates.iso(value, " ");
      default -> repr(datum);
    };
  }

  static String repr(Datum datum) {
    return switch (datum) {
      case Datum.None _, Datum.Undefined _ -> datum.typeName();
      case Datum.Bool(boolean value) -> value ? "True" : "False";
      case Datum.Int(BigInteger value) -> value.toString();
      case Datum.Real(double value) -> real(value);
      case Datum.Text(String value) -> quoted(value);
      case Datum.Date _, Datum.DateTime _ -> Dates.repr(datum);
      case Datum.Tuple(List<Datum> items) -> "(" + each(items) + (items.size() == 1 ? ",)" : ")");
      case ListValue list -> "[" + each(list.items()) + "]";
      case Dict dict ->
          Budget.deeper(
              () ->
                  "{"
                      + Texts.join(
                          ", ",
                          dict.entries().entrySet(),
                          entry -> entry.getKey().repr() + ": " + entry.getValue().repr())
                      + "}");
      case Routine routine ->
          throw TemplateError.of(
              "'%s' is a function. Call it, as in %s().", routine.name(), routine.name());
      case HostObject object -> object.print();
    };
  }

  /// The shortest digits that read back as `value`.
  static String real(double value) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    }
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    BigDecimal digits = BigDecimal.valueOf(Math.abs(value)).stripTrailingZeros();
    int exponent = exponent(digits);
    if (exponent < -4 || exponent >= 16) {
      return sign + scientific(digits, digits.precision() - 1);
    }
    return sign + digits.setScale(Math.max(digits.scale(), 1)).toPlainString();
  }

  static int exponent(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
  }

  /// Such as `1.50e+03`, for a number that needs no more than `decimals`.
  static String scientific(BigDecimal number, int decimals) {
    int exponent = exponent(number);
    return number.movePointLeft(exponent).setScale(decimals).toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private static String each(List<Datum> items) {
    return Budget.deeper(() -> Texts.join(", ", items, Datum::repr));
  }

  private static String quoted(String text) {
    char quote = text.contains("'") && !text.contains("\"") ? '"' : '\'';
    StringBuilder quoted = new StringBuilder().append(quote);
    for (int letter : text.codePoints().toArray()) {
      switch (letter) {
        case '\n' -> quoted.append("\\n");
        case '\r' -> quoted.append("\\r");
        case '\t' -> quoted.append("\\t");
        default -> {
          if (letter == quote || letter == '\\') {
            quoted.append('\\').appendCodePoint(letter);
          } else if (isPrintable(letter)) {
            quoted.appendCodePoint(letter);
          } else {
            String escape = letter < 0x100 ? "\\x%02x" : letter < 0x10000 ? "\\u%04x" : "\\U%08x";
            quoted.append(String.format(Locale.ROOT, escape, letter));
          }
        }
      }
    }
    return quoted.append(quote).toString();
  }

  private static boolean isPrintable(int letter) {
    return switch (Character.getType(letter)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.PRIVATE_USE,
          Character.UNASSIGNED ->
          false;
      default -> letter == ' ' || !Character.isSpaceChar(letter);
    };
  }
}
