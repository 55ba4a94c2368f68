package dev.weir.datasets.template;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Every filter, and those on single values.
final class Filters {
  static final Builtins<Datum> ALL =
      new Builtins<Datum>()
          .add("default d", "default_value boolean", Filters::orDefault)
          .add(
              "attr",
              "name",
              (value, arguments) ->
                  Members.ownAttribute(value, arguments.text("name"))
                      .orElse(new Datum.Undefined("There is no such attribute.")))
          .add("abs", Filters::absolute)
          .add("int", "default base", Filters::toInteger)
          .add("float", "default", Filters::toReal)
          .add("round", "precision method", Filters::round)
          .add("tojson", value -> Datum.of(JsonText.of(value)))
          .addAll(TextFilters.ALL)
          .addAll(SequenceFilters.ALL)
          .addAll(QuotingFilters.ALL);

  private Filters() {}

  static Datum apply(
      String name, Datum value, List<Datum> positional, Map<String, Datum> keywords) {
    return ALL.bind(name, value)
        .orElseThrow(() -> TemplateError.of("There is no filter '%s'.", name))
        .call(positional, keywords);
  }

  private static Datum orDefault(Datum value, Arguments arguments) {
    return value instanceof Datum.Undefined || (arguments.flag("boolean", false) && !value.isTrue())
        ? arguments.given("default_value").orElse(Datum.of(""))
        : value;
  }

  private static Datum absolute(Datum number) {
    return Numbers.isWhole(number)
        ? Datum.of(Numbers.whole(number).abs())
        : Datum.of(Math.abs(Numbers.real(number)));
  }

  private static Datum toInteger(Datum value, Arguments arguments) {
    if (Numbers.isWhole(value)) {
      return Datum.of(Numbers.whole(value));
    }
    int base = arguments.integer("base", 10);
    Optional<BigInteger> whole =
        value instanceof Datum.Text(String text)
            ? Numbers.parseWhole(text, base)
            : Optional.empty();
    return whole
        .or(
            () ->
                real(value)
                    .filter(Double::isFinite)
                    .map(real -> new BigDecimal(real).toBigInteger()))
        .map(Datum::of)
        .orElse(arguments.given("default").orElse(Datum.of(0)));
  }

  private static Datum toReal(Datum value, Arguments arguments) {
    return real(value)
        .map(real -> Datum.of(real.doubleValue()))
        .orElse(arguments.given("default").orElse(Datum.of(0.0)));
  }

  private static Optional<Double> real(Datum value) {
    return switch (value) {
      case Datum.Text _ -> Numbers.parseReal(Texts.of(value));
      // Jinja gives 0 for an object, which would put a wrong number into the SQL.
      case Datum.Undefined _, HostObject _, Routine _ ->
          throw TemplateError.expected("a number", value);
      default -> Numbers.isNumber(value) ? Optional.of(Numbers.real(value)) : Optional.empty();
    };
  }

  private static Datum round(Datum number, Arguments arguments) {
    int precision = Math.clamp(arguments.integer("precision", 0), -5000, 5000);
    return switch (arguments.text("method", "common")) {
      case "common" -> roundToEven(number, precision);
      case "ceil" -> roundTowards(RoundingMode.CEILING, number, precision);
      case "floor" -> roundTowards(RoundingMode.FLOOR, number, precision);
      default -> throw TemplateError.of("The method of round must be common, ceil or floor.");
    };
  }

  private static Datum roundToEven(Datum number, int precision) {
    if (number instanceof Datum.Real(double value) && !Double.isFinite(value)) {
      return number;
    }
    BigDecimal rounded = Numbers.exact(number).setScale(precision, RoundingMode.HALF_EVEN);
    return Numbers.isWhole(number)
        ? Datum.of(rounded.toBigInteger())
        : Datum.of(Math.copySign(rounded.doubleValue(), Numbers.real(number)));
  }

  private static Datum roundTowards(RoundingMode direction, Datum number, int precision) {
    Datum scale = Numbers.apply("**", Datum.of(10), Datum.of(precision));
    BigDecimal scaled = Numbers.exact(Numbers.apply("*", number, scale));
    return Numbers.apply("/", Datum.of(scaled.setScale(0, direction).toBigInteger()), scale);
  }
}
