package dev.weir.lakehouse.load;

import dev.weir.lakehouse.load.Reading.DecimalMark;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A number as someone wrote it, brought to plain spelling with no digit lost.
///
/// @param plain with a point, and no marks between the thousands
/// @param whole the digits before the point, without leading zeros
/// @param scale the digits after it
/// @param isCode written as codes and phone numbers are: `007`, `+31201234567`, `12E3`, `12 345`
record Numeral(String plain, int whole, int scale, boolean hasExponent, boolean isCode) {
  private static final int LONGEST = 400;
  private static final int SHORTEST_PHONE_NUMBER = 7;
  private static final String GROUPS =
      "[-+\u2212]?[1-9]\\d{0,2}(?:([%s '\u2019\u00A0\u202F])\\d{3})(?:\\1\\d{3})*(?:[%s]\\d+)?";
  private static final Pattern GROUPED_WITH_POINT = Pattern.compile(GROUPS.formatted(",", "."));

  /// `1,23,456.50`, as in India.
  private static final Pattern LAKHS = Pattern.compile("-?[1-9]\\d?(,\\d\\d)+,\\d{3}(\\.\\d+)?");

  private static final Pattern GROUPED_WITH_COMMA = Pattern.compile(GROUPS.formatted(".", ","));

  /// `(8.75)` and `8.75-`. Without decimals, these may as well be footnotes or codes.
  private static final Pattern ACCOUNTING = Pattern.compile("\\((\\d.*)\\)|(\\d.*)-");

  private static final Pattern EXPONENT = Pattern.compile("[eE][-+]?\\d{1,3}");

  /// Null for text that is no number with this decimal mark.
  static @Nullable Numeral parse(String text, DecimalMark mark) {
    if (text.length() > LONGEST) {
      return null;
    }
    char point = mark == DecimalMark.POINT ? '.' : ',';
    Numeral simple = ungrouped(text, point);
    if (simple != null) {
      return simple;
    }
    if (text.isEmpty() || Character.isLetter(text.charAt(0))) {
      return null;
    }
    Matcher negative = ACCOUNTING.matcher(text);
    if (negative.matches()) {
      Numeral amount =
          parse("-" + Objects.requireNonNullElse(negative.group(1), negative.group(2)), mark);
      return amount == null || amount.scale == 0 ? null : amount;
    }
    if (mark == DecimalMark.POINT && LAKHS.matcher(text).matches()) {
      return ungrouped(text.replace(",", ""), point);
    }
    Matcher grouped =
        (mark == DecimalMark.POINT ? GROUPED_WITH_POINT : GROUPED_WITH_COMMA).matcher(text);
    Numeral joined =
        grouped.matches() ? ungrouped(text.replace(grouped.group(1), ""), point) : null;
    return joined != null && joined.scale == 0 && grouped.group(1).equals(" ")
        ? new Numeral(joined.plain, joined.whole, 0, false, true)
        : joined;
  }

  private static @Nullable Numeral ungrouped(String text, char point) {
    char sign = text.isEmpty() ? ' ' : text.charAt(0);
    int start = sign == '-' || sign == '+' || sign == '\u2212' ? 1 : 0;
    int wholeEnd = endOfDigits(text, start);
    boolean hasPoint = wholeEnd < text.length() && text.charAt(wholeEnd) == point;
    int end = hasPoint ? endOfDigits(text, wholeEnd + 1) : wholeEnd;
    int scale = hasPoint ? end - wholeEnd - 1 : 0;
    boolean hasExponent = end < text.length();
    if ((hasPoint ? scale == 0 : wholeEnd == start)
        || (hasExponent && !EXPONENT.matcher(text).region(end, text.length()).matches())) {
      return null;
    }
    int significant = start;
    while (significant < wholeEnd && text.charAt(significant) == '0') {
      significant++;
    }
    boolean isCode =
        (significant > start && wholeEnd - start > 1)
            || (!hasPoint && sign == '+' && wholeEnd > SHORTEST_PHONE_NUMBER)
            || (!hasPoint && hasExponent && Character.isDigit(text.charAt(end + 1)));
    String plain = hasPoint ? text.replace(point, '.') : text;
    return new Numeral(
        sign == '\u2212' ? plain.replace(sign, '-') : plain,
        wholeEnd - significant,
        scale,
        hasExponent,
        isCode);
  }

  private static int endOfDigits(String text, int start) {
    int end = start;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }

  BigDecimal value() {
    return new BigDecimal(plain);
  }

  /// Whether the nearest double, shown to as many digits, is this number again.
  boolean survivesDouble() {
    if (!hasExponent && whole + scale <= 15) {
      return true;
    }
    BigDecimal value = value();
    double nearest = Double.parseDouble(plain);
    return Double.isFinite(nearest)
        && new BigDecimal(nearest)
                .round(
                    new MathContext(value.stripTrailingZeros().precision(), RoundingMode.HALF_EVEN))
                .compareTo(value)
            == 0;
  }
}
