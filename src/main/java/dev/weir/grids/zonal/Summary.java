package dev.weir.grids.zonal;

import static java.util.Objects.requireNonNull;

import dev.weir.grids.Cells;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The first pass, which gathers what all the metrics need.
final class Summary extends Tally {
  /// What a call gathers. It is shared by all of that call's tallies.
  record Plan(
      List<Metric> metrics,
      boolean totals,
      boolean extremes,
      boolean spread,
      boolean distribution,
      Allowance allowance) {
    static Plan of(List<Metric> metrics, Allowance allowance) {
      Set<Metric.Need> needs = metrics.stream().map(Metric::need).collect(Collectors.toSet());
      return new Plan(
          metrics,
          needs.contains(Metric.Need.TOTALS),
          needs.contains(Metric.Need.EXTREMES),
          needs.contains(Metric.Need.SPREAD),
          needs.contains(Metric.Need.DISTRIBUTION),
          allowance);
    }
  }

  private final Plan plan;

  private double count;
  private double sum;
  private double area;
  private double areaSum;
  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;
  private final @Nullable Spread spread;
  private final @Nullable Distribution distribution;

  Summary(int row, Plan plan) {
    super(row);
    this.plan = plan;
    spread = plan.spread() ? new Spread() : null;
    distribution = plan.distribution() ? new Distribution(plan.allowance()) : null;
  }

  @Override
  void add(Weights weights, Cells cells, int plane) {
    if (plan.totals()) {
      addParts(weights, cells, plane);
      addRuns(weights, cells, plane);
    }
    if (plan.extremes()) {
      addExtremes(weights, cells, plane);
    }
    if (spread != null) {
      weights.sample(cells, plane, spread);
    }
    if (distribution != null) {
      weights.sample(cells, plane, distribution);
    }
  }

  private void addParts(Weights weights, Cells cells, int plane) {
    double shares = 0;
    double shareValues = 0;
    double areas = 0;
    double areaValues = 0;
    for (int part = 0; part < weights.partCount; part++) {
      double value = cells.get(plane + weights.partOffsets[part]);
      if (!Double.isNaN(value)) {
        shares += weights.partShares[part];
        shareValues += weights.partShares[part] * value;
        areas += weights.partAreas[part];
        areaValues += weights.partAreas[part] * value;
      }
    }
    count += shares;
    sum += shareValues;
    area += areas;
    areaSum += areaValues;
  }

  private void addRuns(Weights weights, Cells cells, int plane) {
    for (int run = 0; run < weights.runCount; run++) {
      int valid = weights.runLengths[run];
      int start = plane + weights.runOffsets[run];
      double total =
          cells.isFloat() && weights.runStride == 1
              ? total(cells.floats(), start, valid)
              : Double.NaN;
      if (Double.isNaN(total)) {
        total = 0;
        for (int cell = 0; cell < weights.runLengths[run]; cell++) {
          double value = cells.get(start + cell * weights.runStride);
          if (Double.isNaN(value)) {
            valid--;
          } else {
            total += value;
          }
        }
      }
      count += valid;
      sum += total;
      area += valid * weights.runAreas[run];
      areaSum += total * weights.runAreas[run];
    }
  }

  /// The usual run: floats side by side, none of them missing. If one is, the total is NaN.
  private static double total(float[] values, int start, int length) {
    // Two sums, so that an addition need not wait for the one before it.
    double even = 0;
    double odd = 0;
    int at = start;
    for (int pairs = length >> 1; pairs > 0; pairs--, at += 2) {
      even += values[at];
      odd += values[at + 1];
    }
    return even + odd + ((length & 1) == 0 ? 0 : values[at]);
  }

  private void addExtremes(Weights weights, Cells cells, int plane) {
    for (int part = 0; part < weights.partCount; part++) {
      widen(cells.get(plane + weights.partOffsets[part]));
    }
    for (int run = 0; run < weights.runCount; run++) {
      int at = plane + weights.runOffsets[run];
      for (int end = at + weights.runLengths[run] * weights.runStride;
          at != end;
          at += weights.runStride) {
        widen(cells.get(at));
      }
    }
  }

  /// A missing value is NaN, which fails both comparisons.
  private void widen(double value) {
    if (value < least) {
      least = value;
    }
    if (value > greatest) {
      greatest = value;
    }
  }

  @Override
  void absorb(Tally tally) {
    super.absorb(tally);
    Summary other = (Summary) tally;
    count += other.count;
    sum += other.sum;
    area += other.area;
    areaSum += other.areaSum;
    least = Math.min(least, other.least);
    greatest = Math.max(greatest, other.greatest);
    if (spread != null) {
      spread.absorb(requireNonNull(other.spread));
    }
    if (distribution != null) {
      distribution.absorb(requireNonNull(other.distribution));
    }
  }

  /// Whether it has seen a valid cell.
  private boolean hasValue() {
    return count > 0
        || least <= greatest
        || (spread != null && !spread.isEmpty())
        || (distribution != null && !distribution.isEmpty());
  }

  @Override
  void report(Figures figures) {
    for (int index = 0; hasValue() && index < plan.metrics().size(); index++) {
      Metric metric = plan.metrics().get(index);
      switch (metric.kind()) {
        case MAX -> figures.set(row(), index, greatest);
        case MIN -> figures.set(row(), index, least);
        case MEAN -> figures.set(row(), index, areaSum / area);
        case SUM -> figures.set(row(), index, sum);
        case COUNT -> figures.set(row(), index, count);
        case STDDEV -> figures.set(row(), index, requireNonNull(spread).standardDeviation());
        case MODE -> figures.set(row(), index, requireNonNull(distribution).mode());
        case PERCENTILE ->
            figures.setPercentile(
                row(), index, requireNonNull(distribution).percentile(metric.percent()));
      }
    }
    if (distribution != null) {
      distribution.release();
    }
  }
}
