package dev.weir.datasets.template;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/// What may follow `is`.
final class Tests {
  static final Builtins<Datum> ALL =
      new Builtins<Datum>()
          .add("defined", value -> Datum.of(!(value instanceof Datum.Undefined)))
          .add("undefined", value -> Datum.of(value instanceof Datum.Undefined))
          .add("none", value -> Datum.of(value instanceof Datum.None))
          .add("boolean", value -> Datum.of(value instanceof Datum.Bool))
          .add("true", value -> Datum.of(value instanceof Datum.Bool && value.isTrue()))
          .add("false", value -> Datum.of(value instanceof Datum.Bool && !value.isTrue()))
          .add("integer", value -> Datum.of(value instanceof Datum.Int))
          .add("float", value -> Datum.of(value instanceof Datum.Real))
          .add("number", value -> Datum.of(Numbers.isNumber(value)))
          .add("string", value -> Datum.of(value instanceof Datum.Text))
          .add("mapping", value -> Datum.of(value instanceof Dict))
          .add("iterable", value -> Datum.of(Sequences.isIterable(value)))
          .add(
              "sequence",
              value ->
                  Datum.of(
                      Sequences.isIndexed(value)
                          || value instanceof Dict
                          || value instanceof Datum.Undefined))
          .add(
              "callable",
              value -> Datum.of(value instanceof Routine || value instanceof Datum.Undefined))
          .add("lower", value -> TextMethods.isLower(value.print()))
          .add("upper", value -> TextMethods.isUpper(value.print()))
          .add("odd", value -> leaves(value, Datum.of(2), 1))
          .add("even", value -> leaves(value, Datum.of(2), 0))
          .add("divisibleby", "num", (value, arguments) -> leaves(value, arguments.get("num"), 0))
          .add(
              "sameas",
              "other",
              (value, arguments) -> Datum.of(isSame(value, arguments.get("other"))))
          .add("in", "other", comparing("in"))
          .add("eq equalto ==", "other", comparing("=="))
          .add("ne !=", "other", comparing("!="))
          .add("lt lessthan <", "other", comparing("<"))
          .add("le <=", "other", comparing("<="))
          .add("gt greaterthan >", "other", comparing(">"))
          .add("ge >=", "other", comparing(">="));

  private Tests() {}

  static Datum apply(
      String name, Datum value, List<Datum> positional, Map<String, Datum> keywords) {
    return ALL.bind(name, value)
        .orElseThrow(() -> TemplateError.of("There is no test '%s'.", name))
        .call(positional, keywords);
  }

  /// Only what can change has an identity apart from its value.
  private static boolean isSame(Datum value, Datum other) {
    return value instanceof Datum.Tuple ? Comparison.equal(value, other) : value.equals(other);
  }

  private static Datum leaves(Datum value, Datum divisor, int remainder) {
    return Datum.of(Comparison.equal(Operators.apply("%", value, divisor), Datum.of(remainder)));
  }

  private static BiFunction<Datum, Arguments, Datum> comparing(String operator) {
    return (value, arguments) ->
        Datum.of(Comparison.holds(operator, value, arguments.get("other")));
  }
}
