package dev.weir.grids.tools;

import dev.weir.grids.Axis;
import dev.weir.grids.Plane;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Finds the cells at and around a position in a grid's own coordinates.
final class Locator {
  /// With long, thin cells, all the nearest centres may lie in one row or column.
  private static final int REACH = 3;

  private static final int NEAREST = 4;

  /// A cell, and how far its centre is from the position.
  record Sample(int column, int row, double distance) {}

  private final Plane plane;
  private final double[] columns;
  private final double[] rows;

  Locator(Plane plane) {
    this.plane = plane;
    columns = plane.x().edges();
    rows = plane.y().edges();
  }

  /// The cell that contains a position. On an edge, it is the one to the east and south.
  Optional<Sample> containing(double x, double y) {
    int column = find(columns, plane.isGeographic() ? wrapped(x) : x, 1);
    int row = find(rows, y, plane.isGeographic() && y == -90 ? 1 : -1);
    return column < 0 || row < 0 ? Optional.empty() : Optional.of(new Sample(column, row, 0));
  }

  /// The four nearest centres, or none if the position is off the grid.
  List<Sample> nearest(double x, double y) {
    int width = plane.x().size();
    boolean wraps = plane.isGeographic() && Math.abs(columns[width] - columns[0]) > 360 - 1e-4;
    List<Sample> around = new ArrayList<>();
    containing(x, y)
        .ifPresent(
            home -> {
              int[] across =
                  IntStream.rangeClosed(home.column() - REACH, home.column() + REACH)
                      .map(column -> wraps ? Math.floorMod(column, width) : column)
                      .filter(column -> column >= 0 && column < width)
                      .sorted()
                      .distinct()
                      .toArray();
              for (int row = Math.max(0, home.row() - REACH);
                  row <= Math.min(plane.y().size() - 1, home.row() + REACH);
                  row++) {
                for (int column : across) {
                  double east = plane.x().centre(column) - x;
                  double distance =
                      Math.hypot(
                          plane.isGeographic() ? Math.IEEEremainder(east, 360) : east,
                          plane.y().centre(row) - y);
                  around.add(
                      new Sample(
                          column, row, distance <= plane.x().tolerance(column) ? 0 : distance));
                }
              }
            });
    return around.stream()
        .sorted(Comparator.comparingDouble(Sample::distance))
        .limit(NEAREST)
        .toList();
  }

  private double wrapped(double longitude) {
    double west =
        Math.min(columns[0], columns[columns.length - 1])
            - Axis.TOLERANCE * Math.abs(columns[1] - columns[0]);
    return longitude - 360 * Math.floor((longitude - west) / 360);
  }

  /// The cell that holds a position once it is nudged towards `side`, or -1.
  private static int find(double[] edges, double position, int side) {
    int cells = edges.length - 1;
    double direction = Math.signum(edges[cells] - edges[0]);
    int low = 0;
    int high = edges.length;
    while (low < high) {
      int edge = (low + high) >>> 1;
      int cell = Math.min(edge, cells - 1);
      double nudged = position + side * Axis.TOLERANCE * Math.abs(edges[cell + 1] - edges[cell]);
      if ((nudged - edges[edge]) * direction >= 0) {
        low = edge + 1;
      } else {
        high = edge;
      }
    }
    return low > cells ? -1 : low - 1;
  }
}
