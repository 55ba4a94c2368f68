package dev.weir.grids.zonal;

import dev.weir.grids.Bbox;
import dev.weir.grids.Crs;
import dev.weir.grids.Transform;
import dev.weir.grids.vector.Features;
import dev.weir.grids.vector.WkbPolygons;
import java.util.Optional;
import org.locationtech.jts.geom.Envelope;

/// The box in degrees around some features, in which a STAC API is searched.
final class SearchArea {
  private SearchArea() {}

  /// Features that declare no coordinate system are taken to be in degrees.
  static Optional<Bbox> of(Features features) {
    Transform toDegrees = features.crs().map(Crs::parse).orElse(Crs.WGS84).transformTo(Crs.WGS84);
    Envelope plain = new Envelope();
    // The same with longitudes from 0 to 360, which is the narrower box for features around the
    // antimeridian.
    Envelope eastward = new Envelope();
    for (int feature = 0; feature < features.geometries().size(); feature++) {
      WkbPolygons.read(
          features,
          feature,
          (xy, _) -> {
            toDegrees.apply(xy);
            Envelope ring = new Envelope();
            for (int at = 0; at < xy.length; at += 2) {
              if (Double.isFinite(xy[at] + xy[at + 1])) {
                ring.expandToInclude(xy[at], xy[at + 1]);
              }
            }
            plain.expandToInclude(ring);
            ring.translate(ring.getMinX() < 0 ? Lattice.TURN : 0, 0);
            eastward.expandToInclude(ring);
          });
    }
    if (plain.isNull()) {
      return Optional.empty();
    }
    Envelope box = eastward.getWidth() < plain.getWidth() - 1 ? eastward : plain;
    return Optional.of(
        box.getWidth() >= Lattice.TURN
            ? new Bbox(-180, box.getMinY(), 180, box.getMaxY())
            : new Bbox(
                Math.IEEEremainder(box.getMinX(), Lattice.TURN),
                box.getMinY(),
                Math.IEEEremainder(box.getMaxX(), Lattice.TURN),
                box.getMaxY()));
  }
}
