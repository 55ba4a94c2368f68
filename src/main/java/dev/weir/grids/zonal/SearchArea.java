package dev.weir.grids.zonal;

import dev.weir.grids.Bbox;
import dev.weir.grids.Crs;
import dev.weir.grids.vector.Features;
import dev.weir.grids.vector.WkbPolygons;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.locationtech.jts.geom.Envelope;

/// The box in degrees around some features, in which a STAC API is searched.
final class SearchArea {
  private SearchArea() {}

  /// Features that declare no coordinate system are taken to be in degrees.
  static Optional<Bbox> of(Features features) throws InterruptedException {
    Reprojector toDegrees =
        new Reprojector(features.crs().map(Crs::parse).orElse(Crs.WGS84), Crs.WGS84);
    Envelope plain = new Envelope();
    // The same with longitudes from 0 to 360, which is the narrower box for features around the
    // antimeridian.
    Envelope eastward = new Envelope();
    for (int feature = 0; feature < features.geometries().size(); feature++) {
      List<List<Ring>> drawn = new ArrayList<>();
      WkbPolygons.read(features, feature, (xy, _) -> drawn.add(closed(xy)));
      for (List<Ring> rings : drawn) {
        for (Ring piece : toDegrees.move(rings).orElse(List.of())) {
          Envelope ring =
              new Envelope(piece.west(0), piece.east(0), piece.south(0), piece.north(0));
          plain.expandToInclude(ring);
          ring.translate(ring.getMinX() < 0 ? Lattice.TURN : 0, 0);
          eastward.expandToInclude(ring);
        }
      }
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

  /// The ring of those vertices that are numbers, if there are any.
  private static List<Ring> closed(double[] xy) {
    double[] kept = new double[xy.length + 2];
    int length = 0;
    for (int at = 0; at < xy.length; at += 2) {
      if (ZoneMaker.isUsable(xy[at]) && ZoneMaker.isUsable(xy[at + 1])) {
        kept[length++] = xy[at];
        kept[length++] = xy[at + 1];
      }
    }
    System.arraycopy(kept, 0, kept, length, 2);
    return length == 0 ? List.of() : List.of(new Ring(Arrays.copyOf(kept, length + 2), false));
  }
}
