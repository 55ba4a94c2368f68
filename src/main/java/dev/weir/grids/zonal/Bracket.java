package dev.weir.grids.zonal;

/// Where a percentile lies: among the values that equal `value` once their last `droppedBits` are
/// cleared, at the point where their running weight reaches `weight`.
record Bracket(double value, int droppedBits, double weight) {
  /// Clears the last bits of the significand, which keeps values in order. Adding 0 turns -0 into
  /// 0.
  static double truncated(double value, int droppedBits) {
    return Double.longBitsToDouble(Double.doubleToRawLongBits(value) & (-1L << droppedBits)) + 0.0;
  }

  /// Whether `value` is the percentile itself.
  boolean isExact() {
    return droppedBits == 0;
  }

  boolean holds(double candidate) {
    return truncated(candidate, droppedBits) == value;
  }
}
