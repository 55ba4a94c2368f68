package dev.weir.grids.sql;

import net.sf.geographiclib.Geodesic;
import net.sf.geographiclib.GeodesicMask;
import net.sf.geographiclib.PolygonArea;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.util.PolygonExtracter;

/// Metres on the WGS 84 ellipsoid, by Karney's geodesics. x is longitude and y latitude.
final class Spheroid {
  private Spheroid() {}

  static double distance(Point from, Point to) {
    return Geodesic.WGS84.Inverse(
            latitude(from.getCoordinate()),
            from.getX(),
            latitude(to.getCoordinate()),
            to.getX(),
            GeodesicMask.DISTANCE)
        .s12;
  }

  /// Edges are geodesics, and a ring encloses the smaller side of the globe.
  static double area(Geometry geometry) {
    double area = 0;
    for (Object each : PolygonExtracter.getPolygons(geometry)) {
      Polygon polygon = (Polygon) each;
      area += enclosed(polygon.getExteriorRing());
      for (int hole = 0; hole < polygon.getNumInteriorRing(); hole++) {
        area -= enclosed(polygon.getInteriorRingN(hole));
      }
    }
    return area;
  }

  private static double enclosed(LinearRing ring) {
    PolygonArea area = new PolygonArea(Geodesic.WGS84, false);
    for (Coordinate vertex : ring.getCoordinates()) {
      area.AddPoint(latitude(vertex), vertex.x);
    }
    return Math.abs(area.Compute(false, true).area);
  }

  private static double latitude(Coordinate position) {
    if (Math.abs(position.y) > 90) {
      throw new IllegalArgumentException(
          "%s is no latitude. The spheroid functions take degrees, longitude first."
              .formatted(position.y));
    }
    return position.y;
  }
}
