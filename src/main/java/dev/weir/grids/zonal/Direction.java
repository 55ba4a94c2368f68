package dev.weir.grids.zonal;

import dev.weir.grids.Axis;
import dev.weir.grids.Grid;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.stream.IntStream;

/// One spatial axis in ascending order, with the way back to where its cells are stored.
final class Direction {
  private final int dimension;
  private final int chunkSize;
  private final int stride;

  /// The stored index of the lowest cell, and what is added for each next one: 1 or -1.
  private final int lowest;

  private final int step;

  private final Ruler cells;

  /// The first cell of each chunk, and then the number of cells.
  private final int[] starts;

  Direction(Grid grid, int dimension) {
    this.dimension = dimension;
    chunkSize = grid.chunkSize(dimension);
    stride = grid.chunkStride(dimension);
    Axis axis = grid.axes().get(dimension);
    double[] stored = axis.edges();
    // Rows beyond a pole have no height.
    int[] kept =
        IntStream.range(0, axis.size())
            .filter(index -> stored[index] != stored[index + 1])
            .filter(index -> !axis.isDegrees() || !isSecondTurn(stored, index))
            .toArray();
    if (kept.length == 0) {
      throw Refusal.of(
          CommonCode.UNSUPPORTED,
          "'%s' has no cells on the globe along '%s'.",
          grid.name(),
          axis.name());
    }
    step = stored[0] < stored[axis.size()] ? 1 : -1;
    lowest = step > 0 ? kept[0] : kept[kept.length - 1];
    double[] edges = new double[kept.length + 1];
    Arrays.setAll(edges, cell -> stored[index(cell) + (step > 0 ? 0 : 1)] + 0.0);
    double[] centres = new double[kept.length];
    Arrays.setAll(
        centres,
        cell -> {
          double centre = axis.centre(index(cell));
          // The edges run on past the seam of longitudes such as 170, 180, -170.
          return axis.isDegrees()
              ? centre
                  + Lattice.TURN
                      * Math.rint(((edges[cell] + edges[cell + 1]) / 2 - centre) / Lattice.TURN)
              : centre;
        });
    cells = new Ruler(edges, centres, Axis.TOLERANCE);
    starts =
        IntStream.rangeClosed(0, kept.length)
            .filter(cell -> cell == 0 || cell == kept.length || chunk(cell) != chunk(cell - 1))
            .toArray();
  }

  /// Many global grids repeat their first column at the end, as both 0 and 360.
  private static boolean isSecondTurn(double[] edges, int index) {
    return Math.abs(edges[index] - edges[0])
        > Lattice.TURN - Math.abs(edges[index + 1] - edges[index]) / 10;
  }

  private int index(int cell) {
    return lowest + step * cell;
  }

  int dimension() {
    return dimension;
  }

  Ruler cells() {
    return cells;
  }

  /// A ruler with one cell for each chunk.
  Ruler tiles() {
    return cells.coarsened(starts);
  }

  int firstCell(int tile) {
    return starts[tile];
  }

  /// The index among the stored chunks of the one that holds a cell.
  int chunk(int cell) {
    return index(cell) / chunkSize;
  }

  /// What a cell adds to a position in its decoded chunk.
  int offset(int cell) {
    return index(cell) % chunkSize * stride;
  }

  /// What each next cell in a chunk adds to that position. It may be negative.
  int offsetStep() {
    return step * stride;
  }
}
