package dev.weir.grids;

import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;
import java.util.Optional;

/// The calendars of the CF conventions. Each numbers its days from an origin of its own.
public enum Calendar {
  /// Julian until 4 October 1582, and Gregorian from the next day, the 15th.
  STANDARD,
  PROLEPTIC_GREGORIAN,
  JULIAN,
  NO_LEAP,
  ALL_LEAP,
  DAYS_360;

  /// A date as written, which other calendars need not have.
  record Day(int year, int month, int day) {}

  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

  /// The Julian 1 January of year 0, in days from the Gregorian 1970-01-01.
  private static final long JULIAN_ORIGIN = -719_530;

  private static final int DAYS_IN_FOUR_YEARS = 1461;

  static Optional<Calendar> named(String name) {
    return switch (name.strip().toLowerCase(Locale.ROOT)) {
      case "standard", "gregorian" -> Optional.of(STANDARD);
      case "proleptic_gregorian" -> Optional.of(PROLEPTIC_GREGORIAN);
      case "julian" -> Optional.of(JULIAN);
      case "noleap", "365_day" -> Optional.of(NO_LEAP);
      case "all_leap", "366_day" -> Optional.of(ALL_LEAP);
      case "360_day" -> Optional.of(DAYS_360);
      default -> Optional.empty();
    };
  }

  /// Its name in the conventions.
  public String label() {
    return switch (this) {
      case NO_LEAP -> "noleap";
      case DAYS_360 -> "360_day";
      case STANDARD, PROLEPTIC_GREGORIAN, JULIAN, ALL_LEAP -> name().toLowerCase(Locale.ROOT);
    };
  }

  boolean has(Day date) {
    return date.month() >= 1 && date.month() <= 12 && date.equals(date(number(date)));
  }

  /// A day past the end of its month runs on into the next.
  long number(Day date) {
    long year = date.year();
    return switch (this) {
      case STANDARD ->
          PROLEPTIC_GREGORIAN.number(date) >= FIRST_GREGORIAN_DAY
              ? PROLEPTIC_GREGORIAN.number(date)
              : JULIAN.number(date);
      case PROLEPTIC_GREGORIAN ->
          LocalDate.of(date.year(), date.month(), 1).toEpochDay() + date.day() - 1;
      case JULIAN ->
          JULIAN_ORIGIN + 365 * year + Math.ceilDiv(year, 4) + daysBefore(date, year % 4 == 0);
      case NO_LEAP -> 365 * year + daysBefore(date, false);
      case ALL_LEAP -> 366 * year + daysBefore(date, true);
      case DAYS_360 -> 360 * year + 30L * (date.month() - 1) + date.day() - 1;
    };
  }

  Day date(long number) {
    return switch (this) {
      case STANDARD -> (number >= FIRST_GREGORIAN_DAY ? PROLEPTIC_GREGORIAN : JULIAN).date(number);
      case PROLEPTIC_GREGORIAN -> {
        LocalDate date = LocalDate.ofEpochDay(number);
        yield new Day(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
      }
      case JULIAN -> {
        long year = Math.floorDiv(4 * (number - JULIAN_ORIGIN), DAYS_IN_FOUR_YEARS);
        yield inYear(year, (int) (number - number(new Day((int) year, 1, 1))), year % 4 == 0);
      }
      case NO_LEAP -> inYear(Math.floorDiv(number, 365), Math.floorMod(number, 365), false);
      case ALL_LEAP -> inYear(Math.floorDiv(number, 366), Math.floorMod(number, 366), true);
      case DAYS_360 ->
          new Day(
              (int) Math.floorDiv(number, 360),
              Math.floorMod(number, 360) / 30 + 1,
              Math.floorMod(number, 30) + 1);
    };
  }

  private static int daysBefore(Day date, boolean isLeapYear) {
    return Month.of(date.month()).firstDayOfYear(isLeapYear) + date.day() - 2;
  }

  private static Day inYear(long year, int daysBefore, boolean isLeapYear) {
    LocalDate alike = LocalDate.ofYearDay(isLeapYear ? 2000 : 2001, daysBefore + 1);
    return new Day((int) year, alike.getMonthValue(), alike.getDayOfMonth());
  }
}
