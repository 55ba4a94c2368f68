package dev.weir.grids.stac;

import dev.weir.grids.Axis;
import dev.weir.grids.ChunkSource;
import dev.weir.grids.Coordinates;
import dev.weir.grids.Grid;
import dev.weir.grids.Layout;
import dev.weir.grids.Precision;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// The grid of one item's asset.
record Scene(Item item, Grid grid) {
  private static final int MOST_WARNINGS = 5;

  /// A grid that is made of scenes, and is otherwise like the first.
  static Grid combine(
      String name, List<Scene> scenes, Layout layout, List<Axis> axes, ChunkSource source) {
    Grid first = scenes.getFirst().grid();
    scenes.forEach(scene -> scene.grid.layout().requireModestChunks(scene.grid.name(), layout));
    return new Grid(
        name,
        layout,
        axes,
        first.georeference(),
        scenes.stream().map(scene -> scene.grid().precision()).reduce(Precision::and).orElseThrow(),
        first.units(),
        first.missing(),
        scenes.stream()
            .flatMap(scene -> scene.grid().warnings().stream())
            .distinct()
            .limit(MOST_WARNINGS)
            .toList(),
        source);
  }

  /// Refuses a scene that differs from `other` in its CRS, or in an axis of which `matters` holds.
  void requireLike(Scene other, Predicate<Axis> matters, String advice) {
    if (!grid.georeference().crs().equals(other.grid.georeference().crs())
        || !grid.georeference().obstacle().equals(other.grid.georeference().obstacle())) {
      throw unlike(other, "CRS").next("Narrow bbox or time to items that share one.");
    }
    if (grid.rank() != other.grid.rank()) {
      throw unlike(other, "dimensions");
    }
    for (int dimension = 0; dimension < grid.rank(); dimension++) {
      Axis mine = grid.axes().get(dimension);
      Axis theirs = other.grid.axes().get(dimension);
      if (mine.role() != theirs.role() || (matters.test(mine) && !isSame(mine, theirs))) {
        throw unlike(other, "shape or transform, along '" + mine.name() + "'").next("%s", advice);
      }
    }
  }

  Refusal unlike(Scene other, String what) {
    return Refusal.of(
        CommonCode.UNSUPPORTED,
        "The item '%s' differs from '%s' in its %s.",
        item.id(),
        other.item.id(),
        what);
  }

  private static boolean isSame(Axis one, Axis other) {
    if (one.coordinates() instanceof Coordinates.Labels
        || one.coordinates().equals(other.coordinates())) {
      return one.coordinates().equals(other.coordinates()) && one.clock().equals(other.clock());
    }
    return one.size() == other.size()
        && IntStream.range(0, one.size())
            .allMatch(
                index -> Math.abs(one.centre(index) - other.centre(index)) <= one.tolerance(index));
  }
}
