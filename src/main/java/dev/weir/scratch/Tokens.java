package dev.weir.scratch;

import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// SQL cut into words, quoted things and signs, without its comments. This only finds the parts of
/// a statement that DuckDB's parser will not show. It decides nothing: whatever is run is first
/// judged by the guard.
record Tokens(String source, List<Token> all) {
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:[A-Za-z_]\\w*)?\\$");

  /// As deep as a parsed query may be. Finding a bracket's end takes a scan, so this also bounds
  /// how often a token is passed.
  private static final int DEEPEST_BRACKETS = 500;

  /// `depth` counts the brackets around a token, and not a bracket itself.
  record Token(String text, int start, int end, int depth) {
    boolean is(String word) {
      return text.equalsIgnoreCase(word);
    }

    String word() {
      return text.toUpperCase(Locale.ROOT);
    }

    /// The identifier or string that this token spells.
    String unquoted() {
      String quote = text.substring(0, 1);
      boolean isQuoted = text.length() > 1 && "\"'`".contains(quote) && text.endsWith(quote);
      return isQuoted ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
    }
  }

  static Tokens of(String source) {
    List<Token> tokens = new ArrayList<>();
    int depth = 0;
    int start = skipBlanks(source, 0);
    while (start < source.length()) {
      int end = endOfToken(source, start);
      char first = source.charAt(start);
      depth -= depth > 0 && ")]}".indexOf(first) >= 0 ? 1 : 0;
      tokens.add(new Token(source.substring(start, end), start, end, depth));
      depth += "([{".indexOf(first) >= 0 ? 1 : 0;
      if (depth > DEEPEST_BRACKETS) {
        throw Refusal.of(
                ScratchCode.SQL_ERROR, "The SQL nests deeper than %d brackets.", DEEPEST_BRACKETS)
            .next("Split it into steps with WITH.");
      }
      start = skipBlanks(source, end);
    }
    return new Tokens(source, tokens);
  }

  int size() {
    return all.size();
  }

  Token get(int index) {
    return all.get(index);
  }

  Tokens from(int start) {
    return slice(Math.min(start, size()), size());
  }

  Tokens slice(int start, int end) {
    return new Tokens(source, all.subList(start, end));
  }

  boolean startsWith(String... words) {
    return words.length <= size()
        && IntStream.range(0, words.length).allMatch(index -> get(index).is(words[index]));
  }

  /// The index of the bracket that closes the first token, or the size if none does.
  int closing() {
    return IntStream.range(1, size())
        .filter(index -> get(index).depth() <= get(0).depth())
        .findFirst()
        .orElse(size());
  }

  /// Up to the bracket that closes around the first token.
  Tokens withinBrackets() {
    return slice(
        0,
        IntStream.range(0, size())
            .filter(index -> get(index).depth() < get(0).depth())
            .findFirst()
            .orElse(size()));
  }

  /// The index of the first of these words that is in no further bracket, or else the size.
  int indexOf(Set<String> words) {
    return IntStream.range(0, size())
        .filter(index -> get(index).depth() == get(0).depth() && words.contains(get(index).word()))
        .findFirst()
        .orElse(size());
  }

  /// The text, on the line that it has in the source, so that errors point at the right one.
  String textInPlace() {
    return all.isEmpty()
        ? ""
        : "\n"
                .repeat(
                    (int) source.chars().limit(get(0).start()).filter(each -> each == '\n').count())
            + text();
  }

  /// The runs between commas that are in no further bracket.
  List<Tokens> items() {
    List<Tokens> items = new ArrayList<>();
    int start = 0;
    for (int index = 0; index <= size(); index++) {
      if (index == size()
          ? index > start
          : get(index).is(",") && get(index).depth() == get(0).depth()) {
        items.add(slice(start, index));
        start = index + 1;
      }
    }
    return items;
  }

  /// The source from the first token to the last.
  String text() {
    return all.isEmpty() ? "" : source.substring(all.getFirst().start(), all.getLast().end());
  }

  private static int skipBlanks(String source, int from) {
    int index = from;
    int openComments = 0;
    while (index < source.length()) {
      if (source.startsWith("/*", index) || (openComments > 0 && source.startsWith("*/", index))) {
        openComments += source.charAt(index) == '/' ? 1 : -1;
        index += 2;
      } else if (openComments == 0 && source.startsWith("--", index)) {
        while (index < source.length() && "\r\n".indexOf(source.charAt(index)) < 0) {
          index++;
        }
      } else if (openComments > 0 || isBlank(source.charAt(index))) {
        index++;
      } else {
        break;
      }
    }
    return index;
  }

  private static int endOfToken(String source, int start) {
    char first = source.charAt(start);
    if (first == '\'' || first == '"' || first == '`') {
      return endOfQuoted(source, start, first);
    }
    if (source.regionMatches(true, start, "e'", 0, 2)) {
      return endOfQuoted(source, start + 1, '\\');
    }
    Matcher tag = DOLLAR_QUOTE.matcher(source).region(start, source.length());
    if (first == '$' && tag.lookingAt()) {
      int close = source.indexOf(tag.group(), tag.end());
      return close < 0 ? source.length() : close + tag.group().length();
    }
    int end = start + 1;
    while (isInWord(first) && end < source.length() && isInWord(source.charAt(end))) {
      end++;
    }
    return source.startsWith(":=", start) || source.startsWith("=>", start) ? start + 2 : end;
  }

  private static int endOfQuoted(String source, int open, char escape) {
    char quote = source.charAt(open);
    int index = open + 1;
    while (index < source.length()) {
      char next = source.charAt(index);
      boolean isDoubled = next == quote && source.startsWith(String.valueOf(quote), index + 1);
      if (next == quote && !isDoubled) {
        return index + 1;
      }
      index += isDoubled || next == escape ? 2 : 1;
    }
    return source.length();
  }

  private static boolean isInWord(char character) {
    return !isBlank(character)
        && (character > 127
            || character == '_'
            || character == '$'
            || Character.isLetterOrDigit(character));
  }

  private static boolean isBlank(char character) {
    return Character.isWhitespace(character)
        || Character.isSpaceChar(character)
        || character == '\uFEFF';
  }
}
