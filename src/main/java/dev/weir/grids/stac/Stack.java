package dev.weir.grids.stac;

import com.google.common.primitives.ImmutableDoubleArray;
import dev.weir.grids.Axis;
import dev.weir.grids.Cells;
import dev.weir.grids.ChunkSource;
import dev.weir.grids.Coordinates;
import dev.weir.grids.Grid;
import dev.weir.grids.Layout;
import dev.weir.grids.TimeUnits;
import dev.weir.grids.io.Extent;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Scenes of one shape, one behind the other in time. Chunks are those of the first.
final class Stack implements ChunkSource {
  private final List<Scene> scenes;
  private final int[] chunkShape;

  private Stack(List<Scene> scenes) {
    this.scenes = scenes;
    chunkShape = scenes.getFirst().grid().layout().chunkShape().toArray();
  }

  /// `scenes` are in order of time.
  static Grid of(String name, List<Scene> scenes) {
    Scene usual = usual(scenes);
    scenes.forEach(
        scene ->
            scene.requireLike(
                usual, _ -> true, "Items that lie side by side can be joined with mosaic: true."));
    Grid first = scenes.getFirst().grid();
    if (first.timeDimension().isPresent()) {
      throw Refusal.of(
              CommonCode.UNSUPPORTED,
              "The assets of '%s' have a time axis of their own, so they cannot be stacked.",
              name)
          .next("Name one item or file.");
    }
    Coordinates times =
        new Coordinates.Listed(
            ImmutableDoubleArray.copyOf(scenes.stream().mapToDouble(scene -> scene.item().time())),
            ImmutableDoubleArray.of(),
            false);
    List<Axis> axes = new ArrayList<>(first.axes());
    axes.addFirst(
        new Axis("time", Axis.Role.TIME, times, false, Optional.of(TimeUnits.EPOCH_SECONDS)));
    long[] chunkShape =
        LongStream.concat(LongStream.of(1), first.layout().chunkShape().stream().asLongStream())
            .toArray();
    return Scene.combine(
        name,
        scenes,
        Layout.of(
            name, axes.stream().mapToLong(Axis::size).toArray(), chunkShape, first.layout().type()),
        axes,
        new Stack(scenes));
  }

  /// One of the most common kind, so that a refusal blames the odd one even if it is the first.
  private static Scene usual(List<Scene> scenes) {
    return scenes.stream()
        .collect(
            Collectors.groupingBy(
                scene -> List.of(scene.grid().axes(), scene.grid().georeference()),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .stream()
        .max(Comparator.comparingInt(List::size))
        .orElseThrow()
        .getFirst();
  }

  @Override
  public void decode(int[] chunk, Cells into) throws IOException, InterruptedException {
    Grid grid = scenes.get(chunk[0]).grid();
    if (grid.precision() == into.precision()
        && Arrays.equals(grid.layout().chunkShape().toArray(), chunkShape)) {
      grid.decode(Arrays.copyOfRange(chunk, 1, chunk.length), into);
    } else {
      into.clear();
      int _ = patch(chunk).paste(into);
    }
  }

  @Override
  public List<Extent> extents(int[] chunk) throws IOException, InterruptedException {
    return patch(chunk).extents();
  }

  @Override
  public boolean isRemote() {
    return scenes.getFirst().grid().source().isRemote();
  }

  private Patch patch(int[] chunk) {
    return new Patch(
        scenes.get(chunk[0]).grid(),
        IntStream.range(0, chunkShape.length)
            .map(each -> chunk[each + 1] * chunkShape[each])
            .toArray(),
        chunkShape);
  }
}
