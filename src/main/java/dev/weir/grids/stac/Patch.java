package dev.weir.grids.stac;

import dev.weir.grids.Cells;
import dev.weir.grids.Grid;
import dev.weir.grids.Selection;
import dev.weir.grids.io.Extent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// A block of a scene's cells, which may reach past the scene on any side and ignores its chunks.
final class Patch {
  private final Grid grid;
  private final int[] start;
  private final int[] shape;

  /// `start` is the block's first cell, by the scene's own indices.
  Patch(Grid grid, int[] start, int[] shape) {
    this.grid = grid;
    this.start = start;
    this.shape = shape;
  }

  /// Fills those cells of the block that are still missing, and says how many that was.
  int paste(Cells into) throws IOException, InterruptedException {
    int filled = 0;
    for (int[] chunk : chunks()) {
      Cells cells = into.spareFor(grid);
      grid.decode(chunk, cells);
      filled += paste(chunk, 0, cells, 0, into, 0);
    }
    return filled;
  }

  List<Extent> extents() throws IOException, InterruptedException {
    List<Extent> extents = new ArrayList<>();
    for (int[] chunk : chunks()) {
      extents.addAll(grid.source().extents(chunk));
    }
    return extents;
  }

  private List<int[]> chunks() {
    List<int[]> along = new ArrayList<>();
    for (int dimension = 0; dimension < shape.length; dimension++) {
      int first = Math.max(0, start[dimension]);
      int end = end(dimension);
      if (first >= end) {
        return List.of();
      }
      along.add(
          IntStream.rangeClosed(
                  first / grid.chunkSize(dimension), (end - 1) / grid.chunkSize(dimension))
              .toArray());
    }
    return Selection.product(along);
  }

  private int end(int dimension) {
    return Math.min(grid.axes().get(dimension).size(), start[dimension] + shape[dimension]);
  }

  private int paste(
      int[] chunk, int dimension, Cells cells, int outerFrom, Cells into, int outerTo) {
    int size = grid.chunkSize(dimension);
    int corner = chunk[dimension] * size;
    int end = Math.min(corner + size, end(dimension));
    int filled = 0;
    for (int index = Math.max(corner, start[dimension]); index < end; index++) {
      int from = outerFrom * size + index - corner;
      int to = outerTo * shape[dimension] + index - start[dimension];
      if (dimension < shape.length - 1) {
        filled += paste(chunk, dimension + 1, cells, from, into, to);
      } else if (Double.isNaN(into.get(to)) && !Double.isNaN(cells.get(from))) {
        into.copy(to, cells, from);
        filled++;
      }
    }
    return filled;
  }
}
