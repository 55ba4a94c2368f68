package dev.weir.datasets.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The methods of Python's `str`.
final class TextMethods {
  private static final Pattern CASED_RUN = Pattern.compile("[\\p{Lu}\\p{Ll}\\p{Lt}]+");

  static final Builtins<String> ALL =
      new Builtins<String>()
          .add("upper", text -> Datum.of(text.toUpperCase(Locale.ROOT)))
          .add("lower", text -> Datum.of(text.toLowerCase(Locale.ROOT)))
          .add("capitalize", text -> Datum.of(Texts.capitalize(text)))
          .add(
              "title",
              text ->
                  Datum.of(
                      CASED_RUN.matcher(text).replaceAll(word -> Texts.capitalize(word.group()))))
          .add("strip", "chars", TextMethods::strip)
          .add(
              "lstrip",
              "chars",
              (text, arguments) -> Datum.of(Texts.stripStart(text, unwanted(arguments))))
          .add(
              "rstrip",
              "chars",
              (text, arguments) -> Datum.of(Texts.stripEnd(text, unwanted(arguments))))
          .add("removeprefix", "prefix", TextMethods::removePrefix)
          .add("removesuffix", "suffix", TextMethods::removeSuffix)
          .add(
              "startswith",
              "prefix",
              (text, arguments) -> anyOf(arguments.get("prefix"), text::startsWith))
          .add(
              "endswith",
              "suffix",
              (text, arguments) -> anyOf(arguments.get("suffix"), text::endsWith))
          .add(
              "replace",
              "old new count",
              (text, arguments) ->
                  Datum.of(
                      Texts.replace(
                          text,
                          arguments.text("old"),
                          arguments.text("new"),
                          arguments.integer("count", -1))))
          .add(
              "split",
              "sep maxsplit",
              (text, arguments) ->
                  list(split(text, separator(arguments), arguments.integer("maxsplit", -1))))
          .add("rsplit", "sep maxsplit", TextMethods::splitFromEnd)
          .add("splitlines", text -> list(Texts.lines(text)))
          .add(
              "partition",
              "sep",
              (text, arguments) -> tuple(partition(text, arguments.text("sep"))))
          .add(
              "rpartition",
              "sep",
              (text, arguments) ->
                  tuple(mirrored(partition(reverse(text), reverse(arguments.text("sep"))))))
          .add(
              "join",
              "items",
              (text, arguments) ->
                  Datum.of(Texts.join(text, Sequences.items(arguments.get("items")), Texts::of)))
          .add("find", "sub start", (text, arguments) -> Datum.of(find(text, arguments)))
          .add("rfind", "sub", (text, arguments) -> Datum.of(findLast(text, arguments.text("sub"))))
          .add(
              "index",
              "sub start",
              (text, arguments) -> CollectionMethods.found(find(text, arguments)))
          .add("count", "sub", (text, arguments) -> Datum.of(count(text, arguments.text("sub"))))
          .add(
              "zfill",
              "width",
              (text, arguments) -> Datum.of(padWithZeros(text, arguments.integer("width"))))
          .add(
              "ljust",
              "width fillchar",
              (text, arguments) -> Datum.of(text + padding(text, arguments)))
          .add(
              "rjust",
              "width fillchar",
              (text, arguments) -> Datum.of(padding(text, arguments) + text))
          .add(
              "center",
              "width fillchar",
              (text, arguments) ->
                  Datum.of(Texts.center(text, arguments.integer("width"), fill(arguments))))
          .add("format", "*", (text, arguments) -> Datum.of(BraceFormat.apply(text, arguments)))
          .add("isdigit isdecimal", text -> all(text, Character::isDigit))
          .add("isalpha", text -> all(text, Character::isLetter))
          .add("isalnum", text -> all(text, Character::isLetterOrDigit))
          .add("isspace", text -> all(text, Texts::isSpace))
          .add("islower", TextMethods::isLower)
          .add("isupper", TextMethods::isUpper);

  private TextMethods() {}

  static Datum strip(String text, Arguments arguments) {
    IntPredicate unwanted = unwanted(arguments);
    return Datum.of(Texts.stripEnd(Texts.stripStart(text, unwanted), unwanted));
  }

  static Datum isLower(String text) {
    return Datum.of(
        text.codePoints().anyMatch(Character::isLowerCase)
            && text.codePoints().noneMatch(Character::isUpperCase));
  }

