package dev.weir.datasets.template;

import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Jinja's `tojson`: sorted keys, ASCII only, and no `'`, so it is safe inside an SQL literal.
final class JsonText {
  private static final Pattern ESCAPED = Pattern.compile("[^ -~]|[\"\\\\<>&']");

  private JsonText() {}

  static String of(Datum value) {
    return switch (value) {
      case Datum.None _ -> "null";
      case Datum.Bool(boolean truth) -> Boolean.toString(truth);
      case Datum.Real(double real) when !Double.isFinite(real) -> Double.toString(real);
      case Datum.Int _, Datum.Real _ -> value.print();
      case Datum.Text(String text) ->
          '"'
              + ESCAPED
                  .matcher(text)
                  .replaceAll(found -> Matcher.quoteReplacement(escape(found.group())))
              + '"';
      case Datum.Tuple _, ListValue _ ->
          Budget.deeper(() -> "[" + Texts.join(", ", Sequences.items(value), JsonText::of) + "]");
      case Dict dict -> Budget.deeper(() -> "{" + members(dict) + "}");
      default -> throw TemplateError.expected("a value that JSON can hold", value);
    };
  }

  private static String members(Dict dict) {
    return Texts.join(
        ", ",
        dict.entries().entrySet().stream()
            .sorted(Map.Entry.comparingByKey(Comparison::compare))
            .toList(),
        entry -> {
          Datum key = entry.getKey();
          return of(key instanceof Datum.Text ? key : Datum.of(of(key)))
              + ": "
              + of(entry.getValue());
        });
  }

  private static String escape(String letter) {
    Budget.spend(1);
    int common = "\"\\\n\r\t\b\f".indexOf(letter);
    return common >= 0
        ? "\\" + "\"\\nrtbf".charAt(common)
        : letter
            .chars()
            .mapToObj(unit -> "\\u" + HexFormat.of().toHexDigits((char) unit))
            .collect(Collectors.joining());
  }
}
