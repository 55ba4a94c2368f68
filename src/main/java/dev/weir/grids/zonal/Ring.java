package dev.weir.grids.zonal;

import org.locationtech.jts.algorithm.RayCrossingCounter;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Location;

/// A closed line, with a binary tree of boxes over its edges.
///
/// The tree is implicit. Node 0 holds all edges; a node of more than [#LEAF_EDGES] gives the first
/// half to node `2n + 1` and the rest to `2n + 2`. Neighbouring edges lie near each other, so the
/// boxes are tight without any sorting, and building takes one pass.
final class Ring {
  static final int LEAF_EDGES = 8;

  private final double[] xy;
  private final double[] boxes;
  private final boolean isHole;
  private final double signedArea;

  /// `xy` holds x and y of each vertex, and ends with the first again. It is not copied.
  Ring(double[] xy, boolean isHole) {
    this.xy = xy;
    this.isHole = isHole;
    int leaves = 1;
    while (Math.ceilDiv(edgeCount(), leaves) > LEAF_EDGES) {
      leaves *= 2;
    }
    boxes = new double[4 * (2 * leaves - 1)];
    enclose(0, 0, edgeCount());
    double twice = 0;
    for (int vertex = 1; vertex < edgeCount(); vertex++) {
      twice += (x(vertex) - x(0)) * (y(vertex + 1) - y(vertex - 1));
    }
    signedArea = twice / 2;
  }

  /// A copy of x and y of each vertex.
  double[] positions() {
    return xy.clone();
  }

  private void enclose(int node, int from, int to) {
    int at = 4 * node;
    if (to - from > LEAF_EDGES) {
      int first = 2 * node + 1;
      enclose(first, from, middle(from, to));
      enclose(first + 1, middle(from, to), to);
      boxes[at] = Math.min(west(first), west(first + 1));
      boxes[at + 1] = Math.max(east(first), east(first + 1));
      boxes[at + 2] = Math.min(south(first), south(first + 1));
      boxes[at + 3] = Math.max(north(first), north(first + 1));
      return;
    }
    double west = x(from);
    double east = west;
    double south = y(from);
    double north = south;
    for (int vertex = from + 1; vertex <= to; vertex++) {
      west = Math.min(west, x(vertex));
      east = Math.max(east, x(vertex));
      south = Math.min(south, y(vertex));
      north = Math.max(north, y(vertex));
    }
    boxes[at] = west;
    boxes[at + 1] = east;
    boxes[at + 2] = south;
    boxes[at + 3] = north;
  }

  /// Where a node's edges are divided between its children.
  static int middle(int from, int to) {
    return (from + to) >>> 1;
  }

  int edgeCount() {
    return xy.length / 2 - 1;
  }

  double x(int vertex) {
    return xy[2 * vertex];
  }

  double y(int vertex) {
    return xy[2 * vertex + 1];
  }

  double west(int node) {
    return boxes[4 * node];
  }

  double east(int node) {
    return boxes[4 * node + 1];
  }

  double south(int node) {
    return boxes[4 * node + 2];
  }

  double north(int node) {
    return boxes[4 * node + 3];
  }

  boolean isHole() {
    return isHole;
  }

  boolean hasArea() {
    return signedArea != 0;
  }

  /// What the coverage gains east of an edge that runs north: 1 or -1.
  double gain() {
    return (signedArea > 0) == isHole ? 1 : -1;
  }

  /// Whether the ring surrounds a point that is not on it.
  boolean surrounds(double x, double y) {
    RayCrossingCounter ray = new RayCrossingCounter(new Coordinate(x, y));
    cast(ray, x, y, 0, 0, edgeCount());
    return ray.getLocation() == Location.INTERIOR;
  }

  /// The ray runs east from the point.
  private void cast(RayCrossingCounter ray, double x, double y, int node, int from, int to) {
    if (x > east(node) || y < south(node) || y > north(node)) {
      return;
    }
    if (to - from > LEAF_EDGES) {
      cast(ray, x, y, 2 * node + 1, from, middle(from, to));
      cast(ray, x, y, 2 * node + 2, middle(from, to), to);
      return;
    }
    for (int edge = from; edge < to; edge++) {
      ray.countSegment(new Coordinate(x(edge), y(edge)), new Coordinate(x(edge + 1), y(edge + 1)));
    }
  }
}
