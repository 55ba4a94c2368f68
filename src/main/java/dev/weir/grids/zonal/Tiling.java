package dev.weir.grids.zonal;

import dev.weir.grids.Grid;
import dev.weir.grids.Plane;

/// A grid's plane, as cells and as tiles. A tile is the ground that one chunk covers, and so all
/// the chunks above and below it in time or height.
record Tiling(Direction across, Direction up, Lattice cells, Lattice tiles) {
  static Tiling of(Grid grid) {
    Plane plane = grid.plane();
    Direction across = new Direction(grid, plane.xDimension());
    Direction up = new Direction(grid, plane.yDimension());
    return new Tiling(
        across,
        up,
        new Lattice(across.cells(), up.cells(), plane.isGeographic()),
        new Lattice(across.tiles(), up.tiles(), plane.isGeographic()));
  }

  /// The number of a tile. Numbers follow the order in which rows of chunks are stored.
  long number(int row, int column) {
    return (long) (up.offsetStep() > 0 ? row : -row) * tiles.columns().size() + column;
  }

  Window window(long number) {
    int row = (int) Math.abs(Math.floorDiv(number, tiles.columns().size()));
    int column = Math.floorMod(number, tiles.columns().size());
    return new Window(
        across.firstCell(column),
        across.firstCell(column + 1),
        up.firstCell(row),
        up.firstCell(row + 1));
  }
}
