package dev.weir.datasets.template;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The filters that work on a value's printed form.
final class TextFilters {
  private static final Pattern TITLE_WORD = Pattern.compile("(?U)[^-\\s({\\[<]+");
  private static final Pattern WORD = Pattern.compile("(?U)\\w+");

  static final Builtins<Datum> ALL =
      new Builtins<Datum>()
          .add("string safe", value -> Datum.of(printed(value)))
          .add("upper", value -> Datum.of(printed(value).toUpperCase(Locale.ROOT)))
          .add("lower", value -> Datum.of(printed(value).toLowerCase(Locale.ROOT)))
          .add("capitalize", value -> Datum.of(Texts.capitalize(printed(value))))
          .add(
              "title",
              value ->
                  Datum.of(
                      TITLE_WORD
                          .matcher(printed(value))
                          .replaceAll(
                              word -> Matcher.quoteReplacement(Texts.capitalize(word.group())))))
          .add("trim", "chars", (value, arguments) -> TextMethods.strip(printed(value), arguments))
          .add(
              "center",
              "width",
              (value, arguments) ->
                  Datum.of(Texts.center(printed(value), arguments.integer("width", 80), " ")))
          .add("wordcount", value -> Datum.of(WORD.matcher(printed(value)).results().count()))
          .add("replace", "old new count", TextFilters::replace)
          .add("format", "*", TextFilters::format)
          .add("indent", "width first blank", TextFilters::indent)
          .add("truncate", "length killwords end leeway", TextFilters::truncate);

  private TextFilters() {}

  private static String printed(Datum value) {
    String text = value.print();
    Budget.spendOnText(text.length());
    return text;
  }

  private static Datum replace(Datum value, Arguments arguments) {
    return Datum.of(
        Texts.replace(
            printed(value),
            arguments.get("old").print(),
            arguments.get("new").print(),
            arguments.integer("count", -1)));
  }

  private static Datum format(Datum value, Arguments arguments) {
    if (!arguments.keywords().isEmpty() && !arguments.positional().isEmpty()) {
      throw TemplateError.of("format takes positional or named values, not both.");
    }
    Datum values =
        arguments.keywords().isEmpty()
            ? Datum.tuple(arguments.positional())
            : Datum.dict(arguments.keywords());
    return Datum.of(PercentFormat.apply(printed(value), values));
  }

  private static Datum indent(Datum value, Arguments arguments) {
    String margin =
        arguments.optional("width").orElse(Datum.NONE) instanceof Datum.Text(String text)
            ? text
            : Texts.repeat(" ", arguments.integer("width", 4));
    boolean indentsBlanks = arguments.flag("blank", false);
    List<String> lines = Texts.lines(Texts.of(value) + "\n");
    StringBuilder indented = new StringBuilder(arguments.flag("first", false) ? margin : "");
    indented.append(lines.getFirst());
    for (String line : lines.subList(1, lines.size())) {
      Budget.append(indented, "\n" + (line.isEmpty() && !indentsBlanks ? "" : margin) + line);
    }
    return Datum.of(indented.toString());
  }

  private static Datum truncate(Datum value, Arguments arguments) {
    int length = arguments.integer("length", 255);
    String end = arguments.text("end", "...");
    int leeway = arguments.integer("leeway", 5);
    if (length < Texts.length(end) || leeway < 0) {
      throw TemplateError.of("truncate needs room for its ending, and a leeway of 0 or more.");
    }
    if (Sequences.length(value) <= (long) length + leeway) {
      return value;
    }
    String text = Texts.of(value);
    String kept = text.substring(0, text.offsetByCodePoints(0, length - Texts.length(end)));
    int lastSpace = arguments.flag("killwords", false) ? -1 : kept.lastIndexOf(' ');
    return Datum.of((lastSpace < 0 ? kept : kept.substring(0, lastSpace)) + end);
  }
}
