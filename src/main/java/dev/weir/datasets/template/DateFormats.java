package dev.weir.datasets.template;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Python's `strftime` and `strptime`, in English and without time zones.
public final class DateFormats {
  private static final Pattern PIECE = Pattern.compile("%(-?)(.?)|[^%]+", Pattern.DOTALL);

  /// What `strptime` accepts for each directive, the longest reading first.
  private static final Map<String, String> READINGS =
      Map.ofEntries(
          Map.entry("Y", "\\d{4}"),
          Map.entry("y", "\\d{2}"),
          Map.entry("m", "1[0-2]|0?[1-9]"),
          Map.entry("I", "1[0-2]|0?[1-9]"),
          Map.entry("d", "3[01]|[12]\\d|[0 ]?[1-9]"),
          Map.entry("j", "36[0-6]|3[0-5]\\d|[0-2]?\\d?\\d"),
          Map.entry("H", "2[0-3]|[01]?\\d"),
          Map.entry("M", "[0-5]?\\d"),
          Map.entry("S", "[0-5]?\\d"),
          Map.entry("f", "\\d{1,6}"),
          Map.entry("p", "am|pm"),
          Map.entry("b", "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"),
          Map.entry(
              "B",
              "january|february|march|april|may|june|july|august|september|october|november|december"),
          Map.entry("a", "mon|tue|wed|thu|fri|sat|sun"),
          Map.entry("A", "(?:mon|tues|wednes|thurs|fri|satur|sun)day"),
          Map.entry("%", "%"));

  private DateFormats() {}

  public static String strftime(LocalDateTime moment, String format) {
    StringBuilder text = new StringBuilder();
    Matcher piece = PIECE.matcher(format);
    while (piece.find()) {
      String directive = piece.group(2);
      String written = directive == null ? piece.group() : write(moment, directive);
      Budget.append(
          text, "-".equals(piece.group(1)) ? written.replaceFirst("^[0 ]+(?=.)", "") : written);
    }
    return text.toString();
  }

  /// Empty if `text` does not follow the format, or names a day that does not exist.
  public static Optional<LocalDateTime> strptime(String text, String format) {
    List<String> directives = new ArrayList<>();
    StringBuilder pattern = new StringBuilder();
    Matcher piece = PIECE.matcher(format);
    while (piece.find()) {
      String directive = piece.group(2);
      if (directive == null) {
        pattern.append(
            Texts.join("\\s+", List.of(piece.group().split("\\s+", -1)), Pattern::quote));
      } else if (READINGS.containsKey(directive)) {
        directives.add(directive);
        pattern.append('(').append(READINGS.get(directive)).append(')');
      } else {
        throw unknown(directive);
      }
    }
    Matcher match = Pattern.compile(pattern.toString(), Pattern.CASE_INSENSITIVE).matcher(text);
    if (!match.lookingAt() || match.end() < text.length()) {
      return Optional.empty();
    }
    Map<String, Integer> read = new HashMap<>();
    for (int at = 0; at < directives.size(); at++) {
      read(directives.get(at), match.group(at + 1).strip().toLowerCase(Locale.ROOT), read);
    }
    return assemble(read);
  }

  private static void read(String directive, String text, Map<String, Integer> read) {
    switch (directive) {
      case "a", "A", "%" -> {}
      case "b", "B" ->
          read.put(
              "m", Objects.requireNonNull(READINGS.get("b")).indexOf(text.substring(0, 3)) / 4 + 1);
      case "p" -> read.put("p", text.equals("pm") ? 12 : 0);
      case "y" ->
          read.put("Y", Integer.parseInt(text) + (Integer.parseInt(text) < 69 ? 2000 : 1900));
      case "f" -> read.put("f", Integer.parseInt(text + "0".repeat(9 - text.length())));
      default -> read.put(directive, Integer.parseInt(text));
    }
  }

  private static Optional<LocalDateTime> assemble(Map<String, Integer> read) {
    int year = read.getOrDefault("Y", 1900);
    int hour =
        read.containsKey("I")
            ? read.get("I") % 12 + read.getOrDefault("p", 0)
            : read.getOrDefault("H", 0);
    try {
      LocalDate day =
          read.containsKey("j")
              ? LocalDate.ofYearDay(year, read.get("j"))
              : LocalDate.of(year, read.getOrDefault("m", 1), read.getOrDefault("d", 1));
      return Optional.of(
              day.atTime(
                  hour,
                  read.getOrDefault("M", 0),
                  read.getOrDefault("S", 0),
                  read.getOrDefault("f", 0)))
          .filter(_ -> year > 0);
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  private static String write(LocalDateTime moment, String directive) {
    int weekday = moment.getDayOfWeek().getValue();
    return switch (directive) {
      case "Y" -> padded(moment.getYear(), 4);
      case "y" -> padded(moment.getYear() % 100, 2);
      case "C" -> padded(moment.getYear() / 100, 2);
      case "m" -> padded(moment.getMonthValue(), 2);
      case "d" -> padded(moment.getDayOfMonth(), 2);
      case "e" -> (moment.getDayOfMonth() < 10 ? " " : "") + moment.getDayOfMonth();
      case "j" -> padded(moment.getDayOfYear(), 3);
      case "H" -> padded(moment.getHour(), 2);
      case "I" -> padded(moment.get(ChronoField.CLOCK_HOUR_OF_AMPM), 2);
      case "M" -> padded(moment.getMinute(), 2);
      case "S" -> padded(moment.get(ChronoField.SECOND_OF_MINUTE), 2);
      case "f" -> padded(moment.get(ChronoField.MICRO_OF_SECOND), 6);
      case "p" -> moment.getHour() < 12 ? "AM" : "PM";
      case "B" -> Texts.capitalize(moment.getMonth().name());
      case "A" -> Texts.capitalize(moment.getDayOfWeek().name());
      case "b", "h" -> write(moment, "B").substring(0, 3);
      case "a" -> write(moment, "A").substring(0, 3);
      case "u" -> padded(weekday, 1);
      case "w" -> padded(weekday % 7, 1);
      case "U" -> padded((moment.getDayOfYear() + 6 - weekday % 7) / 7, 2);
      case "W" -> padded((moment.getDayOfYear() + 7 - weekday) / 7, 2);
      case "V" -> padded(moment.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2);
      case "G" -> padded(moment.get(IsoFields.WEEK_BASED_YEAR), 4);
      case "F" -> strftime(moment, "%Y-%m-%d");
      case "T", "X" -> strftime(moment, "%H:%M:%S");
      case "R" -> strftime(moment, "%H:%M");
      case "D", "x" -> strftime(moment, "%m/%d/%y");
      case "c" -> strftime(moment, "%a %b %e %T %Y");
      case "z", "Z" -> "";
      case "%" -> "%";
      default -> throw unknown(directive);
    };
  }

  private static String padded(int number, int width) {
    String digits = Integer.toString(number);
    return Texts.repeat("0", width - digits.length()) + digits;
  }

  private static TemplateError unknown(String directive) {
    return TemplateError.of(
        "'%%%s' is not supported in this date format. Use directives such as %%Y, %%m and %%d.",
        directive);
  }
}
