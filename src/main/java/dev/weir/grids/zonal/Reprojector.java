package dev.weir.grids.zonal;

import com.google.common.base.Suppliers;
import dev.weir.grids.Crs;
import dev.weir.grids.Transform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Moves a feature's rings into the grid's coordinates. An instance is for one thread.
final class Reprojector {
  /// In metres or feet. Only an edge this long can hide a jump across the map.
  private static final double LONG_EDGE = 1e5;

  private static final double LONG_EDGE_DEGREES = 1;
  private static final int HALVINGS = 40;

  private final Crs from;
  private final Crs to;
  private final Transform transform;
  private final Supplier<Seam> seam;

  Reprojector(Crs from, Crs to) {
    this.from = from;
    this.to = to;
    transform = from.transformTo(to);
    seam = Suppliers.memoize(() -> new Seam(from, to));
  }

  /// Nothing if part of the feature lies where the grid's CRS does not reach.
  Optional<List<Ring>> move(List<Ring> drawn) throws InterruptedException {
    if (transform.isIdentity()) {
      return Optional.of(drawn);
    }
    Optional<List<Ring>> moved = move(drawn, transform);
    if (moved.isPresent() && !isLarge(drawn, from) && !isLarge(moved.get(), to)) {
      return moved;
    }
    Optional<List<Ring>> pieces = seam.get().cut(drawn);
    return pieces.isPresent() ? move(pieces.get(), seam.get().toGrid()) : moved;
  }

  private Optional<List<Ring>> move(List<Ring> rings, Transform by) {
    List<Ring> moved = new ArrayList<>();
    for (Ring ring : rings) {
      double[] xy = ring.positions();
      by.apply(xy);
      if (!Arrays.stream(xy).allMatch(ZoneMaker::isUsable) || isTorn(ring, xy, by)) {
        return Optional.empty();
      }
      moved.add(new Ring(withoutRepeats(xy), ring.isHole()));
    }
    return Optional.of(moved);
  }

  private static boolean isLarge(List<Ring> rings, Crs crs) {
    double limit = crs.isGeographic() ? LONG_EDGE_DEGREES : LONG_EDGE;
    for (Ring ring : rings) {
      for (int edge = 0; edge < ring.edgeCount(); edge++) {
        if (Math.abs(ring.x(edge + 1) - ring.x(edge)) + Math.abs(ring.y(edge + 1) - ring.y(edge))
            > limit) {
          return true;
        }
      }
    }
    return false;
  }

  /// Whether an edge jumps across the map, as one does on the far side of the globe from a UTM
  /// zone.
  private static boolean isTorn(Ring ring, double[] moved, Transform by) {
    for (int edge = 0; edge < ring.edgeCount(); edge++) {
      if (length(moved, edge) > LONG_EDGE && jumps(ring, edge, by)) {
        return true;
      }
    }
    return false;
  }

  /// Follows the half of the edge that comes out longer. Only a jump stays long.
  private static boolean jumps(Ring ring, int edge, Transform by) {
    double[] ends = {ring.x(edge), ring.y(edge), ring.x(edge + 1), ring.y(edge + 1)};
    for (int round = 0; round < HALVINGS; round++) {
      double x = (ends[0] + ends[2]) / 2;
      double y = (ends[1] + ends[3]) / 2;
      double[] halves = {ends[0], ends[1], x, y, ends[2], ends[3]};
      by.apply(halves);
      if (length(halves, 0) + length(halves, 1) <= LONG_EDGE) {
        return false;
      }
      int dropped = length(halves, 0) > length(halves, 1) ? 2 : 0;
      ends[dropped] = x;
      ends[dropped + 1] = y;
    }
    return true;
  }

  private static double length(double[] xy, int edge) {
    int at = 2 * edge;
    return Math.abs(xy[at + 2] - xy[at]) + Math.abs(xy[at + 3] - xy[at + 1]);
  }

  /// On a polar map, all the vertices along a pole become one.
  private static double[] withoutRepeats(double[] xy) {
    int length = 2;
    for (int at = 2; at < xy.length; at += 2) {
      if (xy[at] != xy[length - 2] || xy[at + 1] != xy[length - 1]) {
        xy[length++] = xy[at];
        xy[length++] = xy[at + 1];
      }
    }
    return length == xy.length ? xy : Arrays.copyOf(xy, length);
  }
}
