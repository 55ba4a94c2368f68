package dev.weir.grids.zonal;

/// A polygon would keep JTS too long. It becomes a refusal where the feature's number is known.
final class BeyondRepair extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String reason;
  final String advice;

  BeyondRepair(String reason, String advice) {
    super(reason);
    this.reason = reason;
    this.advice = advice;
  }
}
