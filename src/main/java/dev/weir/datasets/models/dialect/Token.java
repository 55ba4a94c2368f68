package dev.weir.datasets.models.dialect;

import java.util.Locale;

/// A piece of SQL, as it was written.
public record Token(Kind kind, String text) {
  /// What a token is.
  public enum Kind {
    /// White space or a comment.
    BLANK,
    TEXT,
    /// A name in quotes.
    NAME,
    /// A keyword, a bare name or digits.
    WORD,
    /// `$name` or `:name`, which may be a placeholder.
    MARK,
    SYMBOL
  }

  static Token symbol(String text) {
    return new Token(Kind.SYMBOL, text);
  }

  public boolean isBlank() {
    return kind == Kind.BLANK;
  }

  /// Whether it is this word, in any letter case, or this symbol.
  public boolean is(String spelling) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(spelling);
  }

  /// A word in lower case, or a symbol. Any other token has none.
  public String spelling() {
    return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toLowerCase(Locale.ROOT) : "";
  }
}
