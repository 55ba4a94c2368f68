package dev.weir.grids.zonal;

/// A weighted population variance, by West's running update (1979) and Chan's merge. Neither
/// subtracts large sums, so a small spread around a large mean keeps its digits.
final class Spread implements Weights.Sample {
  private double weight;
  private double mean;
  private double squares;

  @Override
  public void add(double value, double area) {
    join(area, value, 0);
  }

  void absorb(Spread other) {
    if (!other.isEmpty()) {
      join(other.weight, other.mean, other.squares);
    }
  }

  private void join(double otherWeight, double otherMean, double otherSquares) {
    double gap = otherMean - mean;
    double pull = otherWeight / (weight + otherWeight);
    squares += otherSquares + gap * gap * weight * pull;
    mean += gap * pull;
    weight += otherWeight;
  }

  boolean isEmpty() {
    return weight == 0;
  }

  double standardDeviation() {
    return Math.sqrt(squares / weight);
  }
}
