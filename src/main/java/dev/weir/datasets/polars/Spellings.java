package dev.weir.datasets.polars;

import dev.weir.engine.Sql;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Respells the few things in Polars' dialect that DuckDB's parser rejects or reads as something
/// else. This decides nothing: the guard judges what comes out.
final class Spellings {
  private static final Pattern PIECE =
      Pattern.compile(
          """
          '[^']*+'? | "[^"]*+"? | --[^\\n]*+ | /\\*.*?(?:\\*/|\\z)
          | `(?<backticked>[^`]*+)`
          | (?<negated>not\\s++)?(?<match>regexp|rlike)(?=\\s*+')
          | (?<parser>date|timestamp|datetime|time)(?=\\s*+\\((?!\\s*+\\d\\s*+\\)))
          | (?<cast>::\\s*+|as\\s++(?=float\\s*+\\)))float\\b(?!\\s*+\\()
          | (?<last>last)(?=\\s*+\\()
          | (?<range>range)\\s++(?:between\\s++)?(?:unbounded|current)\\b
          | (?<operator>%|//|!=)
          | is\\s++(?<isNot>not\\s++)?(?<truth>true|false)\\b
          | [\\p{L}\\w]++
          """,
          Pattern.COMMENTS | Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private Spellings() {}

  static String forDuckDb(String query) {
    return PIECE.matcher(query).replaceAll(piece -> Matcher.quoteReplacement(respell(piece)));
  }

  private static String respell(MatchResult piece) {
    if (piece.group("backticked") != null) {
      return Sql.name(piece.group("backticked")).text();
    }
    if (piece.group("match") != null) {
      return piece.group("negated") == null ? " ~ " : " !~ ";
    }
    if (piece.group("parser") != null) {
      return "parse_" + piece.group("parser");
    }
    if (piece.group("last") != null) {
      // Before OVER, DuckDB would read it as last_value, which stops at the current row.
      return Aggregates.LAST;
    }
    if (piece.group("operator") != null) {
      // DuckDB would take a sign after it as part of the operator.
      return piece.group() + " ";
    }
    if (piece.group("range") != null) {
      // The tree would show the default frame, which in Polars runs by rows.
      throw Invalid.unsupported("RANGE frames").next("Use ROWS.");
    }
    if (piece.group("truth") != null) {
      return truthTest(piece);
    }
    // A FLOAT has 64 bits in Polars, and DuckDB's tree does not tell it from a REAL.
    return piece.group("cast") != null ? piece.group("cast") + "DOUBLE" : piece.group();
  }

  /// In Polars a null is neither TRUE nor NOT TRUE.
  private static String truthTest(MatchResult piece) {
    String truth = piece.group("truth").toUpperCase(Locale.ROOT);
    if (piece.group("isNot") != null) {
      throw Invalid.unsupported(
              "IS NOT " + truth + ", for which Polars drops the nulls that SQL keeps")
          .next("Write IS DISTINCT FROM %s to keep them, or <> %s.", truth, truth);
    }
    return "IS NOT DISTINCT FROM " + Conditions.TRUTH_TEST + "(" + truth + ")";
  }
}
