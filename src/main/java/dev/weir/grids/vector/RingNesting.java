package dev.weir.grids.vector;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.locationtech.jts.algorithm.Area;
import org.locationtech.jts.algorithm.RayCrossingCounter;
import org.locationtech.jts.geom.CoordinateSequence;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Location;
import org.locationtech.jts.geom.impl.PackedCoordinateSequence;
import org.locationtech.jts.index.strtree.STRtree;

/// Groups a Shapefile's loose rings into polygons.
///
/// The format marks a hole by winding it against its shell. Some writers reverse both, so the
/// direction itself is not trusted: a ring is a hole if the smallest ring around it is a shell that
/// winds the other way.
final class RingNesting {
  private static final class Loop {
    final double[] xy;
    final CoordinateSequence sequence;
    final Envelope box;
    final double signedArea;

    /// The shell and its holes. It stays empty for a hole.
    final List<double[]> polygon = new ArrayList<>();

    Loop(double[] xy) {
      this.xy = xy;
      sequence = new PackedCoordinateSequence.Double(xy, 2, 0);
      box = sequence.expandEnvelope(new Envelope());
      signedArea = Area.ofRingSigned(sequence);
    }

    double area() {
      return Math.abs(signedArea);
    }

    boolean surrounds(Loop inner) {
      for (int vertex = 0; box.covers(inner.box) && vertex < inner.sequence.size(); vertex++) {
        int location =
            RayCrossingCounter.locatePointInRing(
                inner.sequence.getCoordinateCopy(vertex), sequence);
        if (location != Location.BOUNDARY) {
          return location == Location.INTERIOR;
        }
      }
      return box.covers(inner.box);
    }
  }

  private RingNesting() {}

  static byte[] polygons(List<double[]> rings) {
    if (rings.size() <= 1) {
      return Wkb.polygon(rings);
    }
    List<Loop> loops = rings.stream().map(Loop::new).toList();
    boolean windsBothWays = loops.stream().map(loop -> loop.signedArea > 0).distinct().count() > 1;
    STRtree index = new STRtree();
    if (windsBothWays) {
      loops.forEach(loop -> index.insert(loop.box, loop));
    }
    for (Loop loop :
        loops.stream().sorted(Comparator.comparingDouble(Loop::area).reversed()).toList()) {
      List<?> near = index.query(loop.box);
      near.stream()
          .map(Loop.class::cast)
          .filter(outer -> outer.area() > loop.area())
          .sorted(Comparator.comparingDouble(Loop::area))
          .filter(outer -> outer.surrounds(loop))
          .findFirst()
          .filter(
              outer -> !outer.polygon.isEmpty() && (outer.signedArea > 0) != (loop.signedArea > 0))
          .orElse(loop)
          .polygon
          .add(loop.xy);
    }
    List<byte[]> polygons =
        loops.stream()
            .filter(loop -> !loop.polygon.isEmpty())
            .map(loop -> Wkb.polygon(loop.polygon))
            .toList();
    return polygons.size() == 1 ? polygons.getFirst() : Wkb.collection(Wkb.MULTI_POLYGON, polygons);
  }
}
