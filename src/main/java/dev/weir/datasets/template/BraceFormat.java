package dev.weir.datasets.template;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Python's `str.format`, for fields that are empty, a number or a name.
final class BraceFormat {
  private static final Pattern PIECE =
      Pattern.compile("\\{\\{|}}|\\{(\\w*)(?:!([rs]))?(?::([^{}]*))?}|[^{}]+|(.)");

  private BraceFormat() {}

  static String apply(String format, Arguments arguments) {
    StringBuilder text = new StringBuilder();
    int unnumbered = 0;
    Matcher piece = PIECE.matcher(format);
    while (piece.find()) {
      Budget.spend(1);
      String field = piece.group(1);
      if (piece.group(4) != null) {
        throw TemplateError.of(
            "A format field must look like {}, {0} or {name:spec}. Double a brace to print it.");
      }
      if (field == null) {
        Budget.append(text, piece.group().replace("{{", "{").replace("}}", "}"));
        continue;
      }
      Datum value = value(field.isEmpty() ? Integer.toString(unnumbered++) : field, arguments);
      if (piece.group(2) != null) {
        value = Datum.of(piece.group(2).equals("r") ? value.repr() : value.print());
      }
      Budget.append(text, FormatSpec.format(value, Objects.requireNonNullElse(piece.group(3), "")));
    }
    return text.toString();
  }

  private static Datum value(String field, Arguments arguments) {
    return Numbers.parseWhole(field, 10)
        .flatMap(
            place ->
                Sequences.at(Datum.tuple(arguments.positional()), Numbers.index(Datum.of(place))))
        .or(() -> arguments.given(field))
        .orElseThrow(() -> TemplateError.of("The format was given no value for {%s}.", field));
  }
}
