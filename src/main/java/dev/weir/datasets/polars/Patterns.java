package dev.weir.datasets.polars;

import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Regular expressions and date formats, from Rust's dialects to DuckDB's.
final class Patterns {
  private static final Pattern REGEX_PIECE =
      Pattern.compile("\\\\.|\\[:\\^?[a-z]+:]|\\[\\^?]?|&&|--|~~|.", Pattern.DOTALL);
  private static final Pattern DIRECTIVE = Pattern.compile("%[-_.:#0-9]*.?", Pattern.DOTALL);
  private static final Pattern SAME_DIRECTIVE = Pattern.compile("%[YmdHIMSpbBaAj%]");
  private static final Pattern SAME_WHEN_WRITING = Pattern.compile("%[yUWuwVG]|%-[dmHIMSj]");

  /// In Rust these classes cover all of Unicode, and in RE2 only ASCII.
  private static final Map<String, String> CLASSES =
      Map.of("\\w", "\\pL\\pM\\p{Nd}\\p{Nl}\\p{Pc}", "\\d", "\\p{Nd}", "\\s", "\\t-\\r\\x85\\pZ");

  private Patterns() {}

  static String regex(String pattern) {
    StringBuilder translated = new StringBuilder();
    boolean isInClass = false;
    for (Matcher match = REGEX_PIECE.matcher(pattern); match.find(); ) {
      String piece = match.group();
      String members = CLASSES.get(piece.toLowerCase(Locale.ROOT));
      boolean isNegated = members != null && !CLASSES.containsKey(piece);
      boolean opensClass = piece.startsWith("[") && !piece.startsWith("[:");
      if (piece.matches("\\\\[bB<>]")
          || (isInClass && (isNegated || opensClass || piece.matches("&&|--|~~")))) {
        throw Invalid.unsupported("'" + piece + "' at this place in a regular expression")
            .next("Use plain classes, and (^|\\W) or (\\W|$) for the edge of a word.");
      }
      translated.append(
          members == null ? piece : isInClass ? members : (isNegated ? "[^" : "[") + members + "]");
      isInClass = opensClass || (isInClass && !piece.equals("]"));
    }
    return translated.toString();
  }

  static String forWriting(String format) {
    return directives(
        format,
        directive ->
            switch (directive) {
              case "%f", "%9f" -> "%f000";
              case "%.3f", "%3f" -> directive.replace("%", "").replace("3f", "%g");
              case "%.6f", "%6f" -> directive.replace("%", "").replace("6f", "%f");
              case "%D" -> "%m/%d/%y";
              default ->
                  SAME_WHEN_WRITING.matcher(directive).matches() ? directive : eitherWay(directive);
            });
  }

  static String forReading(String format) {
    return directives(format, Patterns::eitherWay);
  }

  private static String eitherWay(String directive) {
    return switch (directive) {
      case "%F" -> "%Y-%m-%d";
      case "%T" -> "%H:%M:%S";
      case "%R" -> "%H:%M";
      case "%h" -> "%b";
      case String _ when SAME_DIRECTIVE.matcher(directive).matches() -> directive;
      default ->
          throw Invalid.unsupported("'" + directive + "' in this date format")
              .next("Use directives such as %%Y, %%m, %%d, %%H, %%M and %%S.");
    };
  }

  private static String directives(String format, UnaryOperator<String> translation) {
    return DIRECTIVE.matcher(format).replaceAll(match -> translation.apply(match.group()));
  }
}
