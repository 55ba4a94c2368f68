package dev.weir.datasets.parameters;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.table.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;

/// Orders the values of one column in their own type, as Polars does: NULL first, and text by code
/// point.
final class ValueOrder {
  private ValueOrder() {}

  static int compare(Value left, Value right) {
    if (left.isNull() || right.isNull()) {
      return Boolean.compare(right.isNull(), left.isNull());
    }
    return switch (left) {
      case Value.Int(long first) when right instanceof Value.Int(long second) ->
          Long.compare(first, second);
      case Value.Real(double first) when right instanceof Value.Real(double second) ->
          Double.compare(first, second);
      case Value.Int _, Value.Decimal _, Value.Interval _ ->
          new BigDecimal(left.text()).compareTo(new BigDecimal(right.text()));
      case Value.Moment(Instant first) when right instanceof Value.Moment(Instant second) ->
          first.compareTo(second);
      // The other types, dates and times among them, are spelt so that their texts are in order.
      default -> Arrays.compareUnsigned(left.text().getBytes(UTF_8), right.text().getBytes(UTF_8));
    };
  }
}
