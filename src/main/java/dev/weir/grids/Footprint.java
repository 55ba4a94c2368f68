package dev.weir.grids;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The cells of a projected grid whose centres lie in a box of degrees, as runs along each row.
///
/// Projecting every centre of a large grid would take minutes. So a block is judged from nine of
/// its centres where the projection is close to linear over it, with a wide margin, and is split
/// otherwise. Only cells along the box's outline are tested singly.
public final class Footprint {
  private static final int LARGEST_BLOCK = 256;
  private static final int SMALLEST_BLOCK = 16;
  private static final double WIDEST_BLOCK_DEGREES = 10;
  private static final double MARGIN = 0.25;

  /// About a tenth of a millimetre, which a projection's own rounding may amount to.
  private static final double TOLERANCE_DEGREES = 1e-9;

  private enum Verdict {
    INSIDE,
    OUTSIDE,
    MIXED
  }

  private final Plane plane;
  private final Bbox box;
  private final Transform toDegrees;

  /// For each row that has any: the first column of each run, and the column after its last.
  private final Map<Integer, List<int[]>> runs = new HashMap<>();

  private final BitSet columns = new BitSet();

  private Footprint(Plane plane, Bbox box) {
    this.plane = plane;
    this.box = box;
    toDegrees = plane.toDegrees();
  }

  static Footprint of(Plane plane, Bbox box, int[] columns, int[] rows)
      throws InterruptedException {
    Footprint footprint = new Footprint(plane, box);
    if (columns.length > 0 && rows.length > 0) {
      footprint.search(
          columns[0], columns[columns.length - 1] + 1, rows[0], rows[rows.length - 1] + 1);
    }
    return footprint;
  }

  public Plane plane() {
    return plane;
  }

  /// The runs of a row from left to right, each as its first column and the one after its last.
  public List<int[]> runs(int row) {
    return runs.getOrDefault(row, List.of());
  }

  public boolean has(int column, int row) {
    for (int[] run : runs(row)) {
      if (run[0] <= column && column < run[1]) {
        return true;
      }
    }
    return false;
  }

  boolean hasRow(int row) {
    return runs.containsKey(row);
  }

  BitSet columns() {
    return columns;
  }

  private void search(int left, int right, int top, int bottom) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    int width = right - left;
    int height = bottom - top;
    if ((long) width * height <= SMALLEST_BLOCK) {
      testEach(left, right, top, bottom);
      return;
    }
    Verdict verdict =
        Math.max(width, height) > LARGEST_BLOCK ? Verdict.MIXED : judge(left, right, top, bottom);
    if (verdict == Verdict.INSIDE) {
      for (int row = top; row < bottom; row++) {
        add(row, left, right);
      }
    } else if (verdict == Verdict.MIXED && width > height) {
      search(left, left + width / 2, top, bottom);
      search(left + width / 2, right, top, bottom);
    } else if (verdict == Verdict.MIXED) {
      search(left, right, top, top + height / 2);
      search(left, right, top + height / 2, bottom);
    }
  }

  private Verdict judge(int left, int right, int top, int bottom) {
    double[] samples = new double[18];
    for (int i = 0; i < 9; i++) {
      samples[2 * i] = plane.x().centre(left + (right - 1 - left) * (i % 3) / 2);
      samples[2 * i + 1] = plane.y().centre(top + (bottom - 1 - top) * (i / 3) / 2);
    }
    toDegrees.apply(samples);
    double longitude = samples[8];
    double latitude = samples[9];
    double across = 0;
    double along = 0;
    for (int i = 0; i < 9; i++) {
      across = Math.max(across, Math.abs(Math.IEEEremainder(samples[2 * i] - longitude, 360)));
      along = Math.max(along, Math.abs(samples[2 * i + 1] - latitude));
    }
    if (!(across + along < WIDEST_BLOCK_DEGREES)) {
      return Verdict.MIXED;
    }
    double margin = MARGIN * (across + along) + TOLERANCE_DEGREES;
    if (!box.hasLongitude(longitude, across + margin)
        || !box.hasLatitude(latitude, along + margin)) {
      return Verdict.OUTSIDE;
    }
    boolean isInside =
        (box.width() >= 360 || box.hasLongitude(longitude, -across - margin))
            && box.hasLatitude(latitude, -along - margin);
    return isInside ? Verdict.INSIDE : Verdict.MIXED;
  }

  private void testEach(int left, int right, int top, int bottom) {
    for (int row = top; row < bottom; row++) {
      for (int column = left; column < right; column++) {
        double[] centre = {plane.x().centre(column), plane.y().centre(row)};
        toDegrees.apply(centre);
        if (box.hasLongitude(centre[0], TOLERANCE_DEGREES)
            && box.hasLatitude(centre[1], TOLERANCE_DEGREES)) {
          add(row, column, column + 1);
        }
      }
    }
  }

  /// The search reaches each row from left to right.
  private void add(int row, int from, int to) {
    List<int[]> found = runs.computeIfAbsent(row, _ -> new ArrayList<>(1));
    if (!found.isEmpty() && found.getLast()[1] == from) {
      found.getLast()[1] = to;
    } else {
      found.add(new int[] {from, to});
    }
    columns.set(from, to);
  }
}
