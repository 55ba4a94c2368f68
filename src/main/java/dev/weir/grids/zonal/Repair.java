package dev.weir.grids.zonal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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

/// The rare cases in which a zone goes through JTS.
final class Repair {
  /// Up to here JTS is done within moments.
  private static final int FEW_EDGES = 500;

  /// JTS never looks for an interrupt, but it asks the precision model about each crossing.
  private static final class Watchful extends PrecisionModel {
    private static final long serialVersionUID = 1;

    @Override
    public void makePrecise(Coordinate crossing) {
      if (Thread.currentThread().isInterrupted()) {
        throw new Abandoned();
      }
    }
  }

  /// An error, as JTS answers any exception by trying another way.
  private static final class Abandoned extends Error {
    private static final long serialVersionUID = 1;
  }

  private static final GeometryFactory FACTORY = new GeometryFactory(new Watchful());

  private Repair() {}

  /// The zone as `GeometryFixer` mends it, or nothing if it is valid as it is.
  static Optional<Zone> ifInvalid(Zone zone) throws InterruptedException {
    return interruptibly(
        zone,
        () -> {
          Geometry geometry = geometry(zone);
          return geometry.isValid()
              ? Optional.empty()
              : Optional.of(zone(GeometryFixer.fix(geometry)));
        });
  }

  /// For a zone that goes more than once round the globe: the ground it covers, each place once.
  static Zone folded(Zone zone) throws InterruptedException {
    return interruptibly(zone, () -> zone(folded(geometry(zone))));
  }

  /// Folds each ring by itself, since a hole may lie a turn away from its shell.
  static Zone foldedRings(List<Ring> rings) throws InterruptedException {
    return interruptibly(new Zone(rings), () -> foldEach(rings));
  }

  /// Work on a large zone gets a thread of its own, so that a cancelled call need not wait until
  /// JTS comes to its next crossing.
  private static <T> T interruptibly(Zone zone, Supplier<T> work) throws InterruptedException {
    FutureTask<T> task = new FutureTask<>(work::get);
    if (IntStream.range(0, zone.ringCount()).map(index -> zone.ring(index).edgeCount()).sum()
        > FEW_EDGES) {
      Thread.ofPlatform().name("repair").daemon().start(task);
    } else {
      task.run();
    }
    try {
      return task.get();
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      if (cause instanceof Abandoned && Thread.interrupted()) {
        throw new InterruptedException();
      }
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    } finally {
      task.cancel(true);
    }
  }

  private static Zone foldEach(List<Ring> rings) {
    List<Geometry> parts = new ArrayList<>();
    for (Ring ring : rings) {
      Geometry area = folded(GeometryFixer.fix(FACTORY.createPolygon(ring(ring))));
      parts.add(
          ring.isHole()
              ? OverlayNGRobust.overlay(parts.removeLast(), area, OverlayNG.DIFFERENCE)
              : area);
    }
    return zone(OverlayNGRobust.union(parts, FACTORY));
  }

  private static Geometry folded(Geometry geometry) {
    Geometry globe =
        FACTORY.toGeometry(
            new Envelope(-Lattice.TURN / 2, Lattice.TURN / 2, -Lattice.TURN, Lattice.TURN));
    List<Geometry> pieces = new ArrayList<>();
    for (int turn = -2; turn <= 2; turn++) {
      Geometry shifted =
          AffineTransformation.translationInstance(turn * Lattice.TURN, 0).transform(geometry);
      pieces.addAll(polygons(OverlayNGRobust.overlay(shifted, globe, OverlayNG.INTERSECTION)));
    }
    return OverlayNGRobust.union(pieces, FACTORY);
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
