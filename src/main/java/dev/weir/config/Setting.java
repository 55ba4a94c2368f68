package dev.weir.config;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// One setting, declared once by the part that uses it. `query_slots` is given by the flag
/// `--query-slots`, the variable `WEIR_QUERY_SLOTS`, or that key in `weir.yml`.
///
/// @param fallback the default, as a user would write it
/// @param parser throws `IllegalArgumentException` with what it expects, such as "a whole number"
/// @param otherVariables names that other servers document for it, which rank below `WEIR_*`
public record Setting<T>(
    String name,
    String description,
    String fallback,
    Function<String, T> parser,
    List<String> otherVariables) {
  private static final Pattern SIZE =
      Pattern.compile("(\\d{1,6}) *([KMGT])I?B?", Pattern.CASE_INSENSITIVE);

  public static <T> Setting<T> of(
      String name, String description, String fallback, Function<String, T> parser) {
    return new Setting<>(name, description, fallback, parser, List.of());
  }

  public static Setting<Boolean> flag(String name, String description) {
    return of(
        name,
        description,
        "false",
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true", "yes", "on", "1" -> true;
              case "false", "no", "off", "0" -> false;
              default -> throw new IllegalArgumentException("true or false");
            });
  }

  public static Setting<Integer> integer(
      String name, String description, int fallback, int min, int max) {
    return of(
        name,
        description,
        Integer.toString(fallback),
        text -> {
          if (!text.matches("\\d{1,9}")
              || Integer.parseInt(text) < min
              || Integer.parseInt(text) > max) {
            throw new IllegalArgumentException("a whole number from %d to %d".formatted(min, max));
          }
          return Integer.parseInt(text);
        });
  }

  public static Setting<Long> rows(String name, String description, long fallback) {
    return of(
        name,
        description,
        Long.toString(fallback),
        text -> {
          if (!text.matches("\\d{1,18}")) {
            throw new IllegalArgumentException("a whole number of rows");
          }
          return Long.parseLong(text);
        });
  }

  public static Setting<Duration> seconds(String name, String description, int fallback) {
    return of(
        name,
        description,
        Integer.toString(fallback),
        text -> {
          if (!text.matches("\\d{1,9}(\\.\\d{1,3})?")) {
            throw new IllegalArgumentException("a number of seconds");
          }
          return Duration.ofMillis(new BigDecimal(text).movePointRight(3).longValueExact());
        });
  }

  /// A size in bytes, written as `512MB` or `2GB`, in powers of 1024.
  public static Setting<Long> bytes(String name, String description, String fallback) {
    return of(
        name,
        description,
        fallback,
        text -> {
          Matcher size = SIZE.matcher(text);
          if (!size.matches()) {
            throw new IllegalArgumentException("a size such as 512MB or 2GB");
          }
          return Long.parseLong(size.group(1))
              << (10 * (1 + "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT))));
        });
  }

  /// Items between commas, or a list in `weir.yml`.
  public static <T> Setting<List<T>> list(
      String name, String description, String fallback, Function<String, T> item) {
    return of(
        name,
        description,
        fallback,
        text ->
            Arrays.stream(text.split(",", -1))
                .map(String::strip)
                .filter(each -> !each.isEmpty())
                .map(item)
                .toList());
  }

  public static <T> Setting<Optional<T>> optional(
      String name, String description, Function<String, T> parser) {
    return of(
        name,
        description,
        "",
        text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text)));
  }

  public Setting<T> alsoFrom(String variable) {
    return new Setting<>(
        name,
        description,
        fallback,
        parser,
        Stream.concat(otherVariables.stream(), Stream.of(variable)).toList());
  }

  public String flag() {
    return "--" + name.replace('_', '-');
  }

  /// The environment variables that give it, the strongest first.
  public List<String> variables() {
    return Stream.concat(
            Stream.of("WEIR_" + name.toUpperCase(Locale.ROOT)), otherVariables.stream())
        .toList();
  }
}
