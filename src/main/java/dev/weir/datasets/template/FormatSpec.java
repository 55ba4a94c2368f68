package dev.weir.datasets.template;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// How one value is laid out, in the terms of Python's format specification.
///
/// @param align one of `< > ^ =`, or empty for the type's own
/// @param sign what stands before a number that is not negative
/// @param precision negative if none was given
record FormatSpec(
    String fill,
    String align,
    String sign,
    int width,
    String grouping,
    int precision,
    String type) {
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?:(.)?([<>^=]))?([-+ ]?)(0?)(\\d{0,9})([,_]?)(?:\\.(\\d{1,3}))?([sdboxXeEfFgG%]?)",
          Pattern.DOTALL);

  /// Python's `format(value, spec)`.
  static String format(Datum value, String spec) {
    if (spec.isEmpty()) {
      return value.print();
    }
    if (Dates.isDate(value)) {
      return DateFormats.strftime(Dates.moment(value), spec);
    }
    Matcher parts = SYNTAX.matcher(spec);
    if (!parts.matches()) {
      throw TemplateError.of("The format '%s' is not supported.", spec);
    }
    boolean padsWithZeros = !parts.group(4).isEmpty();
    return new FormatSpec(
            Objects.requireNonNullElse(parts.group(1), padsWithZeros ? "0" : " "),
            Objects.requireNonNullElse(
                parts.group(2), padsWithZeros && Numbers.isNumber(value) ? "=" : ""),
            parts.group(3).replace("-", ""),
            Integer.parseInt("0" + parts.group(5)),
            parts.group(6),
            parts.group(7) == null ? -1 : Integer.parseInt(parts.group(7)),
            parts.group(8))
        .apply(value);
  }

  String apply(Datum value) {
    if (type.equals("s") || (type.isEmpty() && !Numbers.isNumber(value))) {
      String text = Texts.of(value);
      boolean isCut = precision >= 0 && precision < Texts.length(text);
      return pad("", isCut ? text.substring(0, text.offsetByCodePoints(0, precision)) : text, "<");
    }
    boolean isInteger = type.isEmpty() ? Numbers.isWhole(value) : "dboxX".contains(type);
    boolean isNegative =
        isInteger ? Numbers.whole(value).signum() < 0 : Double.compare(Numbers.real(value), 0) < 0;
    String digits =
        isInteger ? integer(Numbers.whole(value).abs()) : real(Math.abs(Numbers.real(value)));
    String prefix = isNegative ? "-" : sign;
    boolean isUpper = !type.equals(type.toLowerCase(Locale.ROOT));
    return pad(prefix, group(isUpper ? digits.toUpperCase(Locale.ROOT) : digits), ">");
  }

  private String integer(BigInteger size) {
    String digits =
        size.toString(
            switch (type) {
              case "b" -> 2;
              case "o" -> 8;
              case "x", "X" -> 16;
              default -> 10;
            });
    return Texts.repeat("0", precision - digits.length()) + digits;
  }

  private String real(double size) {
    double shown = type.equals("%") ? size * 100 : size;
    String suffix = type.equals("%") ? "%" : "";
    if (!Double.isFinite(shown) || (type.isEmpty() && precision < 0)) {
      return Printing.real(shown) + suffix;
    }
    BigDecimal exact = new BigDecimal(shown);
    int places = precision < 0 ? 6 : precision;
    return switch (type) {
      case "f", "F", "%" -> exact.setScale(places, RoundingMode.HALF_EVEN).toPlainString() + suffix;
      case "e", "E" -> Printing.scientific(significant(exact, places + 1), places);
      default -> general(exact, Math.max(places, 1));
    };
  }

  /// Without a type, a plain number keeps one decimal, which counts as a digit.
  private String general(BigDecimal exact, int digits) {
    BigDecimal rounded = significant(exact, digits).stripTrailingZeros();
    int kept = type.isEmpty() ? 1 : 0;
    int exponent = Printing.exponent(rounded);
    return exponent < -4 || exponent >= digits - kept
        ? Printing.scientific(rounded, rounded.precision() - 1)
        : rounded.setScale(Math.max(rounded.scale(), kept)).toPlainString();
  }

  private static BigDecimal significant(BigDecimal exact, int digits) {
    return exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  private String group(String number) {
    if (grouping.isEmpty()) {
      return number;
    }
    if ((align.equals("=") && fill.equals("0")) || type.matches("[boxX]")) {
      throw TemplateError.of("Grouping is supported for decimal numbers without leading zeros.");
    }
    StringBuilder grouped = new StringBuilder(number);
    int wholeDigits = number.length() - Texts.stripStart(number, Character::isDigit).length();
    for (int at = wholeDigits - 3; at > 0; at -= 3) {
      grouped.insert(at, grouping);
    }
    return grouped.toString();
  }

  private String pad(String prefix, String body, String usualAlign) {
    int missing = Math.max(0, width - prefix.length() - Texts.length(body));
    return switch (align.isEmpty() ? usualAlign : align) {
      case "<" -> prefix + body + Texts.repeat(fill, missing);
      case "^" ->
          Texts.repeat(fill, missing / 2)
              + prefix
              + body
              + Texts.repeat(fill, missing - missing / 2);
      case "=" -> prefix + Texts.repeat(fill, missing) + body;
      default -> Texts.repeat(fill, missing) + prefix + body;
    };
  }
}
