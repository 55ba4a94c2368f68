package dev.weir.grids;

import com.google.common.base.Strings;
import dev.weir.table.Value;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A date and a time in UTC as written, in no particular calendar. Stamps sort as they read.
public record Stamp(Calendar.Day date, long microOfDay) implements Comparable<Stamp> {
  static final long MICROS_PER_DAY = 86_400_000_000L;

  /// ISO 8601, and the looser forms that CF allows, such as `1-1-1 0:0:0 -6`.
  private static final Pattern WRITTEN =
      Pattern.compile(
          """
          (?<year>[+-]?\\d{1,5})-(?<month>\\d\\d?)-(?<day>\\d\\d?)
          (?:(?:T|\\s+)(?<hour>[01]?\\d|2[0-4])(?::(?<minute>[0-5]?\\d)(?::(?<second>[0-6]?\\d(?:\\.\\d*)?))?)?)?
          \\s*(?:Z|UTC|GMT)?\\s*(?:(?<sign>[+-]|(?<=\\s))(?<zoneHour>\\d\\d?)(?::?(?<zoneMinute>\\d\\d))?)?
          """,
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

  private static final Comparator<Stamp> ORDER =
      Comparator.<Stamp>comparingInt(stamp -> stamp.date.year())
          .thenComparingInt(stamp -> stamp.date.month())
          .thenComparingInt(stamp -> stamp.date.day())
          .thenComparingLong(Stamp::microOfDay);

  /// Reads a date that `calendar` or the Gregorian one has, and moves it to UTC.
  public static Optional<Stamp> parse(String text, Calendar calendar) {
    Matcher parts = WRITTEN.matcher(text.strip());
    if (!parts.matches()) {
      return Optional.empty();
    }
    Calendar.Day date =
        new Calendar.Day(
            (int) part(parts, "year"), (int) part(parts, "month"), (int) part(parts, "day"));
    double zone =
        ("-".equals(parts.group("sign")) ? -60 : 60)
            * (60 * part(parts, "zoneHour") + part(parts, "zoneMinute"));
    long micros =
        Math.round(
            1e6
                * (3600 * part(parts, "hour")
                    + 60 * part(parts, "minute")
                    + part(parts, "second")
                    - zone));
    return Stream.of(calendar, Calendar.PROLEPTIC_GREGORIAN)
        .filter(each -> each.has(date))
        .findFirst()
        .map(each -> of(each, each.number(date), micros));
  }

  static Stamp of(Calendar calendar, long day, long micros) {
    return new Stamp(
        calendar.date(day + Math.floorDiv(micros, MICROS_PER_DAY)),
        Math.floorMod(micros, MICROS_PER_DAY));
  }

  private static double part(Matcher parts, String name) {
    String digits = parts.group(name);
    return digits == null ? 0 : Double.parseDouble(digits);
  }

  /// The Gregorian date that reads the same, or NULL if there is none.
  public Value epochSeconds() {
    Calendar gregorian = Calendar.PROLEPTIC_GREGORIAN;
    return gregorian.has(date)
        ? Value.of((double) (gregorian.number(date) * 86_400) + microOfDay / 1e6)
        : Value.NULL;
  }

  @Override
  public int compareTo(Stamp other) {
    return ORDER.compare(this, other);
  }

  @Override
  public String toString() {
    String time = DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(microOfDay * 1000));
    return (date.year() < 0 ? "-" : "")
        + padded(Math.abs(date.year()), 4)
        + "-"
        + padded(date.month(), 2)
        + "-"
        + padded(date.day(), 2)
        + "T"
        + time
        + "Z";
  }

  private static String padded(int number, int digits) {
    return Strings.padStart(Integer.toString(number), digits, '0');
  }
}