  static Datum isUpper(String text) {
    return Datum.of(
        text.codePoints().anyMatch(Character::isUpperCase)
            && text.codePoints().noneMatch(Character::isLowerCase));
  }

  static String reverse(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  private static IntPredicate unwanted(Arguments arguments) {
    Optional<Set<Integer>> letters =
        arguments
            .optionalText("chars")
            .map(chars -> chars.codePoints().boxed().collect(Collectors.toSet()));
    return letters.isPresent() ? letters.get()::contains : Texts::isSpace;
  }

  private static Datum removePrefix(String text, Arguments arguments) {
    String prefix = arguments.text("prefix");
    return Datum.of(text.startsWith(prefix) ? text.substring(prefix.length()) : text);
  }

  private static Datum removeSuffix(String text, Arguments arguments) {
    String suffix = arguments.text("suffix");
    return Datum.of(
        text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text);
  }

  private static Datum anyOf(Datum choices, Predicate<String> test) {
    List<Datum> texts =
        choices instanceof Datum.Tuple(List<Datum> items) ? items : List.of(choices);
    return Datum.of(texts.stream().map(Texts::of).anyMatch(test));
  }

  private static Datum all(String text, IntPredicate test) {
    return Datum.of(!text.isEmpty() && text.codePoints().allMatch(test));
  }

  private static Optional<String> separator(Arguments arguments) {
    return arguments.optionalText("sep").map(TextMethods::nonEmpty);
  }

  private static String nonEmpty(String separator) {
    if (separator.isEmpty()) {
      throw TemplateError.of("The separator is empty.");
    }
    return separator;
  }

  private static List<String> split(String text, Optional<String> separator, int most) {
    if (separator.isPresent()) {
      return Texts.split(text, separator.get(), most);
    }
    List<String> words = new ArrayList<>();
    int at = 0;
    while (at < text.length()) {
      int start = at++;
      if (!Texts.isSpace(text.charAt(start))) {
        while (at < text.length() && (words.size() == most || !Texts.isSpace(text.charAt(at)))) {
          at++;
        }
        words.add(text.substring(start, at));
      }
    }
    return words;
  }

  private static Datum splitFromEnd(String text, Arguments arguments) {
    Optional<String> separator = separator(arguments).map(TextMethods::reverse);
    return list(mirrored(split(reverse(text), separator, arguments.integer("maxsplit", -1))));
  }

  /// Turns the parts of a reversed text back.
  private static List<String> mirrored(List<String> parts) {
    return parts.reversed().stream().map(TextMethods::reverse).toList();
  }

  private static List<String> partition(String text, String separator) {
    List<String> parts = Texts.split(text, nonEmpty(separator), 1);
    return parts.size() == 1
        ? List.of(text, "", "")
        : List.of(parts.getFirst(), separator, parts.getLast());
  }

  private static int find(String text, Arguments arguments) {
    int start = arguments.integer("start", 0);
    int length = Texts.length(text);
    if (start > length) {
      return -1;
    }
    int from = text.offsetByCodePoints(0, start < 0 ? Math.max(0, start + length) : start);
    int at = Texts.find(text, arguments.text("sub"), from);
    return at < 0 ? at : text.codePointCount(0, at);
  }

  private static int findLast(String text, String part) {
    int fromEnd = Texts.find(reverse(text), reverse(part), 0);
    return fromEnd < 0 ? -1 : text.codePointCount(0, text.length() - fromEnd - part.length());
  }

  private static int count(String text, String part) {
    return part.isEmpty() ? Texts.length(text) + 1 : Texts.split(text, part, -1).size() - 1;
  }

  private static String padWithZeros(String text, int width) {
    int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    return text.substring(0, sign)
        + Texts.repeat("0", width - Texts.length(text))
        + text.substring(sign);
  }

  private static String padding(String text, Arguments arguments) {
    return Texts.repeat(fill(arguments), arguments.integer("width") - Texts.length(text));
  }

  private static String fill(Arguments arguments) {
    String fill = arguments.text("fillchar", " ");
    if (Texts.length(fill) != 1) {
      throw TemplateError.of("The fill must be one character.");
    }
    return fill;
  }

  private static Datum list(List<String> texts) {
    Budget.spendOnItems(texts.size());
    return new ListValue(texts.stream().map(Datum::of).toList());
  }

  private static Datum tuple(List<String> texts) {
    return Datum.tuple(texts.stream().map(Datum::of).toList());
  }
}
