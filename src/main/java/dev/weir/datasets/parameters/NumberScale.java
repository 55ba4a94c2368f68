package dev.weir.datasets.parameters;

import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Routine;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// The numbers `min + k × increment` up to `max`, in exact decimals: in floats, 0.3 is no multiple
/// of 0.1.
record NumberScale(BigDecimal min, BigDecimal max, BigDecimal increment)
    implements Scale<BigDecimal> {
  /// The bounded lengths keep arithmetic on `1e-999999999` from running for minutes.
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d{1,99}(\\.\\d{0,99})?|\\.\\d{1,99})([eE][-+]?\\d{1,2})?");

  static NumberScale read(Section option) {
    NumberScale scale =
        new NumberScale(
            number(option, "min_value"),
            number(option, "max_value"),
            option.has("increment") ? number(option, "increment") : BigDecimal.ONE);
    if (scale.increment.signum() <= 0 || !scale.allows(scale.max)) {
      throw option.fault(
          "'increment' (%s) must lead from 'min_value' (%s) up to 'max_value' (%s) in whole steps.",
          scale.increment, scale.min, scale.max);
    }
    return scale;
  }

  static Optional<BigDecimal> number(String text) {
    return Optional.of(text)
        .filter(NUMBER.asMatchPredicate())
        .map(digits -> plain(new BigDecimal(digits)));
  }

  private static BigDecimal number(Section option, String key) {
    String text = option.text(key);
    return number(text.strip())
        .orElseThrow(() -> option.fault("'%s' must be a number, not '%s'.", key, text));
  }

  private static BigDecimal plain(BigDecimal number) {
    BigDecimal shortest = number.stripTrailingZeros();
    return shortest.setScale(Math.max(0, shortest.scale()), RoundingMode.UNNECESSARY);
  }

  @Override
  public BigDecimal configured(Section option, String key) {
    if (option.has(key)) {
      return number(option, key);
    }
    return key.equals("default_upper_value") ? max : min;
  }

  @Override
  public String describe() {
    return "a number from %s to %s in steps of %s"
        .formatted(min.toPlainString(), max.toPlainString(), increment.toPlainString());
  }

  @Override
  public boolean isWellFormed(String text) {
    return NUMBER.matcher(text).matches();
  }

  @Override
  public Optional<BigDecimal> parse(String text) {
    return number(text);
  }

  @Override
  public boolean allows(BigDecimal value) {
    return value.compareTo(min) >= 0
        && value.compareTo(max) <= 0
        && value.subtract(min).remainder(increment).signum() == 0;
  }

  @Override
  public Widget widget(Input input, List<BigDecimal> values) {
    return values.size() == 1
        ? new Widget.Amount(input, min, max, increment, values.getFirst())
        : new Widget.AmountRange(input, min, max, increment, values.getFirst(), values.getLast());
  }

  @Override
  public Optional<Routine> method(String name, List<BigDecimal> values) {
    int end =
        (values.size() == 1
                ? List.of("get_selected_value")
                : List.of("get_selected_lower_value", "get_selected_upper_value"))
            .indexOf(name);
    return end < 0
        ? Optional.empty()
        : Optional.of(Routine.of(name, () -> Datum.of(values.get(end).doubleValue())));
  }
}
