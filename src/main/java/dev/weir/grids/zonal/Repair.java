package dev.weir.grids.zonal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.PrecisionModel;
import org.locationtech.jts.geom.impl.PackedCoordinateSequence;
import org.locationtech.jts.geom.util.AffineTransformation;
import org.locationtech.jts.geom.util.GeometryFixer;
import org.locationtech.jts.geom.util.PolygonExtracter;
import org.locationtech.jts.operation.overlayng.OverlayNG;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;
import org.locationtech.jts.operation.union.UnaryUnionOp;
import org.locationtech.jts.operation.union.UnionStrategy;

/// The rare cases in which a zone goes through JTS. It is given one short step at a time, so that a
/// cancel takes effect.
final class Repair {
  /// Each crossing takes time and memory: most where a ring crosses itself.
  private static final int MOST_CROSSINGS_OF_A_PART = 20_000;

  private static final int MOST_CROSSINGS_BETWEEN_PARTS = 100_000;
  private static final double SAME_AREA = 1e-12;

  /// JTS never looks for an interrupt, but it asks the precision model about each crossing.
  private static final class Watchful extends PrecisionModel {
    private static final long serialVersionUID = 1;

    @Override
    public void makePrecise(Coordinate crossing) {
      if (Thread.interrupted()) {
        throw new Abandoned();
      }
    }
  }

  private static final class ShortSteps implements UnionStrategy {
    @Override
    public Geometry union(Geometry one, Geometry other) {
      return overlay(one, other, OverlayNG.UNION);
    }

    @Override
    public boolean isFloatingPrecision() {
      return true;
    }
  }

  /// An error, as JTS answers any exception by trying another way.
  private static final class Abandoned extends Error {
    private static final long serialVersionUID = 1;
  }

  private static final GeometryFactory FACTORY = new GeometryFactory(new Watchful());

  private Repair() {}

  /// A valid zone, and whether it took a repair.
  record Checked(Zone zone, boolean isRepaired) {}

  /// The zone as it is if it is valid, or else as `GeometryFixer` mends it.
  static Checked check(Zone zone) throws InterruptedException {
    Contacts.Verdict verdict = Contacts.judge(zone);
    if (verdict == Contacts.Verdict.VALID) {
      return new Checked(zone, false);
    }
    Geometry geometry = geometry(zone);
    if (verdict == Contacts.Verdict.DOUBTFUL && geometry.isValid()) {
      return new Checked(zone, false);
    }
    Geometry mended =
        interruptibly(() -> union(polygons(geometry).stream().map(Repair::fixed).toList()));
    boolean seemsToHaveBeenValid =
        verdict == Contacts.Verdict.RIDDLED
            && Math.abs(mended.getArea() - geometry.getArea()) <= SAME_AREA * mended.getArea();
    return new Checked(zone(mended), !seemsToHaveBeenValid);
  }

  /// For a zone that goes more than once round the globe: the ground it covers, each place once.
  static Zone folded(Zone zone) throws InterruptedException {
    return interruptibly(() -> zone(folded(geometry(zone))));
  }

  /// Folds each ring by itself, since a hole may lie a turn away from its shell.
  static Zone foldedRings(List<Ring> rings) throws InterruptedException {
    return interruptibly(() -> foldEach(rings));
  }

  private static <T> T interruptibly(Supplier<T> work) throws InterruptedException {
    try {
      return work.get();
    } catch (Abandoned _) {
      throw new InterruptedException();
    }
  }

  private static Zone foldEach(List<Ring> rings) {
    List<Geometry> parts = new ArrayList<>();
    for (Ring ring : rings) {
      Geometry area = folded(fixed(FACTORY.createPolygon(ring(ring))));
      parts.add(ring.isHole() ? overlay(parts.removeLast(), area, OverlayNG.DIFFERENCE) : area);
    }
    return zone(union(parts));
  }

  private static Geometry folded(Geometry geometry) {
    Geometry globe =
        FACTORY.toGeometry(
            new Envelope(-Lattice.TURN / 2, Lattice.TURN / 2, -Lattice.TURN, Lattice.TURN));
    List<Geometry> pieces = new ArrayList<>();
    for (int turn = -2; turn <= 2; turn++) {
      Geometry shifted =
          AffineTransformation.translationInstance(turn * Lattice.TURN, 0).transform(geometry);
      pieces.addAll(polygons(overlay(shifted, globe, OverlayNG.INTERSECTION)));
    }
    return union(pieces);
  }

  private static Geometry fixed(Geometry polygon) {
    requireShortStep(polygon, MOST_CROSSINGS_OF_A_PART);
    return GeometryFixer.fix(polygon);
  }

  private static Geometry overlay(Geometry one, Geometry other, int operation) {
    requireShortStep(
        FACTORY.createGeometryCollection(new Geometry[] {one, other}),
        MOST_CROSSINGS_BETWEEN_PARTS);
    return OverlayNGRobust.overlay(one, other, operation);
  }

  /// Of valid areas, two at a time. Most edges of parts that overlap are soon dropped.
  private static Geometry union(List<Geometry> parts) {
    if (parts.size() == 1) {
      return parts.getFirst();
    }
    UnaryUnionOp union = new UnaryUnionOp(parts, FACTORY);
    union.setUnionFunction(new ShortSteps());
    return union.union();
  }

  private static void requireShortStep(Geometry input, int mostCrossings) {
    try {
      Contacts.requireFew(zone(input), mostCrossings);
    } catch (InterruptedException _) {
      throw new Abandoned();
    }
  }

  private static Geometry geometry(Zone zone) {
    List<Polygon> polygons = new ArrayList<>();
    int next = 0;
    while (next < zone.ringCount()) {
      LinearRing shell = ring(zone.ring(next++));
      List<LinearRing> holes = new ArrayList<>();
      while (next < zone.ringCount() && zone.ring(next).isHole()) {
        holes.add(ring(zone.ring(next++)));
      }
      polygons.add(FACTORY.createPolygon(shell, holes.toArray(LinearRing[]::new)));
    }
    return FACTORY.buildGeometry(polygons);
  }

  /// JTS builds no ring of under four vertices, so a collapsed one repeats its last.
  private static LinearRing ring(Ring ring) {
    Coordinate[] vertices = new Coordinate[Math.max(4, ring.edgeCount() + 1)];
    Arrays.setAll(
        vertices,
        index -> {
          int vertex = Math.min(index, ring.edgeCount());
          return new Coordinate(ring.x(vertex), ring.y(vertex));
        });
    return FACTORY.createLinearRing(vertices);
  }

  private static List<Polygon> polygons(Geometry geometry) {
    List<?> found = PolygonExtracter.getPolygons(geometry);
    return found.stream().map(Polygon.class::cast).filter(polygon -> !polygon.isEmpty()).toList();
  }

  private static Zone zone(Geometry geometry) {
    List<Ring> rings = new ArrayList<>();
    for (Polygon polygon : polygons(geometry)) {
      rings.add(new Ring(positions(polygon.getExteriorRing()), false));
      for (int hole = 0; hole < polygon.getNumInteriorRing(); hole++) {
        rings.add(new Ring(positions(polygon.getInteriorRingN(hole)), true));
      }
    }
    return new Zone(rings);
  }

  private static double[] positions(LinearRing ring) {
    return new PackedCoordinateSequence.Double(ring.getCoordinates(), 2, 0).getRawCoordinates();
  }
}
