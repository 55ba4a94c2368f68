package dev.weir.grids.zonal;

import java.util.Arrays;
import java.util.stream.IntStream;

/// The cells along one spatial axis, in ascending order whichever way the grid stores them.
final class Ruler {

  /// Widths that differ by less than this share differ by rounding alone.
  private static final double ROUNDING = 1e-9;

  private final double[] edges;
  private final double[] centres;
  private final double[] inverseWidths;
  private final double tolerance;
  private final double narrowest;
  private final double widest;
  private final double cellsPerUnit;

  /// `edges` has one entry more than `centres`. Neither is copied.
  Ruler(double[] edges, double[] centres, double tolerance) {
    this.edges = edges;
    this.centres = centres;
    this.tolerance = tolerance;
    inverseWidths = new double[centres.length];
    double least = Double.POSITIVE_INFINITY;
    double most = 0;
    for (int cell = 0; cell < centres.length; cell++) {
      inverseWidths[cell] = 1 / width(cell);
      least = Math.min(least, width(cell));
      most = Math.max(most, width(cell));
    }
    narrowest = least;
    widest = most;
    cellsPerUnit = centres.length / (edges[centres.length] - edges[0]);
  }

  /// A ruler whose cells are runs of these, which begin at `starts`. The last entry is [#size]. Its
  /// tolerance is nowhere wider than this one's.
  Ruler coarsened(int[] starts) {
    double[] coarse = Arrays.stream(starts).mapToDouble(this::edge).toArray();
    double[] middles = new double[starts.length - 1];
    Arrays.setAll(middles, cell -> (coarse[cell] + coarse[cell + 1]) / 2);
    double span =
        IntStream.range(0, middles.length)
            .mapToDouble(cell -> coarse[cell + 1] - coarse[cell])
            .max()
            .orElseThrow();
    return new Ruler(coarse, middles, tolerance * narrowest / span);
  }

  int size() {
    return centres.length;
  }

  /// The lower edge of a cell, which is the upper edge of the one before.
  double edge(int cell) {
    return edges[cell];
  }

  double centre(int cell) {
    return centres[cell];
  }

  double width(int cell) {
    return edges[cell + 1] - edges[cell];
  }

  /// How far a position is into a cell: 0 at its lower edge and 1 at its upper.
  double fraction(int cell, double position) {
    return (position - edges[cell]) * inverseWidths[cell];
  }

  double tolerance() {
    return tolerance;
  }

  /// A distance, in the axis's units, that exceeds the tolerance of every cell.
  double margin() {
    return 2 * tolerance * widest;
  }

  boolean isEven() {
    return widest - narrowest <= ROUNDING * widest;
  }

  /// Whether the interval reaches any cell.
  boolean meets(double from, double to) {
    return to >= edges[0] - margin() && from <= edges[size()] + margin();
  }

  /// The cell that holds a position, the upper one on an edge, and the nearest one off the axis.
  int cellAt(double position) {
    int last = centres.length - 1;
    int guess = Math.max(0, Math.min(last, (int) ((position - edges[0]) * cellsPerUnit)));
    if ((guess == 0 || edges[guess] <= position)
        && (guess == last || position < edges[guess + 1])) {
      return guess;
    }
    int found = Arrays.binarySearch(edges, position + 0.0);
    return Math.clamp(found >= 0 ? found : -found - 2, 0, last);
  }
}
