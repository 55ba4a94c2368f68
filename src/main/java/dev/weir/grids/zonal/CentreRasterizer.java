package dev.weir.grids.zonal;

/// Finds the cells whose centre lies in a polygon, by the even-odd rule along each row of centres.
///
/// A centre within the tolerance of the boundary is nudged east, and then by far less south. So a
/// vertex level with a row of centres counts as north of it, and an edge through a centre as west
/// of it. Polygons that tile the plane then share no cell and lose none.
final class CentreRasterizer extends Rasterizer {
  CentreRasterizer(Lattice lattice) {
    super(lattice);
  }

  @Override
  void prepare() {
    // The marks are all it needs: each says that inside and outside swap at that cell.
  }

  @Override
  void markWest(double fromY, double toY, double gain) {
    int end = firstRowNorthOf(toY);
    for (int row = firstRowNorthOf(fromY); row < end; row++) {
      marks[word(row, firstColumn)] ^= bit(firstColumn);
    }
  }

  @Override
  void markEdge(double fromX, double fromY, double toX, double toY, double gain) {
    int end = firstRowNorthOf(toY);
    for (int row = firstRowNorthOf(fromY); row < end; row++) {
      double y = rows.centre(row);
      double x = y >= toY ? toX : fromX + (y - fromY) * (toX - fromX) / (toY - fromY);
      int column = firstColumnEastOf(x);
      if (column < endColumn) {
        marks[word(row, column)] ^= bit(column);
      }
    }
  }

  private int firstRowNorthOf(double y) {
    int row = rows.cellAt(y);
    // A centre may lie on its cell's edge, as at a pole, so the next one can be level too.
    while (row < endRow && rows.centre(row) - rows.tolerance() * rows.width(row) <= y) {
      row++;
    }
    return Math.max(firstRow, Math.min(endRow, row));
  }

  private int firstColumnEastOf(double x) {
    int column = columns.cellAt(x - columns.margin());
    boolean isWest = columns.centre(column) + columns.tolerance() * columns.width(column) < x;
    return Math.max(firstColumn, column + (isWest ? 1 : 0));
  }

  @Override
  void sweep(int row, CoveredCells cells) {
    int entered = -1;
    int word = word(row, firstColumn);
    for (int base = firstColumn; base < endColumn; base += Long.SIZE, word++) {
      for (long left = marks[word]; left != 0; left &= left - 1) {
        int column = base + Long.numberOfTrailingZeros(left);
        if (entered < 0) {
          entered = column;
        } else {
          cells.addRun(row, entered, column);
          entered = -1;
        }
      }
      marks[word] = 0;
    }
    if (entered >= 0) {
      cells.addRun(row, entered, endColumn);
    }
  }
}
