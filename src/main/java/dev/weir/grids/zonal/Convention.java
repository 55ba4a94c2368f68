package dev.weir.grids.zonal;

import java.util.Locale;

/// When a cell counts towards a polygon.
enum Convention {
  /// Its centre is inside.
  CENTROID,
  /// It shares some area with the polygon.
  ALL_TOUCHED,
  /// It counts by the share of it that the polygon covers.
  AREA_WEIGHTED;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Rasterizer rasterizer(Lattice lattice) {
    return this == CENTROID ? new CentreRasterizer(lattice) : new AreaRasterizer(lattice);
  }
}
