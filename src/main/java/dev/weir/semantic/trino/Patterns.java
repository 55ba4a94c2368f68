package dev.weir.semantic.trino;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression.Literal;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.table.Value;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// Writes the functions of regular expressions. DuckDB's are RE2's and Trino's are like Java's, so
/// a pattern is taken only if it keeps to what both read alike, or can be made to.
final class Patterns {
  private static final Pattern TOKEN =
      Pattern.compile("\\\\.|\\(\\?:?|\\{\\d+(?:,\\d*)?}|&&|.", Pattern.DOTALL);

  /// These are ASCII in RE2, and Unicode in Trino.
  private static final Map<String, String> CLASSES =
      Map.of("\\d", "0-9", "\\w", "0-9A-Za-z_", "\\s", "\\t\\n\\f\\r ");

  private Patterns() {}

  static Sql of(Term term) {
    Sql text = term.argument(0).as(Kind.TEXT);
    String source =
        term.argument(1)
            .constantText()
            .orElseThrow(() -> term.unsupportedWith("with a pattern that is not a constant"));
    // DuckDB refuses a pattern that RE2 cannot read.
    ValueType _ = term.type();
    String translated = translated(term, source);
    Sql pattern = Sql.literal(translated);
    if (term.is(Scalar.REGEXP_LIKE)) {
      return Sql.of("regexp_like(%s, %s)", text, pattern);
    }
    if (term.is(Scalar.REGEXP_EXTRACT)) {
      return Sql.of("coalesce(regexp_extract(%s, %s), substr(%s, 1, 0))", text, pattern, text);
    }
    Term findsNothing =
        term.part(Scalar.REGEXP_LIKE.of(Literal.text(""), term.argument(1).expression()));
    if (findsNothing.constant().equals(Optional.of(Value.of(true)))) {
      throw term.unsupportedWith("with a pattern that matches the empty text");
    }
    return term.is(Scalar.REGEXP_COUNT)
        ? Sql.of("regexp_count(%s, %s)", text, pattern)
        : Sql.of("regexp_replace(%s, %s, %s)", text, pattern, Sql.literal(replacement(term)));
  }

  private static String translated(Term term, String source) {
    StringBuilder pattern = new StringBuilder();
    boolean isInClass = false;
    for (String token : TOKEN.matcher(source).results().map(MatchResult::group).toList()) {
      String members = CLASSES.get(token.toLowerCase(Locale.ROOT));
      if (members != null && CLASSES.containsKey(token)) {
        pattern.append(isInClass ? members : "[" + members + "]");
      } else if (members != null && !isInClass) {
        pattern.append("[^").append(members).append(']');
      } else if (token.matches("\\\\[^\\p{Punct} tnr]|\\(\\?")
          || (isInClass ? token.matches("\\[|&&") : token.matches("[]{]"))) {
        throw term.unsupportedWith("with '" + token + "' in its pattern");
      } else {
        // Trino's $ also matches before a last line end.
        pattern.append(token.equals("$") && !isInClass ? "\\z" : token);
        isInClass = token.equals("[") || (isInClass && !token.equals("]"));
      }
    }
    return pattern.toString();
  }

  /// A group is `\1` in RE2, and `$1` in Trino, which would take a digit after it for part of the
  /// number.
  private static String replacement(Term term) {
    String given =
        term.argument(2)
            .constantText()
            .filter(text -> text.matches("(?s)(?:[^\\\\]|\\\\\\d)*+"))
            .orElseThrow(
                () ->
                    term.unsupportedWith(
                        "with a replacement that is not a constant, or has a backslash before no"
                            + " digit"));
    return given
        .replace("$", "\\$")
        .replaceAll("(?<=\\\\\\d)(\\d)", "\\\\\0$1")
        .replaceAll("\\\\(\\d)", "\\$$1")
        .replace("\0", "");
  }
}
