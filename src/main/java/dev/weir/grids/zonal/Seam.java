package dev.weir.grids.zonal;

import com.google.common.primitives.Doubles;
import dev.weir.grids.Crs;
import dev.weir.grids.Transform;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/// The meridian at which a grid's map ends. A ring that crosses it must be cut there, or its edges
/// would run the other way round the globe. An instance is for one thread.
final class Seam {
  private static final double HALF_TURN = Lattice.TURN / 2;

  /// Degrees by which a vertex stays off the seam, so that a projection knows its side.
  private static final double CLEARANCE = 1e-10;

  /// A ring that comes within this many degrees of the seam may have been rounded across it.
  private static final double NEAR = 1e-6;

  /// No edge spans over two turns, so each of this many steps spans under half of one.
  private static final int STEPS = 8;

  private final Transform toDegrees;
  private final Transform toGrid;
  private final double centre;
  private final boolean exists;

  Seam(Crs from, Crs to) {
    Crs degrees = to.isGeographic() ? to : Crs.WGS84;
    toDegrees = from.transformTo(degrees);
    toGrid = degrees.transformTo(to);
    centre = to.centralMeridian();
    double[] sides = {longitude(-HALF_TURN), 33.3, longitude(HALF_TURN), 33.3};
    toGrid.apply(sides);
    exists = Math.hypot(sides[0] - sides[2], sides[1] - sides[3]) > 1;
  }

  /// From what [#cut] gives to the grid's coordinates.
  Transform toGrid() {
    return toGrid;
  }

  /// The pieces on either side, in degrees, or nothing if the rings stay clear of the seam.
  Optional<List<Ring>> cut(List<Ring> drawn) throws InterruptedException {
    if (!exists) {
      return Optional.empty();
    }
    List<Ring> rings = drawn.stream().map(this::unwrapped).toList();
    Zone whole = new Zone(rings);
    if (!(Math.max(-whole.west(), whole.east()) > HALF_TURN - NEAR)) {
      return Optional.empty();
    }
    Zone pieces = Repair.foldedRings(rings);
    return Optional.of(
        IntStream.range(0, pieces.ringCount())
            .mapToObj(pieces::ring)
            .map(ring -> withLongitudes(ring, this::longitude))
            .toList());
  }

  private double longitude(double fromCentre) {
    double reach = HALF_TURN - (toGrid.isIdentity() ? 0 : CLEARANCE);
    return centre + Math.clamp(fromCentre, -reach, reach);
  }

  /// The ring in degrees east of the map's centre, running on past the seam.
  private Ring unwrapped(Ring drawn) {
    double[] xy = drawn.positions();
    toDegrees.apply(xy);
    for (int edge = 0; edge < drawn.edgeCount(); edge++) {
      int end = 2 * edge + 2;
      xy[end] += wholeTurns(xy[end - 2] + eastward(drawn, edge) - xy[end]);
    }
    Ring ring = new Ring(xy[0] == xy[xy.length - 2] ? xy : closedAtPole(xy), drawn.isHole());
    double shift = centre + wholeTurns((ring.west(0) + ring.east(0)) / 2 - centre);
    return withLongitudes(ring, longitude -> longitude - shift);
  }

  /// How many degrees an edge runs east. Its ends alone do not say which way round it goes.
  private double eastward(Ring ring, int edge) {
    double[] steps = new double[2 * (STEPS + 1)];
    for (int step = 0; step <= STEPS; step++) {
      steps[2 * step] = ring.x(edge) + (ring.x(edge + 1) - ring.x(edge)) * step / STEPS;
      steps[2 * step + 1] = ring.y(edge) + (ring.y(edge + 1) - ring.y(edge)) * step / STEPS;
    }
    toDegrees.apply(steps);
    double degrees = 0;
    for (int at = 2; at < steps.length; at += 2) {
      degrees += Math.IEEEremainder(steps[at] - steps[at - 2], Lattice.TURN);
    }
    return degrees;
  }

  /// A ring that ends a turn from its start goes round a pole. It is joined to the pole from its
  /// nearest vertex, so that the join crosses none of its edges.
  private static double[] closedAtPole(double[] xy) {
    int last = xy.length - 2;
    int nearest = 0;
    for (int at = 0; at < last; at += 2) {
      nearest = Math.abs(xy[at + 1]) > Math.abs(xy[nearest + 1]) ? at : nearest;
    }
    double turn = wholeTurns(xy[last] - xy[0]);
    double pole = Math.copySign(90, xy[nearest + 1]);
    double[] line = new double[xy.length];
    for (int at = 0; at <= last; at += 2) {
      line[at] = xy[(nearest + at) % last] + (nearest + at >= last ? turn : 0);
      line[at + 1] = xy[(nearest + at) % last + 1];
    }
    return Doubles.concat(line, new double[] {line[last], pole, line[0], pole, line[0], line[1]});
  }

  private static double wholeTurns(double degrees) {
    return Lattice.TURN * Math.rint(degrees / Lattice.TURN);
  }

  private static Ring withLongitudes(Ring ring, DoubleUnaryOperator change) {
    double[] xy = ring.positions();
    for (int at = 0; at < xy.length; at += 2) {
      xy[at] = change.applyAsDouble(xy[at]);
    }
    return new Ring(xy, ring.isHole());
  }
}
