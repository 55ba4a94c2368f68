package dev.weir.table;

import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.PrecisionModel;
import org.locationtech.jts.io.WKTWriter;

/// Spells the cells of a `GEOMETRY` column.
public final class Geometries {
  private Geometries() {}

  /// Well-known text that reads back to the same coordinates.
  public static String text(Geometry geometry) {
    WKTWriter writer = new WKTWriter(4);
    // The default of 16 decimals would round.
    writer.setPrecisionModel(new PrecisionModel(1e300));
    return writer.write(geometry);
  }
}
