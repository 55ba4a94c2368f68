package dev.weir.lakehouse.load;

import java.time.Month;
import java.time.Year;
import java.util.stream.DoubleStream;

/// Recognises the standard spellings, which most cells have, without making an object: `-12.50`,
/// `1.234,50`, `true`, `2024-02-01` and `2024-02-01 10:00:00.5Z`. DuckDB reads these exactly, once
/// a number has a point and no other mark. Anything else is left to [Numeral] and [Stamp], which
/// also define what these mean.
final class Shape {
  enum Kind {
    OTHER,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    UTC_TIMESTAMP,
    /// Digits that start with a zero, such as `007`.
    CODE,
    NUMBER
  }

  /// As many as a long holds.
  private static final int MOST_DIGITS = 18;

  /// The last power of ten that is an exact double.
  private static final int MOST_DECIMALS = 22;

  private static final int DIGITS_OF_DOUBLE = 15;
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int SECONDS_LENGTH = "2000-01-01T00:00:00".length();
  private static final int MICROS_LENGTH = ".000000".length();
  private static final int FIRST_NUMBER_KEY = 5;
  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(MOST_DECIMALS + 1).toArray();

  private Kind kind = Kind.OTHER;
  private int whole;
  private int scale;
  private long digits;
  private boolean isNegative;
  private boolean hasComma;
  private boolean isGrouped;

  void read(char[] text, int start, int end) {
    Kind found;
    if (start == end) {
      found = Kind.OTHER;
    } else if (text[start] > '9') {
      found =
          isWord(text, start, end, "true") || isWord(text, start, end, "false")
              ? Kind.BOOLEAN
              : Kind.OTHER;
    } else if (end - start >= DATE_LENGTH && text[start + 4] == '-') {
      found = moment(text, start, end);
    } else {
      found = number(text, start, end);
    }
    kind = found;
  }

  Kind kind() {
    return kind;
  }

  /// A number's digits before the mark, without a leading zero.
  int whole() {
    return whole;
  }

  int scale() {
    return scale;
  }

  boolean hasComma() {
    return hasComma;
  }

  /// Whether it has marks between its thousands, and another before its decimals.
  boolean isGrouped() {
    return isGrouped;
  }

  boolean needsRespelling() {
    return kind == Kind.NUMBER && (hasComma || isGrouped);
  }

  /// Close to the number, with its mark taken as the decimal one.
  double approximation() {
    return (isNegative ? -digits : digits) / POWERS[scale];
  }

  /// A small number that two cells share only if they are alike in all but their digits, or -1.
  int key() {
    return switch (kind) {
      case OTHER -> -1;
      case BOOLEAN -> 0;
      case DATE -> 1;
      case TIMESTAMP -> 2;
      case UTC_TIMESTAMP -> 3;
      case CODE -> 4;
      case NUMBER ->
          FIRST_NUMBER_KEY
              + (whole * (MOST_DECIMALS + 1) + scale) * 4
              + (hasComma ? 1 : 0)
              + (isGrouped ? 2 : 0);
    };
  }

  /// False for a number of which a double may not keep every digit.
  boolean isSafeAsDouble() {
    return kind != Kind.NUMBER || whole + scale <= DIGITS_OF_DOUBLE || surelySurvivesDouble();
  }

  /// Whether some double is clearly within half a unit of the last digit. The fused multiplication
  /// gives the quotient's error without rounding it away.
  private boolean surelySurvivesDouble() {
    double power = POWERS[scale];
    double rounded = (double) digits;
    double near = rounded / power;
    double error = Math.fma(near, power, -rounded) - (double) (digits - (long) rounded);
    double step = Math.ulp(near + 2 * Math.ulp(near));
    return step == Math.ulp(near)
        && Math.abs(error - step * power * Math.rint(error / (step * power))) < 0.499;
  }

  private Kind number(char[] text, int start, int end) {
    isNegative = text[start] == '-';
    int first = isNegative ? start + 1 : start;
    int mark = end;
    int groups = 0;
    long value = 0;
    for (int index = first; index < end; index++) {
      char character = text[index];
      if (character >= '0' && character <= '9') {
        if (value >= (long) 1e17) {
          return Kind.OTHER;
        }
        value = value * 10 + (character - '0');
      } else if ((character == '.' || character == ',')
          && (mark == end || closesGroup(text, first, mark, index, groups++))) {
        mark = index;
      } else {
        return Kind.OTHER;
      }
    }
    if (mark == end && text[start] == '0' && end - start > 1) {
      return Kind.CODE;
    }
    if (mark == first
        || mark == end - 1
        || (groups > 0 && text[mark] == text[mark - 4])
        || (text[first] == '0' && mark - first > 1)) {
      return Kind.OTHER;
    }
    digits = value;
    whole = text[first] == '0' ? 0 : mark - first - groups;
    isGrouped = groups > 0;
    scale = Math.max(0, end - mark - 1);
    hasComma = mark < end && text[mark] == ',';
    return whole <= MOST_DIGITS && scale <= MOST_DECIMALS ? Kind.NUMBER : Kind.OTHER;
  }

  /// Whether the mark at `mark`, with the next at `next`, stands between thousands.
  private static boolean closesGroup(char[] text, int first, int mark, int next, int earlier) {
    return next - mark == 4
        && (earlier == 0 ? mark > first && mark - first <= 3 : text[mark] == text[mark - 4]);
  }

  private static Kind moment(char[] text, int start, int end) {
    int century = pair(text, start);
    int year = pair(text, start + 2);
    int month = pair(text, start + 5);
    int day = pair(text, start + 8);
    if (century < 1
        || century > 99
        || year > 99
        || text[start + 7] != '-'
        || month < 1
        || month > 12
        || day < 1
        || (day > 28 && day > Month.of(month).length(Year.isLeap(century * 100L + year)))) {
      return Kind.OTHER;
    }
    if (end - start == DATE_LENGTH) {
      return Kind.DATE;
    }
    if (end - start < SECONDS_LENGTH
        || (text[start + 10] != 'T' && text[start + 10] != ' ')
        || text[start + 13] != ':'
        || text[start + 16] != ':'
        || pair(text, start + 11) > 23
        || pair(text, start + 14) > 59
        || pair(text, start + 17) > 59) {
      return Kind.OTHER;
    }
    int seconds = start + SECONDS_LENGTH;
    int zone = seconds;
    if (zone < end && text[zone] == '.') {
      do {
        zone++;
      } while (zone < end && text[zone] >= '0' && text[zone] <= '9');
      if (zone == seconds + 1 || zone > seconds + MICROS_LENGTH) {
        return Kind.OTHER;
      }
    }
    if (zone == end) {
      return Kind.TIMESTAMP;
    }
    boolean isUtc =
        text[zone] == 'Z'
            ? end - zone == 1
            : end - zone == 3 && text[zone] == '+' && pair(text, zone + 1) == 0;
    return isUtc ? Kind.UTC_TIMESTAMP : Kind.OTHER;
  }

  /// Over 99 unless both are digits.
  private static int pair(char[] text, int start) {
    int tens = text[start] - '0';
    int ones = text[start + 1] - '0';
    return tens < 0 || tens > 9 || ones < 0 || ones > 9 ? 100 : tens * 10 + ones;
  }

  private static boolean isWord(char[] text, int start, int end, String lowerCase) {
    if (end - start != lowerCase.length()) {
      return false;
    }
    for (int index = start; index < end; index++) {
      if ((text[index] | ' ') != lowerCase.charAt(index - start)) {
        return false;
      }
    }
    return true;
  }
}
