package dev.weir.datasets.template;

/// A piece of a template's source. The text of a string is its value.
record Token(Kind kind, String text, int line) {
  enum Kind {
    /// Text outside any tag.
    DATA,
    NAME,
    STRING,
    INTEGER,
    FLOAT,
    /// An operator, a bracket, or the start or end of a tag.
    SYMBOL,
    END
  }

  /// Whether this is the given keyword or symbol.
  boolean is(String word) {
    return (kind == Kind.NAME || kind == Kind.SYMBOL) && text.equals(word);
  }

  String describe() {
    return switch (kind) {
      case END -> "the end of the file";
      case STRING -> "a string";
      case DATA, NAME, INTEGER, FLOAT, SYMBOL -> "'" + text + "'";
    };
  }
}
