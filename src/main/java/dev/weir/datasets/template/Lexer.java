package dev.weir.datasets.template;

import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Cuts a source into tokens. Comments, `raw` and white-space control end here.
final class Lexer {
  private static final Pattern TAG_START = Pattern.compile("\\{([{%#])([-+]?)");
  private static final Pattern RAW_START = Pattern.compile("\\s*raw\\s*(-?)%}");
  private static final Pattern RAW_END = Pattern.compile("\\{%([-+]?)\\s*endraw\\s*([-+]?)%}");
  private static final Pattern COMMENT_END = Pattern.compile("(-?)#}");
  private static final Pattern STATEMENT_END = Pattern.compile("([-+]?)%}");
  private static final Pattern OUTPUT_END = Pattern.compile("(-?)}}");
  private static final Pattern FLOAT =
      Pattern.compile("(?i)(?<!\\.)\\d[\\d_]*+(\\.\\d[\\d_]*+(e[-+]?\\d+)?|e[-+]?\\d+)");
  private static final Pattern INTEGER =
      Pattern.compile("(?i)0x[\\da-f_]+|0o[0-7_]+|0b[01_]+|[1-9][\\d_]*|0+");
  private static final Pattern NAME = Pattern.compile("(?U)[\\p{L}_]\\w*");
  private static final Pattern SYMBOL =
      Pattern.compile("//|\\*\\*|[=!<>]=|[-+/*%~\\[\\](){}<>=.:|,]");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:([0-7]{1,3})|(x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|([^xuUN]))");

  private final String file;
  private final String source;
  private final Matcher matcher;
  private final List<Token> tokens = new ArrayList<>();
  private int position;
  private int line = 1;

  private Lexer(String file, String source) {
    this.file = file;
    this.source = source;
    matcher = TAG_START.matcher(source).useTransparentBounds(true);
  }

  /// As in Jinja, every line break becomes `\n`, and the file's last one is dropped.
  static List<Token> tokens(Template.Source source) {
    String text = source.text().replace("\r\n", "\n").replace('\r', '\n');
    return new Lexer(
            source.file(), text.endsWith("\n") ? text.substring(0, text.length() - 1) : text)
        .read();
  }

  private List<Token> read() {
    while (finds(TAG_START)) {
      String kind = matcher.group(1);
      readDataBeforeTag(matcher.group(2));
      switch (kind) {
        case "#" -> skipComment();
        case "{" -> readTag("{{", OUTPUT_END, "}}");
        default -> {
          if (sees(RAW_START)) {
            readRaw();
          } else {
            readTag("{%", STATEMENT_END, "%}");
          }
        }
      }
    }
    add(Token.Kind.DATA, source.substring(position), source.length());
    tokens.add(new Token(Token.Kind.END, "", line));
    return tokens;
  }

  private void readDataBeforeTag(String control) {
    String data = source.substring(position, matcher.start());
    add(
        Token.Kind.DATA,
        control.equals("-") ? Texts.stripEnd(data, Texts::isSpace) : data,
        matcher.end());
  }

  private void skipComment() {
    if (!finds(COMMENT_END)) {
      throw error("This comment has no closing #}.", line);
    }
    passTagEnd(matcher.group(1));
  }

  private void readRaw() {
    passTagEnd(matcher.group(1));
    if (!finds(RAW_END)) {
      throw error("This raw block has no {% endraw %}.", line);
    }
    readDataBeforeTag(matcher.group(1));
    passTagEnd(matcher.group(2));
  }

  private void readTag(String opening, Pattern end, String closing) {
    int firstLine = line;
    add(Token.Kind.SYMBOL, opening, position);
    int openBraces = 0;
    for (skipSpace(); openBraces > 0 || !sees(end); skipSpace()) {
      if (position == source.length()) {
        throw error("This " + opening + " has no closing " + closing + ".", firstLine);
      }
      readToken();
      openBraces += tokens.getLast().is("{") ? 1 : tokens.getLast().is("}") ? -1 : 0;
    }
    add(Token.Kind.SYMBOL, closing, position);
    passTagEnd(matcher.group(1));
  }

  private void readToken() {
    char first = source.charAt(position);
    if (first == '"' || first == '\'') {
      readString(first);
    } else if (sees(NAME)) {
      add(Token.Kind.NAME, matcher.group(), matcher.end());
    } else if (sees(SYMBOL)) {
      add(Token.Kind.SYMBOL, matcher.group(), matcher.end());
    } else if (sees(FLOAT)) {
      add(Token.Kind.FLOAT, matcher.group(), matcher.end());
    } else if (sees(INTEGER)) {
      add(Token.Kind.INTEGER, matcher.group(), matcher.end());
    } else {
      throw error(
          "'" + Character.toString(source.codePointAt(position)) + "' has no meaning inside a tag.",
          line);
    }
  }

  private void readString(char quote) {
    StringBuilder value = new StringBuilder();
    int at = position + 1;
    while (at < source.length() && source.charAt(at) != quote) {
      if (source.charAt(at) != '\\') {
        value.append(source.charAt(at++));
      } else if (matcher.usePattern(ESCAPE).region(at, source.length()).lookingAt()) {
        value.append(unescape());
        at = matcher.end();
      } else {
        throw error("This string has a broken escape. Write \\\\ for a backslash.", line);
      }
    }
    if (at == source.length()) {
      throw error("This string has no closing quote.", line);
    }
    add(Token.Kind.STRING, value.toString(), at + 1);
  }

  private String unescape() {
    if (matcher.group(1) != null) {
      return Character.toString(Integer.parseInt(matcher.group(1), 8));
    }
    if (matcher.group(2) != null) {
      return Character.toString(Integer.parseInt(matcher.group(2).substring(1), 16));
    }
    int known = "\\'\"abfnrtv".indexOf(matcher.group(3));
    if (known >= 0) {
      return "\\'\"\007\b\f\n\r\t\013".substring(known, known + 1);
    }
    return matcher.group(3).equals("\n") ? "" : matcher.group();
  }

  private void passTagEnd(String control) {
    moveTo(matcher.end());
    if (control.equals("-")) {
      skipSpace();
    }
  }

  private void skipSpace() {
    while (position < source.length() && Texts.isSpace(source.charAt(position))) {
      moveTo(position + 1);
    }
  }

  private boolean sees(Pattern pattern) {
    return matcher.usePattern(pattern).region(position, source.length()).lookingAt();
  }

  private boolean finds(Pattern pattern) {
    return matcher.usePattern(pattern).region(position, source.length()).find();
  }

  private void add(Token.Kind kind, String text, int end) {
    if (kind != Token.Kind.DATA || !text.isEmpty()) {
      tokens.add(new Token(kind, text, line));
    }
    moveTo(end);
  }

  private void moveTo(int end) {
    for (; position < end; position++) {
      line += source.charAt(position) == '\n' ? 1 : 0;
    }
  }

  private Refusal error(String message, int at) {
    return TemplateError.of("%s", message).at(file, at);
  }
}
