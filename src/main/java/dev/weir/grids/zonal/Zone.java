package dev.weir.grids.zonal;

import java.util.List;

/// One feature's area in the grid's coordinates: each shell, followed by its holes.
final class Zone {
  static final Zone EMPTY = new Zone(List.of());

  private final Ring[] rings;
  private final double west;
  private final double east;
  private final double south;
  private final double north;

  Zone(List<Ring> rings) {
    this.rings = rings.toArray(new Ring[0]);
    double minX = Double.POSITIVE_INFINITY;
    double minY = Double.POSITIVE_INFINITY;
    double maxX = Double.NEGATIVE_INFINITY;
    double maxY = Double.NEGATIVE_INFINITY;
    for (Ring ring : this.rings) {
      minX = Math.min(minX, ring.west(0));
      maxX = Math.max(maxX, ring.east(0));
      minY = Math.min(minY, ring.south(0));
      maxY = Math.max(maxY, ring.north(0));
    }
    west = minX;
    east = maxX;
    south = minY;
    north = maxY;
  }

  int ringCount() {
    return rings.length;
  }

  long edgeCount() {
    long count = 0;
    for (Ring ring : rings) {
      count += ring.edgeCount();
    }
    return count;
  }

  Ring ring(int index) {
    return rings[index];
  }

  double west() {
    return west;
  }

  double east() {
    return east;
  }

  double south() {
    return south;
  }

  double north() {
    return north;
  }
}
