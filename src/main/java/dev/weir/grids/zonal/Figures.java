package dev.weir.grids.zonal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// The numbers of an answer: one for each metric in each row. Threads fill in different rows.
final class Figures {
  private final int steps;

  /// By metric and then row, with NaN for no value.
  private final double[][] values;

  private final boolean[] hasCells;
  private final boolean[] hasValue;
  private final Map<Integer, List<Narrowing.Target>> inexact = new ConcurrentHashMap<>();

  Figures(List<Metric> metrics, int features, int steps) {
    this.steps = steps;
    values = new double[metrics.size()][features * steps];
    for (int metric = 0; metric < values.length; metric++) {
      Arrays.fill(values[metric], metrics.get(metric).kind() == Metric.Kind.COUNT ? 0 : Double.NaN);
    }
    hasCells = new boolean[features];
    hasValue = new boolean[features];
  }

  int row(int feature, int step) {
    return feature * steps + step;
  }

  int feature(int row) {
    return row / steps;
  }

  void noteCells(int feature) {
    hasCells[feature] = true;
  }

  void set(int row, int metric, double value) {
    values[metric][row] = value;
    hasValue[feature(row)] = true;
  }

  void setPercentile(int row, int metric, Bracket bracket) {
    if (bracket.isExact()) {
      set(row, metric, bracket.value());
    } else {
      inexact
          .computeIfAbsent(row, _ -> new ArrayList<>())
          .add(new Narrowing.Target(metric, bracket));
    }
  }

  /// The percentiles that the last pass left inexact, by row.
  Map<Integer, List<Narrowing.Target>> takeInexact() {
    Map<Integer, List<Narrowing.Target>> taken = Map.copyOf(inexact);
    inexact.clear();
    return taken;
  }

  double[] values(int metric) {
    return values[metric];
  }

  /// Whether any cell counts towards the feature.
  boolean hasCells(int feature) {
    return hasCells[feature];
  }

  /// Whether any of those cells is valid, in any step.
  boolean hasValue(int feature) {
    return hasValue[feature];
  }
}
