package dev.weir.grids.zonal;

/// The cells of a grid's plane.
///
/// @param wraps whether x is a longitude, so that a polygon also lies one turn east and west
record Lattice(Ruler columns, Ruler rows, boolean wraps) {
  static final double TURN = 360;

  Window whole() {
    return new Window(0, columns.size(), 0, rows.size());
  }

  /// A polygon is tried at every whole number of turns from minus this to this.
  int turns() {
    return wraps ? 1 : 0;
  }

  /// Whether the zone lies wholly on the lattice, without a turn.
  boolean encloses(Zone zone) {
    return zone.west() >= columns.edge(0)
        && zone.east() <= columns.edge(columns.size())
        && zone.south() >= rows.edge(0)
        && zone.north() <= rows.edge(rows.size());
  }

  /// The part of `limits` that the zone's box can reach.
  Window reach(Zone zone, Window limits) {
    Window reach = Window.EMPTY;
    if (!rows.meets(zone.south(), zone.north())) {
      return reach;
    }
    int firstRow = rows.cellAt(zone.south() - rows.margin());
    int endRow = rows.cellAt(zone.north() + rows.margin()) + 1;
    for (int turn = -turns(); turn <= turns(); turn++) {
      double west = zone.west() + turn * TURN;
      double east = zone.east() + turn * TURN;
      if (columns.meets(west, east)) {
        Window box =
            new Window(
                columns.cellAt(west - columns.margin()),
                columns.cellAt(east + columns.margin()) + 1,
                firstRow,
                endRow);
        reach = reach.union(box.intersection(limits));
      }
    }
    return reach;
  }
}
