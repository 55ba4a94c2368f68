package dev.weir.grids.stac;

import dev.weir.grids.Axis;
import dev.weir.grids.Cells;
import dev.weir.grids.ChunkSource;
import dev.weir.grids.Coordinates;
import dev.weir.grids.Grid;
import dev.weir.grids.Layout;
import dev.weir.grids.Plane;
import dev.weir.grids.io.Extent;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Scenes on one lattice of cells, joined into the grid that spans them. Where they overlap, the
/// newest valid cell wins.
final class Mosaic implements ChunkSource {
  /// How far, in cells, a scene's corners may lie off the lattice. Files round their origins.
  private static final double LATTICE_TOLERANCE = 1e-4;

  private final List<Scene> scenes;

  /// For each scene, the index in the mosaic of its first cell.
  private final int[][] origins;

  private final int[] chunkShape;

  private Mosaic(List<Scene> scenes, int[][] origins) {
    this.scenes = scenes;
    this.origins = origins;
    chunkShape = scenes.getFirst().grid().layout().chunkShape().toArray();
  }

  /// `scenes` are in order of time.
  static Grid of(String name, List<Scene> scenes) {
    Grid first = scenes.getFirst().grid();
    Plane plane = first.plane();
    scenes.forEach(
        scene ->
            scene.requireLike(
                scenes.getFirst(),
                axis -> axis.role() != Axis.Role.X && axis.role() != Axis.Role.Y,
                "Name items that have the same bands."));
    if (first.timeDimension().isPresent()) {
      throw Refusal.of(
          CommonCode.UNSUPPORTED,
          "The assets of '%s' have a time axis of their own, so they make no mosaic.",
          name);
    }
    int[][] origins = new int[scenes.size()][first.rank()];
    List<Axis> axes = new ArrayList<>(first.axes());
    for (int dimension : new int[] {plane.xDimension(), plane.yDimension()}) {
      axes.set(dimension, span(scenes, dimension, origins));
    }
    Layout layout =
        Layout.of(
            name,
            axes.stream().mapToLong(Axis::size).toArray(),
            first.layout().chunkShape().stream().asLongStream().toArray(),
            first.layout().type());
    return Scene.combine(name, scenes, layout, axes, new Mosaic(scenes, origins));
  }

  /// The axis that spans all scenes. Notes in `origins` where each starts on it.
  private static Axis span(List<Scene> scenes, int dimension, int[][] origins) {
    Axis first = scenes.getFirst().grid().axes().get(dimension);
    double step =
        first.coordinates() instanceof Coordinates.Regular regular
            ? regular.step()
            : (first.centre(first.size() - 1) - first.centre(0)) / (first.size() - 1);
    long[] starts = new long[scenes.size()];
    long end = 0;
    for (int each = 0; each < scenes.size(); each++) {
      Axis axis = scenes.get(each).grid().axes().get(dimension);
      long start = Math.round((axis.centre(0) - first.centre(0)) / step);
      boolean hasStep =
          !(axis.coordinates() instanceof Coordinates.Regular regular)
              || Math.abs(regular.step() / step - 1) <= LATTICE_TOLERANCE;
      if (!hasStep
          || !IntStream.range(0, axis.size())
              .allMatch(
                  index ->
                      Math.abs(
                              (axis.centre(index) - first.centre(0)) / step
                                  - (double) (start + index))
                          <= LATTICE_TOLERANCE)) {
        throw scenes
            .get(each)
            .unlike(scenes.getFirst(), "pixel lattice, along '" + axis.name() + "'")
            .next("A mosaic never resamples.");
      }
      starts[each] = start;
      end = Math.max(end, start + axis.size());
    }
    long lowest = Arrays.stream(starts).min().orElseThrow();
    for (int each = 0; each < scenes.size(); each++) {
      origins[each][dimension] = (int) (starts[each] - lowest);
    }
    Coordinates all =
        new Coordinates.Regular(
            Math.clamp(end - lowest, 0, Integer.MAX_VALUE),
            first.centre(0) + (double) lowest * step,
            step,
            false);
    return new Axis(first.name(), first.role(), all, first.isDegrees(), Optional.empty());
  }

  @Override
  public void decode(int[] chunk, Cells into) throws IOException, InterruptedException {
    into.clear();
    int missing = into.count();
    for (int scene = scenes.size() - 1; scene >= 0 && missing > 0; scene--) {
      missing -= patch(scene, chunk).paste(into);
    }
  }

  /// Those of the newest scene that reaches the chunk, since it may hide all the others.
  @Override
  public List<Extent> extents(int[] chunk) throws IOException, InterruptedException {
    List<Extent> extents = List.of();
    for (int scene = scenes.size() - 1; scene >= 0 && extents.isEmpty(); scene--) {
      extents = patch(scene, chunk).extents();
    }
    return extents;
  }

  @Override
  public boolean isRemote() {
    return scenes.getFirst().grid().source().isRemote();
  }

  private Patch patch(int scene, int[] chunk) {
    return new Patch(
        scenes.get(scene).grid(),
        IntStream.range(0, chunk.length)
            .map(each -> chunk[each] * chunkShape[each] - origins[scene][each])
            .toArray(),
        chunkShape);
  }
}
