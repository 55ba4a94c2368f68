package dev.weir.datasets.models.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The SQL of one kind of database, as far as telling its texts, names and comments apart.
public enum Dialect {
  DUCKDB(Syntax.POSTGRES_TEXT, Syntax.DOUBLE_QUOTED, Syntax.DASHES),
  POSTGRES(Syntax.POSTGRES_TEXT, Syntax.DOUBLE_QUOTED, Syntax.DASHES),
  MYSQL(
      Syntax.BACKSLASHED + "|" + Syntax.BACKSLASHED.replace('\'', '"'),
      Syntax.BACKTICKED,
      "(?:--(?=\\s)|#)[^\\n]*+"),
  SQLITE(
      Syntax.STANDARD_TEXT,
      Syntax.DOUBLE_QUOTED + "|" + Syntax.BACKTICKED + "|\\[[^]]*+]",
      Syntax.DASHES);

  /// Every repetition is possessive, so that a long text takes no stack.
  private static final class Syntax {
    static final String STANDARD_TEXT = "'(?:[^']++|'')*+'";
    static final String BACKSLASHED = "'(?:[^'\\\\]++|''|\\\\.)*+'";
    static final String POSTGRES_TEXT =
        STANDARD_TEXT + "|[eE]" + BACKSLASHED + "|(?<tag>\\$(?:[\\p{L}_]\\w*+)?\\$).*?\\k<tag>";
    static final String DOUBLE_QUOTED = "\"(?:[^\"]++|\"\")*+\"";
    static final String BACKTICKED = "`(?:[^`]++|``)*+`";
    static final String DASHES = "--[^\\n\\r]*+";

    private Syntax() {}
  }

  private final Pattern token;

  Dialect(String text, String quotedName, String comment) {
    token =
        Pattern.compile(
            "(?<BLANK>\\s++|%s)|(?<TEXT>%s)|(?<NAME>%s)|(?<WORD>[\\p{L}\\w][\\p{L}\\w$]*+)|(?<MARK>[$:][\\p{L}_][\\p{L}\\w]*+)|(?<SYMBOL>::|\\|\\||<=>|[<>!]=|<>|<<|>>|->|.)"
                .formatted(comment, text, quotedName),
            Pattern.DOTALL);
  }

  /// The tokens, which together are the text again.
  public List<Token> tokens(String sql) {
    List<Token> tokens = new ArrayList<>();
    Matcher matcher = token.matcher(sql);
    for (int at = 0; at < sql.length(); at += tokens.getLast().text().length()) {
      tokens.add(
          sql.startsWith("/*", at)
              ? new Token(Token.Kind.BLANK, sql.substring(at, endOfComment(sql, at)))
              : next(matcher.region(at, sql.length())));
    }
    return tokens;
  }

  public String quote(String name) {
    String quote = this == MYSQL ? "`" : "\"";
    return quote + name.replace(quote, quote + quote) + quote;
  }

  private static Token next(Matcher matcher) {
    boolean isFound = matcher.lookingAt();
    for (Token.Kind kind : Token.Kind.values()) {
      if (isFound && matcher.start(kind.name()) >= 0) {
        return new Token(kind, matcher.group());
      }
    }
    throw new IllegalStateException("Any character is at least a symbol");
  }

  private int endOfComment(String sql, int start) {
    boolean nests = this == DUCKDB || this == POSTGRES;
    int depth = 1;
    int at = start + 2;
    while (depth > 0 && at < sql.length()) {
      int step = sql.startsWith("*/", at) ? -1 : nests && sql.startsWith("/*", at) ? 1 : 0;
      depth += step;
      at += step == 0 ? 1 : 2;
    }
    return at;
  }
}
