package dev.weir.grids.zonal;

import java.util.List;
import org.locationtech.jts.algorithm.CGAlgorithmsDD;

/// Proves a polygon valid in about the time it takes to read, or else leaves the verdict to JTS.
///
/// It looks for edges that touch, other than neighbours at their shared vertex, by descending the
/// rings' trees of boxes. A stretch that keeps going one way along x or y cannot touch itself,
/// which settles most of a real border unseen. The test of two edges is JTS's robust one.
///
/// JTS cannot be stopped while it compares edges, so this also counts the work that it would have.
final class Contacts {
  /// Pairs of edges, or of rings, whose boxes overlap. JTS gets through these in about a second.
  private static final int MOST_PAIRS_TO_CHECK = 20_000_000;

  private static final int MOST_PAIRS_TO_REPAIR = 4_000_000;
  private static final int FURTHER_PAIRS_AN_EDGE = 4;

  /// To place a hole, JTS's check reads all of each ring around it.
  private static final long MOST_EDGES_AROUND_HOLES = 200_000_000;

  private static final int EVERY_WAY = 0b1111;

  private final Zone zone;
  private long crossingsLeft;
  private long pairsLeft;
  private long edgesAroundHoles;
  private boolean isInDoubt;

  private Contacts(Zone zone, long mostCrossings, int mostPairs, boolean isInDoubt) {
    this.zone = zone;
    this.isInDoubt = isInDoubt;
    crossingsLeft = mostCrossings;
    pairsLeft = mostPairs + FURTHER_PAIRS_AN_EDGE * zone.edgeCount();
  }

  /// What can be said of a zone without JTS.
  enum Verdict {
    VALID,
    DOUBTFUL,
    /// Doubtful, and quicker for JTS to repair than to check.
    RIDDLED,
    INVALID
  }

  /// Throws [BeyondRepair] if the zone is doubtful, and JTS would take long to decide.
  static Verdict judge(Zone zone) throws InterruptedException {
    Contacts contacts = new Contacts(zone, 0, MOST_PAIRS_TO_CHECK, false);
    contacts.search();
    if (contacts.crossingsLeft < 0) {
      return Verdict.INVALID;
    }
    if (!contacts.isInDoubt) {
      return Verdict.VALID;
    }
    contacts.requireFewPairs();
    return contacts.edgesAroundHoles > MOST_EDGES_AROUND_HOLES ? Verdict.RIDDLED : Verdict.DOUBTFUL;
  }

  /// Throws [BeyondRepair] if JTS would take long over one operation on all these rings. They may
  /// cross `mostCrossings` times, and once more for each edge.
  static void requireFew(Zone zone, int mostCrossings) throws InterruptedException {
    Contacts contacts =
        new Contacts(zone, mostCrossings + zone.edgeCount(), MOST_PAIRS_TO_REPAIR, true);
    contacts.search();
    if (contacts.crossingsLeft < 0) {
      throw new BeyondRepair(
          "crosses itself too often to repair",
          "Check the order of its vertices, or make a feature of each part.");
    }
    contacts.requireFewPairs();
  }

  private void requireFewPairs() {
    if (isCrowded()) {
      throw new BeyondRepair(
          "touches itself, and has too many edges side by side to check or repair",
          "Make a feature of each part, or simplify it.");
    }
  }

  private boolean isCrowded() {
    return isInDoubt && pairsLeft < 0;
  }

  private boolean isSettled() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    return crossingsLeft < 0 || isCrowded();
  }

  private void search() throws InterruptedException {
    RingIndex rings = new RingIndex(zone);
    int shell = 0;
    for (int index = 0; index < zone.ringCount() && !isSettled(); index++) {
      shell = zone.ring(index).isHole() ? shell : index;
      examine(index, shell, rings.near(index));
    }
  }

  private void examine(int index, int shell, List<Integer> near) throws InterruptedException {
    Ring ring = zone.ring(index);
    int _ = within(ring, 0, 0, ring.edgeCount());
    for (int other : near) {
      edgesAroundHoles += ring.isHole() ? zone.ring(other).edgeCount() : 0;
      if (other < index) {
        pairsLeft--;
        between(ring, 0, 0, ring.edgeCount(), zone.ring(other), 0, 0, zone.ring(other).edgeCount());
      }
    }
    isInDoubt =
        isInDoubt
            || ring.edgeCount() < 3
            || !ring.hasArea()
            || !isWellNested(ring, zone.ring(shell), near);
  }

  /// For rings that do not touch: a hole lies in its own shell and in no more filled area than
  /// that, and a shell lies in none.
  private boolean isWellNested(Ring ring, Ring shell, List<Integer> near) {
    int depth = 0;
    for (int other : near) {
      if (zone.ring(other).surrounds(ring.x(0), ring.y(0))) {
        depth += zone.ring(other).isHole() ? -1 : 1;
      }
    }
    return ring.isHole() ? depth == 1 && shell.surrounds(ring.x(0), ring.y(0)) : depth == 0;
  }

  /// Looks for contacts among a node's edges. Returns one bit for each of east, west, north and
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
    if (one.west(node) > other.east(otherNode)
        || one.east(node) < other.west(otherNode)
        || one.south(node) > other.north(otherNode)
        || one.north(node) < other.south(otherNode)
        || isSettled()) {
      return;
    }
    if (otherTo - otherFrom > to - from) {
      between(other, otherNode, otherFrom, otherTo, one, node, from, to);
    } else if (to - from > Ring.LEAF_EDGES) {
      int middle = Ring.middle(from, to);
      between(one, 2 * node + 1, from, middle, other, otherNode, otherFrom, otherTo);
      between(one, 2 * node + 2, middle, to, other, otherNode, otherFrom, otherTo);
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
          && overlaps(south, north, other.y(each), other.y(each + 1))) {
        pairsLeft--;
        int sides = Math.max(sides(one, edge, other, each), sides(other, each, one, edge));
        isInDoubt |= sides <= 0;
        crossingsLeft -= sides < 0 ? 1 : 0;
      }
    }
  }

  private static boolean overlaps(double least, double most, double start, double end) {
    return (start >= least || end >= least) && (start <= most || end <= most);
  }

  /// -1 if `edge` of `ring` crosses the line through `lineEdge` of `line`, 0 if it ends on it, and
  /// 1 if it stays clear.
  private static int sides(Ring line, int lineEdge, Ring ring, int edge) {
    return side(line, lineEdge, ring.x(edge), ring.y(edge))
        * side(line, lineEdge, ring.x(edge + 1), ring.y(edge + 1));
  }

  private static int side(Ring ring, int edge, double x, double y) {
    return CGAlgorithmsDD.orientationIndex(
        ring.x(edge), ring.y(edge), ring.x(edge + 1), ring.y(edge + 1), x, y);
  }
}
