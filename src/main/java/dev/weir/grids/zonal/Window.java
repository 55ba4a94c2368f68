package dev.weir.grids.zonal;

/// A rectangle of cells. The ends are exclusive. Rows ascend with y, and columns with x.
record Window(int firstColumn, int endColumn, int firstRow, int endRow) {
  static final Window EMPTY = new Window(0, 0, 0, 0);

  int width() {
    return endColumn - firstColumn;
  }

  int height() {
    return endRow - firstRow;
  }

  boolean isEmpty() {
    return width() <= 0 || height() <= 0;
  }

  Window intersection(Window other) {
    return new Window(
        Math.max(firstColumn, other.firstColumn),
        Math.min(endColumn, other.endColumn),
        Math.max(firstRow, other.firstRow),
        Math.min(endRow, other.endRow));
  }

  /// The smallest window that holds both.
  Window union(Window other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    return new Window(
        Math.min(firstColumn, other.firstColumn),
        Math.max(endColumn, other.endColumn),
        Math.min(firstRow, other.firstRow),
        Math.max(endRow, other.endRow));
  }
}
