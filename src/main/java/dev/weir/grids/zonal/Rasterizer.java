package dev.weir.grids.zonal;

/// Finds the cells of a window that a valid polygon covers, by walking its edges.
///
/// Each edge leaves marks in the cells it crosses, and a sweep along each row then turns the marks
/// into cells. The cost follows the boundary's length, not the area. Of all that lies outside the
/// window only the western part matters, and of a stretch of boundary there only where it begins
/// and ends, as what it adds going north it takes back going south. So a polygon of a million
/// vertices costs little more in one chunk than the vertices in that chunk.
///
/// A large window is done in bands of rows, which keeps the marks in the processor's cache. An
/// instance is for one thread.
abstract sealed class Rasterizer permits AreaRasterizer, CentreRasterizer {
  private static final int BAND_CELLS = 1 << 15;

  final Ruler columns;
  final Ruler rows;
  private final Lattice lattice;

  /// The band in hand.
  int firstColumn;

  int endColumn;
  int firstRow;
  int endRow;

  /// One bit a cell of the band, in [#wordsPerRow] words a row. A sweep leaves it clear.
  long[] marks = new long[0];

  int wordsPerRow;

  private double west;
  private double east;
  private double south;
  private double north;

  Rasterizer(Lattice lattice) {
    this.lattice = lattice;
    columns = lattice.columns();
    rows = lattice.rows();
  }

  /// Makes room for the marks of the band in hand.
  abstract void prepare();

  /// Marks an edge that runs north or level. East of it the coverage grows by `gain`.
  abstract void markEdge(double fromX, double fromY, double toX, double toY, double gain);

  /// Marks a northward stretch of boundary that lies west of the band.
  abstract void markWest(double fromY, double toY, double gain);

  abstract void sweep(int row, CoveredCells cells);

  final void cover(Zone zone, Window limits, CoveredCells cells) throws InterruptedException {
    Window window = lattice.reach(zone, limits);
    if (window.isEmpty()) {
      return;
    }
    firstColumn = window.firstColumn();
    endColumn = window.endColumn();
    wordsPerRow = Math.ceilDiv(window.width(), Long.SIZE);
    west = columns.edge(firstColumn) - columns.margin();
    east = columns.edge(endColumn) + columns.margin();
    int bandRows = Math.max(1, BAND_CELLS / window.width());
    for (firstRow = window.firstRow(); firstRow < window.endRow(); firstRow = endRow) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      endRow = firstRow + Math.min(bandRows, window.endRow() - firstRow);
      markBand(zone);
      for (int row = firstRow; row < endRow; row++) {
        sweep(row, cells);
      }
    }
  }

  private void markBand(Zone zone) {
    south = rows.edge(firstRow) - rows.margin();
    north = rows.edge(endRow) + rows.margin();
    if (marks.length < wordsPerRow * (endRow - firstRow)) {
      marks = new long[2 * wordsPerRow * (endRow - firstRow)];
    }
    prepare();
    for (int turn = -lattice.turns(); turn <= lattice.turns(); turn++) {
      double shift = turn * Lattice.TURN;
      if (zone.east() + shift >= west && zone.west() + shift <= east) {
        for (int index = 0; index < zone.ringCount(); index++) {
          Ring ring = zone.ring(index);
          walk(ring, shift, 0, 0, ring.edgeCount());
        }
      }
    }
  }

  private void walk(Ring ring, double shift, int node, int from, int to) {
    if (ring.north(node) < south || ring.south(node) > north || ring.west(node) + shift > east) {
      return;
    }
    if (ring.east(node) + shift < west) {
      double start = ring.y(from);
      double end = ring.y(to);
      markWest(
          Math.min(start, end), Math.max(start, end), start < end ? ring.gain() : -ring.gain());
    } else if (to - from > Ring.LEAF_EDGES) {
      walk(ring, shift, 2 * node + 1, from, Ring.middle(from, to));
      walk(ring, shift, 2 * node + 2, Ring.middle(from, to), to);
    } else {
      walkEdges(ring, shift, from, to);
    }
  }

  private void walkEdges(Ring ring, double shift, int from, int to) {
    double gain = ring.gain();
    for (int edge = from; edge < to; edge++) {
      // Always from the south, so that two polygons work out a shared edge to the same last bit.
      int southward = ring.y(edge) > ring.y(edge + 1) ? 1 : 0;
      int start = edge + southward;
      int end = edge + 1 - southward;
      if (ring.y(end) >= south && ring.y(start) <= north) {
        markEdge(
            ring.x(start) + shift,
            ring.y(start),
            ring.x(end) + shift,
            ring.y(end),
            gain * (1 - 2 * southward));
      }
    }
  }

  /// The index in [#marks] of the word that holds a cell.
  final int word(int row, int column) {
    return (row - firstRow) * wordsPerRow + ((column - firstColumn) >>> 6);
  }

  /// A cell's bit in its word.
  final long bit(int column) {
    return 1L << (column - firstColumn);
  }
}
