package dev.weir.datasets.template;

import java.util.Set;
import java.util.function.BiFunction;

/// Squirrels' filters for writing SQL lists. Unlike its own, these keep a value inside its quotes.
final class QuotingFilters {
  /// The marks that SQL escapes by doubling.
  private static final Set<String> DOUBLED = Set.of("'", "\"", "`");

  static final Builtins<Datum> ALL =
      new Builtins<Datum>()
          .add(
              "join",
              "d attribute",
              (items, arguments) -> join(items, arguments, QuotingFilters::text))
          .add("quote", "q attribute", (value, arguments) -> Datum.of(quoted(value, arguments)))
          .add(
              "quote_and_join",
              "q d attribute",
              (items, arguments) -> join(items, arguments, QuotingFilters::quoted));

  private QuotingFilters() {}

  private static Datum join(
      Datum items, Arguments arguments, BiFunction<Datum, Arguments, String> write) {
    return Datum.of(
        Texts.join(
            arguments.text("d", ", "),
            Sequences.items(items),
            item -> write.apply(item, arguments)));
  }

  private static String text(Datum value, Arguments arguments) {
    Datum chosen = SequenceFilters.chosenPart(value, arguments);
    if (arguments.optional("attribute").isPresent() && chosen instanceof Datum.Undefined missing) {
      throw missing.error();
    }
    return chosen.print();
  }

  private static String quoted(Datum value, Arguments arguments) {
    String mark = arguments.text("q", "'");
    String text = text(value, arguments);
    if (DOUBLED.contains(mark)) {
      return mark + Texts.replace(text, mark, mark + mark, -1) + mark;
    }
    if (!mark.isEmpty() && Texts.find(text + mark, mark, 0) < text.length()) {
      throw TemplateError.of(
          "A value would end its quotes, as %s cannot be escaped. Quote with ' or \".", mark);
    }
    return mark + text + mark;
  }
}
