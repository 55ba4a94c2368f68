package dev.weir.lakehouse.load;

import static java.util.Objects.requireNonNull;

import dev.weir.lakehouse.load.Reading.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A date, a time of day or both, as someone wrote it.
record Stamp(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable ZoneOffset offset) {
  private static final Pattern DATE =
      Pattern.compile(
          "(\\d{1,4}|\\p{Alpha}{3,9})(?:[-/.]|\\.? )(\\d{1,2}|\\p{Alpha}{3,9})(?:[-/.]|[.,]?"
              + " )(\\d{1,4})(?:$|[Tt]|,? +)");
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?(?:[ \u202F]?([AP])M)?"
              + " ?(Z|UTC|[-+]\\d\\d(?::?\\d\\d)?)?");
  private static final int DATE_LENGTH = "2000-01-01".length();
  private static final int SECONDS_LENGTH = "2000-01-01T00:00:00".length();

  /// Null for text that is none, with day and month in this order. A year needs its four digits.
  static @Nullable Stamp parse(String text, DateOrder order) {
    try {
      Stamp standard = standard(text);
      if (standard != null) {
        return standard;
      }
      Matcher date = DATE.matcher(text);
      if (!date.lookingAt()) {
        return timeOn(null, text);
      }
      LocalDate day = date(date.group(1), date.group(2), date.group(3), order);
      if (day == null) {
        return null;
      }
      return date.end() == text.length()
          ? new Stamp(day, null, null)
          : timeOn(day, text.substring(date.end()));
    } catch (DateTimeException | NumberFormatException _) {
      return null;
    }
  }

  /// The usual spellings, without the cost of a pattern.
  private static @Nullable Stamp standard(String text) {
    if (text.length() < DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
      return null;
    }
    LocalDate day =
        LocalDate.of(Integer.parseUnsignedInt(text, 0, 4, 10), pair(text, 5), pair(text, 8));
    if (text.length() == DATE_LENGTH) {
      return new Stamp(day, null, null);
    }
    boolean isUtc = text.endsWith("Z");
    if (text.length() != SECONDS_LENGTH + (isUtc ? 1 : 0)
        || "T ".indexOf(text.charAt(10)) < 0
        || text.charAt(13) != ':'
        || text.charAt(16) != ':') {
      return null;
    }
    return new Stamp(
        day,
        LocalTime.of(pair(text, 11), pair(text, 14), pair(text, 17)),
        isUtc ? ZoneOffset.UTC : null);
  }

  private static int pair(String text, int start) {
    return Integer.parseUnsignedInt(text, start, start + 2, 10);
  }

  private static @Nullable LocalDate date(
      String first, String second, String third, DateOrder order) {
    if (first.length() == 4 && !isWord(first)) {
      return third.length() > 2
          ? null
          : LocalDate.of(Integer.parseInt(first), month(second), Integer.parseInt(third));
    }
    if (third.length() != 4) {
      return null;
    }
    boolean isMonthFirst = isWord(first) || (!isWord(second) && order == DateOrder.MDY);
    return LocalDate.of(
        Integer.parseInt(third),
        month(isMonthFirst ? first : second),
        Integer.parseInt(isMonthFirst ? second : first));
  }

  private static boolean isWord(String part) {
    return Character.isLetter(part.charAt(0));
  }

  private static int month(String part) {
    for (java.time.Month month : java.time.Month.values()) {
      if (month.name().regionMatches(true, 0, part, 0, part.length())) {
        return month.getValue();
      }
    }
    return Integer.parseInt(part);
  }

  private static @Nullable Stamp timeOn(@Nullable LocalDate day, String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return null;
    }
    int hour = Integer.parseInt(time.group(1));
    String half = time.group(5);
    String zone = time.group(6);
    if ((half != null && hour > 12) || (day == null && zone != null)) {
      return null;
    }
    String fraction = Objects.requireNonNullElse(time.group(4), "");
    return new Stamp(
        day,
        LocalTime.of(
            half == null ? hour : hour % 12 + (half.equalsIgnoreCase("P") ? 12 : 0),
            Integer.parseInt(time.group(2)),
            Integer.parseInt(Objects.requireNonNullElse(time.group(3), "0")),
            Integer.parseInt(fraction + "0".repeat(9 - fraction.length()))),
        zone == null ? null : isWord(zone) ? ZoneOffset.UTC : ZoneOffset.of(zone));
  }

  boolean hasNanos() {
    return time != null && time.toNanoOfDay() % 1000 != 0;
  }

  /// In UTC if it has an offset.
  LocalDateTime dateTime() {
    LocalDateTime local = requireNonNull(date).atTime(time == null ? LocalTime.MIDNIGHT : time);
    return offset == null ? local : local.minusSeconds(offset.getTotalSeconds());
  }
}
