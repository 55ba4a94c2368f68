package dev.weir.grids.zonal;

/// Takes the cells that a polygon covers, each once, by ascending row and then column.
interface CoveredCells {
  /// A cell that the boundary passes through. `share` is above 0 and at most 1.
  void addPart(int row, int column, double share);

  /// Cells that count in full.
  void addRun(int row, int firstColumn, int endColumn);
}
