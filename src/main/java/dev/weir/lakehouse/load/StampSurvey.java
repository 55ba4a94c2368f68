package dev.weir.lakehouse.load;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import dev.weir.lakehouse.load.ColumnSurvey.Example;
import dev.weir.lakehouse.load.Reading.DateOrder;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Whether all of a column's values are dates or times, and with which order of day and month.
final class StampSurvey {
  /// Those that still fit.
  private final List<DateOrder> orders;

  private boolean hasDates;
  private boolean hasTimes;
  private boolean hasNanos;
  private @Nullable Example zoned;
  private @Nullable Example local;
  private @Nullable Example openDate;

  StampSurvey(List<DateOrder> orders) {
    this.orders = new ArrayList<>(orders);
  }

  void add(String text, long line, boolean isFirst) {
    Stamp latest = null;
    for (int index = orders.size() - 1; index >= 0; index--) {
      Stamp stamp = Stamp.parse(text, orders.get(index));
      if (stamp == null || (!isFirst && hasDates != (stamp.date() != null))) {
        orders.remove(index);
        continue;
      }
      if (latest != null && openDate == null && !latest.equals(stamp)) {
        openDate = new Example(line, text);
      }
      latest = stamp;
    }
    if (latest != null) {
      hasDates = latest.date() != null;
      hasTimes |= latest.time() != null;
      hasNanos |= latest.hasNanos();
      zoned = zoned == null && latest.offset() != null ? new Example(line, text) : zoned;
      local = local == null && latest.offset() == null ? new Example(line, text) : local;
    }
  }

  boolean isPossible() {
    return !orders.isEmpty();
  }

  boolean hasDates() {
    return hasDates;
  }

  boolean hasDatesAlone() {
    return hasDates && !hasTimes;
  }

  void testify(Conventions<DateOrder> dates) {
    dates.witness(orders);
  }

  Optional<DateOrder> order(String name, Conventions<DateOrder> dates) {
    if (orders.size() == 1) {
      return Optional.of(orders.getFirst());
    }
    if (dates.isStated()) {
      return Optional.of(dates.allowed().getFirst());
    }
    if (orders.isEmpty() || dates.agreed().isPresent()) {
      return dates.agreed();
    }
    if (openDate != null) {
      throw openOrder(openDate.line(), name, openDate.text());
    }
    // Each value reads the same both ways.
    return Optional.of(orders.getFirst());
  }

  static Refusal openOrder(long line, String column, String text) {
    return Refusal.of(
            INVALID_ARGUMENT,
            "Line %d, column '%s': '%s' may have the day or the month first, and nothing in the"
                + " file says which.",
            line,
            column,
            TextSource.excerpt(text))
        .next("Give --date-order dmy or --date-order mdy.");
  }

  Type type(String name) {
    if (zoned != null && local != null) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "Column '%s' has a time zone on line %d and none on line %d.",
              name,
              zoned.line(),
              local.line())
          .next("Give --type %s=timestamptz to take those without one as UTC.", name);
    }
    if (!hasDates) {
      return hasNanos ? Types.StringType.get() : Types.TimeType.get();
    }
    return !hasTimes
        ? Types.DateType.get()
        : Types.fromPrimitiveString(
            (zoned == null ? "timestamp" : "timestamptz") + (hasNanos ? "_ns" : ""));
  }
}
