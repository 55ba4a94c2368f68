package dev.weir.datasets.template;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Python's `format % values`.
final class PercentFormat {
  private static final Pattern PIECE =
      Pattern.compile(
          "%(?:\\(([^)]*)\\))?([-+ 0]*)(\\d{0,9})(?:\\.(\\d{0,3}))?(.?)|[^%]+", Pattern.DOTALL);

  private PercentFormat() {}

  static String apply(String format, Datum values) {
    Iterator<Datum> unused =
        (values instanceof Datum.Tuple(List<Datum> items) ? items : List.of(values)).iterator();
    StringBuilder text = new StringBuilder();
    Matcher piece = PIECE.matcher(format);
    while (piece.find()) {
      Budget.spend(1);
      if (piece.group(5) == null || piece.group().equals("%%")) {
        Budget.append(text, piece.group().replace("%%", "%"));
      } else if (piece.group(1) != null) {
        Budget.append(text, convert(piece, named(values, piece.group(1))));
      } else if (unused.hasNext()) {
        Budget.append(text, convert(piece, unused.next()));
      } else {
        throw TemplateError.of("The format needs more values than it was given.");
      }
    }
    // Python does not count what might be a mapping, and takes a list for one.
    boolean mayBeUnused =
        values instanceof Dict || values instanceof ListValue || values instanceof Datum.Undefined;
    if (unused.hasNext() && !mayBeUnused) {
      throw TemplateError.of("The format was given more values than it uses.");
    }
    return text.toString();
  }

  private static Datum named(Datum values, String name) {
    return (values instanceof Dict dict ? dict.get(name) : Optional.<Datum>empty())
        .orElseThrow(() -> TemplateError.of("The format was given no value named '%s'.", name));
  }

  private static String convert(Matcher piece, Datum value) {
    return switch (piece.group(5)) {
      case "s" -> spec(piece, "s").apply(Datum.of(value.print()));
      case "r" -> spec(piece, "s").apply(Datum.of(value.repr()));
      case "d", "i" -> spec(piece, "d").apply(Datum.of(Numbers.exact(value).toBigInteger()));
      case "o", "x", "X", "e", "E", "f", "F", "g", "G" -> spec(piece, piece.group(5)).apply(value);
      default ->
          throw TemplateError.of(
              "The format '%s' is not supported. Write %%%% for a percent sign.", piece.group());
    };
  }

  private static FormatSpec spec(Matcher piece, String type) {
    String flags = piece.group(2);
    boolean padsWithZeros = flags.contains("0") && !flags.contains("-") && !type.equals("s");
    return new FormatSpec(
        padsWithZeros ? "0" : " ",
        flags.contains("-") ? "<" : padsWithZeros ? "=" : ">",
        flags.contains("+") ? "+" : flags.contains(" ") ? " " : "",
        Integer.parseInt("0" + piece.group(3)),
        "",
        piece.group(4) == null ? -1 : Integer.parseInt("0" + piece.group(4)),
        type);
  }
}
