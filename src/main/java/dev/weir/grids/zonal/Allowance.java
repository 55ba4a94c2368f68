package dev.weir.grids.zonal;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.concurrent.atomic.AtomicLong;

/// The memory that one call may hold in distributions. Any thread may use it.
final class Allowance {
  /// A table of this many values still fits the processor's cache.
  private static final int MOST_VALUES = 1 << 16;

  private static final int FEWEST_VALUES = 1 << 8;

  /// With room for a table that has just doubled, and for the copy in which it is merged.
  private static final int BYTES_PER_VALUE = 128;

  private final long limit;
  private final int valuesEach;
  private final AtomicLong used = new AtomicLong();

  private Allowance(long limit, int valuesEach) {
    this.limit = limit;
    this.valuesEach = valuesEach;
  }

  /// For a mode, which cannot be found without counting every distinct value.
  static Allowance forEveryValue(long limit) {
    return new Allowance(limit, Integer.MAX_VALUE);
  }

  /// For percentiles, where this many distributions may be in progress at once.
  static Allowance sharedBy(long distributions, long limit) {
    return new Allowance(
        limit,
        Math.clamp(
            limit / BYTES_PER_VALUE / Math.max(1, distributions), FEWEST_VALUES, MOST_VALUES));
  }

  boolean isForEveryValue() {
    return valuesEach == Integer.MAX_VALUE;
  }

  /// How many values a distribution may tell apart.
  int valuesEach() {
    return valuesEach;
  }

  void take(long bytes) {
    if (used.addAndGet(bytes) > limit) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "An exact %s over these polygons needs more than the %,d MB that a call may use.",
              isForEveryValue() ? "mode" : "percentile",
              limit >> 20)
          .next(
              "Ask about fewer or smaller polygons, or a shorter time. A mode suits classes, not"
                  + " measurements.");
    }
  }

  void giveBack(long bytes) {
    used.addAndGet(-bytes);
  }
}
