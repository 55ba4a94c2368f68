package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Rows in aligned columns, for a terminal. A column of numbers is set to the right.
public final class TextTable {
  private static final Pattern NUMBER =
      Pattern.compile("-?\\d[\\d,]*(\\.\\d+)?([eE][-+]?\\d+)?|NULL|");

  /// Controls could drive the terminal, and the marks of direction could reorder what it shows.
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private TextTable() {}

  /// Each row has one cell for each heading. The text ends with a line break.
  public static String of(List<String> headings, List<List<String>> rows) {
    List<List<String>> lines =
        Stream.concat(Stream.of(headings), rows.stream())
            .map(row -> row.stream().map(TextTable::printable).toList())
            .toList();
    List<StringJoiner> text =
        Stream.generate(() -> new StringJoiner("  ")).limit(lines.size()).toList();
    StringJoiner rule = new StringJoiner("  ");
    for (int index = 0; index < headings.size(); index++) {
      int column = index;
      int width = lines.stream().mapToInt(line -> width(line.get(column))).max().orElseThrow();
      boolean isNumeric = rows.stream().allMatch(row -> NUMBER.matcher(row.get(column)).matches());
      rule.add("-".repeat(width));
      for (int line = 0; line < lines.size(); line++) {
        String cell = lines.get(line).get(column);
        String padding = " ".repeat(width - width(cell));
        text.get(line).add(isNumeric ? padding + cell : cell + padding);
      }
    }
    return Stream.concat(Stream.of(text.getFirst(), rule), text.stream().skip(1))
        .map(line -> line.toString().stripTrailing() + "\n")
        .collect(joining());
  }

  /// The text with JSON's escapes in place of characters that a terminal would act on.
  static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(escape(found.group().charAt(0))));
  }

  private static String escape(char character) {
    return switch (character) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(character);
    };
  }

  private static int width(String text) {
    return text.codePoints().map(TextTable::width).sum();
  }

  private static int width(int character) {
    if (Character.getType(character) == Character.NON_SPACING_MARK) {
      return 0;
    }
    boolean isKana = character >= 0x3000 && character <= 0x30FF;
    boolean isHangul = character >= 0xAC00 && character <= 0xD7A3;
    return isKana
            || isHangul
            || Character.isIdeographic(character)
            || Character.isEmojiPresentation(character)
        ? 2
        : 1;
  }
}
