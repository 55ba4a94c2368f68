package dev.weir.grids;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/// The cells of a grid that a call asks for: every combination of some indices along each
/// dimension, less those outside the footprint, if there is one.
public final class Selection {
  private static final int MOST_CHUNKS = 1 << 24;

  private final Grid grid;
  private final List<int[]> indices;
  private final Optional<Footprint> footprint;

  Selection(Grid grid, List<int[]> indices, Optional<Footprint> footprint) {
    this.grid = grid;
    this.indices = List.copyOf(indices);
    this.footprint = footprint;
  }

  public Grid grid() {
    return grid;
  }

  /// In ascending order. The array is not to be changed.
  public int[] indices(int dimension) {
    return indices.get(dimension);
  }

  public Optional<Footprint> footprint() {
    return footprint;
  }

  /// The grid's own warnings, and one for each dimension of which nothing is left.
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(grid.warnings());
    for (int dimension = 0; dimension < grid.rank(); dimension++) {
      Axis axis = grid.axes().get(dimension);
      if (indices(dimension).length == 0 && axis.size() > 0) {
        warnings.add(
            "Nothing is selected along '%s', whose cell centres run from %s to %s."
                .formatted(axis.name(), axis.label(0), axis.label(axis.size() - 1)));
      }
    }
    return warnings;
  }

  /// The number of combinations of indices, or the largest long if there are more.
  public long combinations() {
    return indices.stream().mapToLong(each -> each.length).reduce(1, LongMath::saturatedMultiply);
  }

  /// The number of selected cells.
  public long cellCount() {
    if (footprint.isEmpty() || combinations() == 0) {
      return combinations();
    }
    Plane plane = footprint.get().plane();
    int[] rows = indices(plane.yDimension());
    long inPlane =
        Arrays.stream(rows)
            .boxed()
            .flatMap(row -> footprint.get().runs(row).stream())
            .mapToLong(run -> run[1] - run[0])
            .sum();
    return LongMath.saturatedMultiply(
        combinations() / rows.length / indices(plane.xDimension()).length, inPlane);
  }

  /// The indices, among the chunks along a dimension, of those that hold a selected index.
  public int[] chunksAlong(int dimension) {
    int size = grid.chunkSize(dimension);
    int[] selected = indices(dimension);
    return IntStream.range(0, selected.length)
        .filter(i -> i == 0 || selected[i] / size != selected[i - 1] / size)
        .map(i -> selected[i] / size)
        .toArray();
  }

  /// The number of chunks that hold a selected cell.
  public long chunkCount() {
    long count = footprint.map(each -> (long) chunksInPlane(each).size()).orElse(1L);
    for (int dimension = 0; dimension < grid.rank(); dimension++) {
      Axis.Role role = grid.axes().get(dimension).role();
      if (footprint.isEmpty() || (role != Axis.Role.X && role != Axis.Role.Y)) {
        count = LongMath.saturatedMultiply(count, chunksAlong(dimension).length);
      }
    }
    return count;
  }

  /// The chunks that hold a selected cell, in index order.
  public List<int[]> chunks() {
    List<int[]> all = product(IntStream.range(0, grid.rank()).mapToObj(this::chunksAlong).toList());
    if (footprint.isEmpty()) {
      return all;
    }
    Plane plane = footprint.get().plane();
    Set<List<Integer>> touched = chunksInPlane(footprint.get());
    return all.stream()
        .filter(
            chunk ->
                touched.contains(List.of(chunk[plane.xDimension()], chunk[plane.yDimension()])))
        .toList();
  }

  /// Every way to take one number from each array, the last varying fastest. It is worked out on
  /// demand.
  public static List<int[]> product(List<int[]> choices) {
    if (choices.stream().mapToLong(each -> each.length).reduce(1, LongMath::saturatedMultiply)
        > MOST_CHUNKS) {
      throw Refusal.of(CommonCode.TOO_LARGE, "That would read more than %,d chunks.", MOST_CHUNKS)
          .next("Narrow bbox, time or select.");
    }
    return Lists.transform(
        Lists.cartesianProduct(choices.stream().map(Ints::asList).toList()), Ints::toArray);
  }

  private Set<List<Integer>> chunksInPlane(Footprint cells) {
    int width = grid.chunkSize(cells.plane().xDimension());
    int height = grid.chunkSize(cells.plane().yDimension());
    Set<List<Integer>> touched = new HashSet<>();
    for (int row : indices(cells.plane().yDimension())) {
      for (int[] run : cells.runs(row)) {
        for (int across = run[0] / width; across <= (run[1] - 1) / width; across++) {
          touched.add(List.of(across, row / height));
        }
      }
    }
    return touched;
  }
}
