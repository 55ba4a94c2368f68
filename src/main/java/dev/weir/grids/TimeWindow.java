package dev.weir.grids;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Doc;
import dev.weir.tool.Refusal;
import java.util.Optional;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.function.Predicate;

/// A stretch of time that includes both ends.
public record TimeWindow(
    @Doc("First time: ISO 8601 or epoch seconds.") Optional<String> min,
    @Doc("Last time, included. A bare date is midnight UTC.") Optional<String> max) {

  /// Which coordinates lie within it. Without units, the bounds are coordinates themselves.
  public DoublePredicate on(Optional<TimeUnits> clock) {
    if (clock.isEmpty()) {
      Predicate<Double> within = between(TimeWindow::raw);
      return within::test;
    }
    Predicate<Stamp> within = between(clock.get()::parseArgument);
    return value -> !Double.isNaN(value) && within.test(clock.get().decode(value));
  }

  private <T extends Comparable<T>> Predicate<T> between(Function<String, T> parser) {
    Optional<T> first = min.map(parser);
    Optional<T> last = max.map(parser);
    if (first.isPresent() && last.isPresent() && first.get().compareTo(last.get()) > 0) {
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "time.min is after time.max.");
    }
    return time ->
        (first.isEmpty() || first.get().compareTo(time) <= 0)
            && (last.isEmpty() || last.get().compareTo(time) >= 0);
  }

  private static Double raw(String text) {
    return Unpacking.number(text)
        .map(Number::doubleValue)
        .orElseThrow(
            () ->
                Refusal.of(
                        CommonCode.INVALID_ARGUMENT,
                        "The time axis has no CF units, so '%s' means nothing on it.",
                        text)
                    .next("Give time as the axis's own numbers, which describe_dataset shows."));
  }
}
