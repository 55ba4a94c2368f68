package dev.weir.grids.zonal;

/// Finds the exact share of each cell that a polygon covers, as font renderers do for glyphs.
///
/// An edge is cut at the cell borders. A piece that rises by `h` of a cell adds `h` to every cell
/// east of it in the row, and to its own cell the trapezoid on its east. Signs cancel outside the
/// polygon, so a running sum along the row is the coverage.
///
/// Whether a cell shares area with the polygon is decided by position, never by the size of that
/// sum: a house is a ten-billionth of a climate model's cell. A cell is *cut* if a piece passes
/// through it farther from its sides than the tolerance. Any other cell is wholly in or out, and
/// its sum is rounded to say which.
final class AreaRasterizer extends Rasterizer {
  /// The share of a cut cell whose true share is lost in rounding.
  private static final double LEAST_SHARE = 1e-30;

  /// For each cell of the band, the area added to it and then the rise added to those east of it.
  private double[] sums = new double[0];

  /// Which of the marked cells are cut.
  private long[] cuts = new long[0];

  private final double columnTolerance = columns.tolerance();
  private final double rowTolerance = rows.tolerance();

  AreaRasterizer(Lattice lattice) {
    super(lattice);
  }

  @Override
  void prepare() {
    int needed = slot(endRow, firstColumn);
    if (sums.length < needed) {
      sums = new double[2 * needed];
    }
    if (cuts.length < marks.length) {
      cuts = new long[marks.length];
    }
  }

  private int slot(int row, int column) {
    return 2 * ((row - firstRow) * (endColumn - firstColumn) + column - firstColumn);
  }

  @Override
  void markWest(double fromY, double toY, double gain) {
    if (fromY < toY) {
      markEdge(-Double.MAX_VALUE, fromY, -Double.MAX_VALUE, toY, gain);
    }
  }

  @Override
  void markEdge(double fromX, double fromY, double toX, double toY, double gain) {
    double bottom = rows.edge(firstRow);
    if (toY <= bottom || fromY >= rows.edge(endRow)) {
      return;
    }
    double slope = (toX - fromX) / (toY - fromY);
    double y = fromY < bottom ? bottom : fromY;
    double x = fromY < bottom ? fromX + (bottom - fromY) * slope : fromX;
    int row = rows.cellAt(y);
    double low = rows.fraction(row, y);
    while (toY > rows.edge(row + 1)) {
      double nextX = fromX + (rows.edge(row + 1) - fromY) * slope;
      crossRow(row, x, low, nextX, 1, gain);
      if (++row == endRow) {
        return;
      }
      x = nextX;
      low = 0;
    }
    crossRow(row, x, low, toX, rows.fraction(row, toY), gain);
  }

  /// Marks the part of an edge within one row, where `low` and `high` are shares of its height.
  private void crossRow(int row, double lowX, double low, double highX, double high, double gain) {
    if (lowX <= highX) {
      crossEastward(row, lowX, low, highX, high, gain);
    } else {
      crossEastward(row, highX, high, lowX, low, -gain);
    }
  }

  private void crossEastward(
      int row, double fromX, double fromLevel, double toX, double toLevel, double gain) {
    double left = columns.edge(firstColumn);
    if (fromX >= columns.edge(endColumn)) {
      return;
    }
    if (toX <= left) {
      addPiece(row, firstColumn, 0, 0, fromLevel, toLevel, gain);
      return;
    }
    double slope = (toLevel - fromLevel) / (toX - fromX);
    double level = fromLevel;
    int column = firstColumn;
    double entry = 0;
    if (fromX < left) {
      level = fromLevel + (left - fromX) * slope;
      addPiece(row, firstColumn, 0, 0, fromLevel, level, gain);
    } else {
      column = columns.cellAt(fromX);
      entry = columns.fraction(column, fromX);
    }
    while (toX > columns.edge(column + 1)) {
      double nextLevel = fromLevel + (columns.edge(column + 1) - fromX) * slope;
      addPiece(row, column, entry, 1, level, nextLevel, gain);
      if (++column == endColumn) {
        return;
      }
      level = nextLevel;
      entry = 0;
    }
    addPiece(row, column, entry, columns.fraction(column, toX), level, toLevel, gain);
  }

  /// The piece runs east from `entry` to `exit`, which are shares of the width of its cell.
  private void addPiece(
      int row,
      int column,
      double entry,
      double exit,
      double fromLevel,
      double toLevel,
      double gain) {
    double rise = (toLevel - fromLevel) * gain;
    int slot = slot(row, column);
    sums[slot] += rise * (1 - (entry + exit) / 2);
    sums[slot + 1] += rise;
    int word = word(row, column);
    marks[word] |= bit(column);
    if (exit > columnTolerance
        && entry < 1 - columnTolerance
        && Math.max(fromLevel, toLevel) > rowTolerance
        && Math.min(fromLevel, toLevel) < 1 - rowTolerance) {
      cuts[word] |= bit(column);
    }
  }

  @Override
  void sweep(int row, CoveredCells cells) {
    double carried = 0;
    int next = firstColumn;
    int word = word(row, firstColumn);
    for (int base = firstColumn; base < endColumn; base += Long.SIZE, word++) {
      long cut = cuts[word];
      for (long left = marks[word]; left != 0; left &= left - 1) {
        int column = base + Long.numberOfTrailingZeros(left);
        if (column > next && carried > 0.5) {
          cells.addRun(row, next, column);
        }
        int slot = slot(row, column);
        double share = carried + sums[slot];
        carried += sums[slot + 1];
        sums[slot] = 0;
        sums[slot + 1] = 0;
        if ((cut & Long.lowestOneBit(left)) != 0) {
          cells.addPart(row, column, share < LEAST_SHARE ? LEAST_SHARE : share > 1 ? 1 : share);
        } else if (share > 0.5) {
          cells.addRun(row, column, column + 1);
        }
        next = column + 1;
      }
      marks[word] = 0;
      cuts[word] = 0;
    }
    if (next < endColumn && carried > 0.5) {
      cells.addRun(row, next, endColumn);
    }
  }
}
