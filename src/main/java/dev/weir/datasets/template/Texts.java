package dev.weir.datasets.template;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/// Operations on text that methods and filters share.
final class Texts {
  private static final Pattern LINE_BREAK = Pattern.compile("\\R|[\\x1c-\\x1e]");

  private Texts() {}

  /// The text that `datum` must be.
  static String of(Datum datum) {
    if (datum instanceof Datum.Text(String text)) {
      Budget.spendOnText(text.length());
      return text;
    }
    throw TemplateError.expected("text", datum);
  }

  static int length(String text) {
    return text.codePointCount(0, text.length());
  }

  static boolean isSpace(int letter) {
    return Character.isWhitespace(letter) || Character.isSpaceChar(letter) || letter == 0x85;
  }

  static String strip(String text) {
    return stripEnd(stripStart(text, Texts::isSpace), Texts::isSpace);
  }

  static String stripStart(String text, IntPredicate unwanted) {
    int start = 0;
    while (start < text.length() && unwanted.test(text.codePointAt(start))) {
      start = text.offsetByCodePoints(start, 1);
    }
    return text.substring(start);
  }

  static String stripEnd(String text, IntPredicate unwanted) {
    int end = text.length();
    while (end > 0 && unwanted.test(text.codePointBefore(end))) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(0, end);
  }

  /// As `indexOf`, paying for each place where a long `part` begins to match.
  static int find(String text, String part, int from) {
    if (part.isEmpty()) {
      return from;
    }
    char first = part.charAt(0);
    for (int at = text.indexOf(first, from); at >= 0; at = text.indexOf(first, at + 1)) {
      Budget.spendOnText(part.length());
      if (text.startsWith(part, at)) {
        return at;
      }
    }
    return -1;
  }

  static <T> String join(String separator, Collection<T> items, Function<T, String> print) {
    StringBuilder joined = new StringBuilder();
    String before = "";
    for (T item : items) {
      Budget.spend(1);
      Budget.append(joined, before);
      Budget.append(joined, print.apply(item));
      before = separator;
    }
    return joined.toString();
  }

  /// Splits at no more than `most` separators, or at all if that is negative.
  static List<String> split(String text, String separator, int most) {
    List<String> parts = new ArrayList<>();
    int from = 0;
    while (parts.size() != most) {
      int at = find(text, separator, from);
      if (at < 0) {
        break;
      }
      Budget.spend(1);
      parts.add(text.substring(from, at));
      from = at + separator.length();
    }
    parts.add(text.substring(from));
    return parts;
  }

  static String replace(String text, String old, String replacement, int most) {
    if (!old.isEmpty()) {
      return join(replacement, split(text, old, most), part -> part);
    }
    // An empty text is found before each letter, and at the end.
    List<Datum> letters = Sequences.items(Datum.of(text));
    StringBuilder replaced = new StringBuilder();
    for (int at = 0; at <= letters.size(); at++) {
      Budget.append(replaced, most < 0 || at < most ? replacement : "");
      Budget.append(replaced, at < letters.size() ? letters.get(at).print() : "");
    }
    return replaced.toString();
  }

  static List<String> lines(String text) {
    List<String> lines = List.of(LINE_BREAK.split(text, -1));
    Budget.spendOnItems(lines.size());
    return lines.getLast().isEmpty() ? lines.subList(0, lines.size() - 1) : lines;
  }

  /// Nothing, if `times` is negative.
  static String repeat(String text, int times) {
    Budget.spendOnText((long) text.length() * times);
    return text.repeat(Math.max(0, times));
  }

  static String capitalize(String text) {
    return text.isEmpty()
        ? text
        : Character.toString(Character.toTitleCase(text.codePointAt(0)))
            + text.substring(text.offsetByCodePoints(0, 1)).toLowerCase(Locale.ROOT);
  }

  static String center(String text, int width, String fill) {
    int missing = Math.max(0, width - length(text));
    // Python puts the odd one on the left when the width is odd.
    int left = missing / 2 + (missing & width & 1);
    return repeat(fill, left) + text + repeat(fill, missing - left);
  }
}
