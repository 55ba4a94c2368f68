package dev.weir.grids.sql;

import dev.weir.grids.Crs;
import dev.weir.grids.Transform;
import org.locationtech.jts.geom.CoordinateFilter;
import org.locationtech.jts.geom.Geometry;

/// The functions that concern coordinate systems.
final class Reprojection {
  private Reprojection() {}

  /// Of a geometry, its system, the one wanted, and whether x comes first.
  static Geometry transform(ArgumentRow row) {
    if (!row.flag(3)) {
      throw new IllegalArgumentException(
          "ST_Transform always takes x, or longitude, first. Leave out always_xy.");
    }
    if (row.text(1).isEmpty()) {
      throw new IllegalArgumentException(
          "The geometry has no CRS. Name both, as in ST_Transform(geom, 'EPSG:4326',"
              + " 'EPSG:3857').");
    }
    Transform transform = row.transform(1, 2);
    Geometry moved = row.geometry(0).copy();
    moved.apply(
        (CoordinateFilter)
            vertex -> {
              double[] xy = {vertex.x, vertex.y};
              transform.apply(xy);
              if (Double.isNaN(xy[0])) {
                throw new IllegalArgumentException(
                    "ST_Transform cannot place (%s, %s). Check the source CRS, and that x comes first."
                        .formatted(vertex.x, vertex.y));
              }
              vertex.setX(xy[0]);
              vertex.setY(xy[1]);
            });
    return moved;
  }

  /// Of two systems. It is false or it throws, as comparing metres with degrees gives nonsense.
  static boolean refuseDifferent(ArgumentRow row) {
    if (!row.transform(0, 1).isIdentity()) {
      throw new IllegalArgumentException(
          "One geometry is in %s and the other in %s. Move one with ST_Transform."
              .formatted(Crs.parse(row.text(0)), Crs.parse(row.text(1))));
    }
    return false;
  }
}
