package dev.weir.datasets.template;

import com.google.errorprone.annotations.FormatMethod;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/// The parser's place among the tokens.
final class Cursor {
  private static final int DEEPEST_NESTING = 60;

  private final String file;
  private final List<Token> tokens;
  private int position;
  private int depth;

  Cursor(Template.Source source) {
    file = source.file();
    tokens = Lexer.tokens(source);
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1));
  }

  Token next() {
    Token token = peek();
    position++;
    return token;
  }

  boolean sees(String... words) {
    return Arrays.stream(words).anyMatch(peek()::is);
  }

  boolean skips(String word) {
    boolean isThere = peek().is(word);
    position += isThere ? 1 : 0;
    return isThere;
  }

  void expect(String word) {
    if (!skips(word)) {
      throw expected("'" + word + "'");
    }
  }

  String name() {
    if (peek().kind() != Token.Kind.NAME) {
      throw expected("a name");
    }
    return next().text();
  }

  /// Reads items between commas, up to and including `closing`.
  void eachUntil(String closing, Runnable item) {
    while (!skips(closing)) {
      item.run();
      if (!sees(closing) && !skips(",")) {
        throw expected("',' or '" + closing + "'");
      }
    }
  }

  <T> T nested(Supplier<T> part) {
    if (++depth > DEEPEST_NESTING) {
      throw error("This nests deeper than %d levels.", DEEPEST_NESTING);
    }
    T parsed = part.get();
    depth--;
    return parsed;
  }

  Refusal expected(String what) {
    return error("Expected %s, not %s.", what, peek().describe());
  }

  @FormatMethod
  Refusal error(String format, Object... arguments) {
    return TemplateError.of(format, arguments).at(file, peek().line());
  }

  Refusal errorAt(int line, TemplateError error) {
    return error.at(file, line);
  }
}
