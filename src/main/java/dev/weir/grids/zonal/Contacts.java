package dev.weir.grids.zonal;

import org.locationtech.jts.algorithm.CGAlgorithmsDD;

/// Proves a polygon valid in about the time it takes to read, or else leaves the verdict to JTS.
///
/// It looks for edges that touch, other than neighbours at their shared vertex, by descending the
/// rings' trees of boxes. A stretch that keeps going one way along x or y cannot touch itself,
/// which settles most of a real border unseen. The test of two edges is JTS's robust one.
final class Contacts {
  /// Beyond this many rings, comparing each with each loses to JTS's index.
  private static final int FEW_RINGS = 64;

  /// Repair takes time and memory for each crossing.
  static final int MOST = 20_000;

  private static final int EVERY_WAY = 0b1111;

  private int count;

  private Contacts() {}

  /// What can be said of a zone without JTS.
  enum Verdict {
    VALID,
    DOUBTFUL,
    /// It touches itself more than [#MOST] times.
    TANGLED
  }

  static Verdict judge(Zone zone) throws InterruptedException {
    Contacts contacts = new Contacts();
    boolean isPlain = zone.ringCount() <= FEW_RINGS;
    for (int index = 0; index < zone.ringCount(); index++) {
      Ring ring = zone.ring(index);
      isPlain &= ring.edgeCount() >= 3 && ring.hasArea();
      int _ = contacts.within(ring, 0, 0, ring.edgeCount());
      for (int earlier = 0; isPlain && earlier < index; earlier++) {
        Ring other = zone.ring(earlier);
        contacts.between(ring, 0, 0, ring.edgeCount(), other, 0, 0, other.edgeCount());
      }
    }
    if (contacts.count > MOST) {
      return Verdict.TANGLED;
    }
    return isPlain && contacts.count == 0 && isWellNested(zone) ? Verdict.VALID : Verdict.DOUBTFUL;
  }

  /// For rings that do not touch: each hole lies in its own shell and in no more filled area than
  /// that, and each shell lies in none.
  private static boolean isWellNested(Zone zone) {
    int shell = 0;
    for (int index = 0; index < zone.ringCount(); index++) {
      Ring ring = zone.ring(index);
      shell = ring.isHole() ? shell : index;
      int depth = 0;
      for (int other = 0; other < zone.ringCount(); other++) {
        if (other != index && zone.ring(other).surrounds(ring.x(0), ring.y(0))) {
          depth += zone.ring(other).isHole() ? -1 : 1;
        } else if (other == shell && ring.isHole()) {
          return false;
        }
      }
      if (depth != (ring.isHole() ? 1 : 0)) {
        return false;
      }
    }
    return true;
  }

  /// Counts the contacts among a node's edges. Returns one bit for each of east, west, north and
  /// south that all of them head in.
  private int within(Ring ring, int node, int from, int to) throws InterruptedException {
    if (to - from > Ring.LEAF_EDGES) {
      int middle = Ring.middle(from, to);
      int ways = within(ring, 2 * node + 1, from, middle) & within(ring, 2 * node + 2, middle, to);
      if (ways == 0) {
        between(ring, 2 * node + 1, from, middle, ring, 2 * node + 2, middle, to);
      }
      return ways;
    }
    int ways = EVERY_WAY;
    for (int edge = from; edge < to; edge++) {
      ways &=
          heading(ring.x(edge + 1) - ring.x(edge))
              | (heading(ring.y(edge + 1) - ring.y(edge)) << 2);
    }
    for (int edge = from; ways == 0 && edge < to - 2; edge++) {
      compare(ring, edge, ring, edge + 2, to);
    }
    return ways;
  }

  /// One bit for a step forward and another for a step back.
  private static int heading(double step) {
    return (step > 0 ? 1 : 0) | (step < 0 ? 2 : 0);
  }

  private void between(
      Ring one, int node, int from, int to, Ring other, int otherNode, int otherFrom, int otherTo)
      throws InterruptedException {
    if (count > MOST
        || one.west(node) > other.east(otherNode)
        || one.east(node) < other.west(otherNode)
        || one.south(node) > other.north(otherNode)
        || one.north(node) < other.south(otherNode)) {
      return;
    }
    if (otherTo - otherFrom > to - from) {
      between(other, otherNode, otherFrom, otherTo, one, node, from, to);
    } else if (to - from > Ring.LEAF_EDGES) {
      int middle = Ring.middle(from, to);
      between(one, 2 * node + 1, from, middle, other, otherNode, otherFrom, otherTo);
      between(one, 2 * node + 2, middle, to, other, otherNode, otherFrom, otherTo);
    } else if (Thread.interrupted()) {
      throw new InterruptedException();
    } else {
      for (int edge = from; edge < to; edge++) {
        compare(one, edge, other, otherFrom, otherTo);
      }
    }
  }

  /// Compares one edge with some edges of a ring, which may be its own.
  private void compare(Ring one, int edge, Ring other, int from, int to) {
    double west = Math.min(one.x(edge), one.x(edge + 1));
    double east = Math.max(one.x(edge), one.x(edge + 1));
    double south = Math.min(one.y(edge), one.y(edge + 1));
    double north = Math.max(one.y(edge), one.y(edge + 1));
    for (int each = from; each < to; each++) {
      int apart = Math.abs(each - edge);
      boolean areNeighbours = one.equals(other) && (apart == 1 || apart == one.edgeCount() - 1);
      if (!areNeighbours
          && overlaps(west, east, other.x(each), other.x(each + 1))
          && overlaps(south, north, other.y(each), other.y(each + 1))
          && straddles(one, edge, other, each)
          && straddles(other, each, one, edge)) {
        count++;
      }
    }
  }

  private static boolean overlaps(double least, double most, double start, double end) {
    return (start >= least || end >= least) && (start <= most || end <= most);
  }

  /// Whether `edge` of `ring` reaches the line through `lineEdge` of `line`.
  private static boolean straddles(Ring line, int lineEdge, Ring ring, int edge) {
    return side(line, lineEdge, ring.x(edge), ring.y(edge))
            * side(line, lineEdge, ring.x(edge + 1), ring.y(edge + 1))
        <= 0;
  }

  private static int side(Ring ring, int edge, double x, double y) {
    return CGAlgorithmsDD.orientationIndex(
        ring.x(edge), ring.y(edge), ring.x(edge + 1), ring.y(edge + 1), x, y);
  }
}
