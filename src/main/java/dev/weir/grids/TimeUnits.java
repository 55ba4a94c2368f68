package dev.weir.grids;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// CF's `<unit> since <origin>`, in a calendar.
public record TimeUnits(double secondsPerUnit, Stamp origin, Calendar calendar) {
  public static final TimeUnits EPOCH_SECONDS =
      new TimeUnits(1, new Stamp(new Calendar.Day(1970, 1, 1), 0), Calendar.PROLEPTIC_GREGORIAN);

  private static final Pattern SINCE =
      Pattern.compile("\\s*(\\w+)\\s+since\\s+(.*)", Pattern.CASE_INSENSITIVE);

  private static final Pattern NEGATIVE_YEAR = Pattern.compile("^-\\d{1,5}(?=-)");

  /// About 300,000 years.
  private static final double MOST_SECONDS = 1e13;

  public static boolean looksLike(String units) {
    return SINCE.matcher(units).matches();
  }

  /// Nothing if these are not units of a fixed length since a date, as months and years are not.
  public static Optional<TimeUnits> parse(String units, String calendarName) {
    Matcher since = SINCE.matcher(units);
    if (!since.matches()) {
      return Optional.empty();
    }
    Calendar calendar =
        Calendar.named(calendarName)
            .orElseThrow(
                () ->
                    Refusal.of(
                            CommonCode.UNSUPPORTED,
                            "The calendar '%s' is not supported.",
                            calendarName)
                        .next(
                            "These are: standard, proleptic_gregorian, julian, noleap, all_leap and"
                                + " 360_day."));
    double seconds =
        switch (since.group(1).toLowerCase(Locale.ROOT)) {
          case "nanoseconds", "nanosecond", "ns" -> 1e-9;
          case "microseconds", "microsecond", "us" -> 1e-6;
          case "milliseconds", "millisecond", "msecs", "msec", "ms" -> 1e-3;
          case "seconds", "second", "secs", "sec", "s" -> 1;
          case "minutes", "minute", "mins", "min" -> 60;
          case "hours", "hour", "hrs", "hr", "h" -> 3600;
          case "days", "day", "d" -> 86_400;
          case "months", "month" -> calendar == Calendar.DAYS_360 ? 30 * 86_400 : 0;
          default -> 0;
        };
    if (seconds == 0) {
      return Optional.empty();
    }
    // An origin may leave out its day, or its month as well.
    String written =
        since
            .group(2)
            .strip()
            .replaceFirst("^(\\d{1,4})$", "$1-1")
            .replaceFirst("^(\\d{1,4}-\\d\\d?)$", "$1-1");
    Stamp origin =
        Stamp.parse(countingYearZero(written, calendar), calendar)
            .filter(stamp -> calendar.has(stamp.date()))
            .orElseThrow(
                () ->
                    Refusal.of(
                        CommonCode.UNSUPPORTED,
                        "The time units '%s' name no date of the %s calendar.",
                        units,
                        calendarName));
    return Optional.of(new TimeUnits(seconds, origin, calendar));
  }

  /// In the calendars of history the year before 1 is written -1. Stamps call it 0, as ISO 8601
  /// does.
  private static String countingYearZero(String date, Calendar calendar) {
    return calendar == Calendar.STANDARD || calendar == Calendar.JULIAN
        ? NEGATIVE_YEAR
            .matcher(date)
            .replaceFirst(year -> Integer.toString(Integer.parseInt(year.group()) + 1))
        : date;
  }

  public Stamp decode(double value) {
    double seconds = value * secondsPerUnit;
    if (!(Math.abs(seconds) < MOST_SECONDS)) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "The time %s is out of range.", value);
    }
    // An hour written in days falls a rounding error short of the hour.
    double nearest = Math.rint(seconds);
    if (Math.abs(seconds - nearest) <= 2 * Math.ulp(seconds)) {
      seconds = nearest;
    }
    double days = Math.floor(seconds / 86_400);
    return Stamp.of(
        calendar,
        calendar.number(origin.date()) + (long) days,
        origin.microOfDay() + Math.round((seconds - days * 86_400) * 1e6));
  }

  /// A time that a caller gave: epoch seconds, or ISO 8601 in this calendar.
  public Stamp parseArgument(String text) {
    return Unpacking.number(text)
        .map(seconds -> EPOCH_SECONDS.decode(seconds.doubleValue()))
        .or(() -> Stamp.parse(text, calendar))
        .orElseThrow(
            () ->
                Refusal.of(
                        CommonCode.INVALID_ARGUMENT,
                        "The time '%s' is not a date of the grid's calendar.",
                        text)
                    .next(
                        "Give epoch seconds, or ISO 8601 such as 2020-02-29 or"
                            + " 2020-02-29T12:00:00Z."));
  }
}
