package dev.weir.grids.zonal;

import static java.util.stream.Collectors.joining;

import com.google.common.math.LongMath;
import com.google.common.primitives.ImmutableIntArray;
import dev.weir.grids.Axis;
import dev.weir.grids.Grid;
import dev.weir.grids.Plane;
import dev.weir.grids.Selection;
import dev.weir.table.Column;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// The dimensions beside x and y: which planes of which chunks make up each of a feature's rows.
///
/// A *step* is one combination of the `by` dimensions, and so one row for each feature. Time,
/// unless it is among them, is pooled into every step.
final class Layers {
  /// The planes of one step that lie in one chunk, by where they begin in it.
  record Planes(int step, ImmutableIntArray offsets) {}

  /// The chunks that differ only in x and y, for which `chunk` holds 0.
  record Slab(ImmutableIntArray chunk, List<Planes> planes) {}

  private static final int MOST_PLANES = 2_000_000;

  private final Selection selection;
  private final Grid grid;
  private final List<Integer> by;
  private final List<Integer> others;
  private final int slabsPerStep;

  private Layers(Selection selection, List<Integer> by) {
    this.selection = selection;
    this.by = by;
    grid = selection.grid();
    others = others(grid);
    slabsPerStep =
        pooled().stream()
            .filter(dimension -> grid.timeDimension().equals(OptionalInt.of(dimension)))
            .mapToInt(dimension -> selection.chunksAlong(dimension).length)
            .findFirst()
            .orElse(1);
  }

  static Layers of(Selection selection, List<String> byNames) {
    Grid grid = selection.grid();
    Layers layers =
        new Layers(
            selection, byNames.stream().map(name -> dimension(grid, name)).distinct().toList());
    for (int dimension : layers.others) {
      int length = selection.indices(dimension).length;
      Axis axis = grid.axes().get(dimension);
      if (length > 1
          && !layers.by.contains(dimension)
          && !grid.timeDimension().equals(OptionalInt.of(dimension))) {
        throw Refusal.of(
                CommonCode.INVALID_ARGUMENT,
                "'%s' has %d values along '%s', which cannot be pooled.",
                grid.name(),
                length,
                axis.name())
            .next(
                "Choose one with select: {\"%s\": \"%s\"}, or get a row for each with by:"
                    + " [\"%s\"].",
                axis.name(), axis.label(0), axis.name());
      }
    }
    if (layers.combinations(layers.others) > MOST_PLANES) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "That would summarise more than %,d layers of '%s'.",
              MOST_PLANES,
              grid.name())
          .next("Narrow time or select.");
    }
    return layers;
  }

  /// How many chunks lie on each tile.
  static long slabCount(Selection selection) {
    return others(selection.grid()).stream()
        .mapToLong(dimension -> selection.chunksAlong(dimension).length)
        .reduce(1, LongMath::saturatedMultiply);
  }

  private static List<Integer> others(Grid grid) {
    Plane plane = grid.plane();
    return IntStream.range(0, grid.rank())
        .filter(each -> each != plane.xDimension() && each != plane.yDimension())
        .boxed()
        .toList();
  }

  /// `time` stands for the time dimension, whatever the grid calls it.
  private static int dimension(Grid grid, String name) {
    List<Integer> others = others(grid);
    return others.stream()
        .filter(each -> grid.axes().get(each).name().equalsIgnoreCase(name))
        .findFirst()
        .or(
            () ->
                grid.timeDimension().stream()
                    .boxed()
                    .filter(_ -> name.equalsIgnoreCase("time"))
                    .findFirst())
        .orElseThrow(
            () ->
                Refusal.of(
                        CommonCode.INVALID_ARGUMENT,
                        "Argument 'by' names '%s', which is not a dimension of '%s' beside x and"
                            + " y.",
                        name,
                        grid.name())
                    .next(
                        "Those are: %s.",
                        others.isEmpty()
                            ? "none"
                            : others.stream()
                                .map(each -> grid.axes().get(each).name())
                                .collect(joining(", "))));
  }

  private long combinations(List<Integer> dimensions) {
    return dimensions.stream()
        .mapToLong(dimension -> selection.indices(dimension).length)
        .reduce(1, LongMath::saturatedMultiply);
  }

  int stepCount() {
    return (int) combinations(by);
  }

  /// How many time steps go into each row.
  long pooledCount() {
    return combinations(pooled());
  }

  /// How many slabs have planes of any one step.
  int slabsPerStep() {
    return slabsPerStep;
  }

  private List<Integer> pooled() {
    return others.stream().filter(dimension -> !by.contains(dimension)).toList();
  }

  List<Slab> slabs() {
    Map<ImmutableIntArray, Map<Integer, ImmutableIntArray.Builder>> slabs = new LinkedHashMap<>();
    List<int[]> positions =
        others.stream()
            .map(dimension -> IntStream.range(0, selection.indices(dimension).length).toArray())
            .toList();
    for (int[] position : Selection.product(positions)) {
      int[] chunk = new int[grid.rank()];
      int offset = 0;
      for (int each = 0; each < others.size(); each++) {
        int dimension = others.get(each);
        int index = selection.indices(dimension)[position[each]];
        chunk[dimension] = index / grid.chunkSize(dimension);
        offset += index % grid.chunkSize(dimension) * grid.chunkStride(dimension);
      }
      int step = 0;
      for (int dimension : by) {
        step = step * selection.indices(dimension).length + position[others.indexOf(dimension)];
      }
      slabs
          .computeIfAbsent(ImmutableIntArray.copyOf(chunk), _ -> new LinkedHashMap<>())
          .computeIfAbsent(step, _ -> ImmutableIntArray.builder(1))
          .add(offset);
    }
    return slabs.entrySet().stream()
        .map(
            slab ->
                new Slab(
                    slab.getKey(),
                    slab.getValue().entrySet().stream()
                        .map(step -> new Planes(step.getKey(), step.getValue().build()))
                        .toList()))
        .toList();
  }

  /// A column that depends on the step alone.
  record StepColumn(Column column, List<Value> values, int stepsPerValue) {
    Value at(int step) {
      return values.get(step / stepsPerValue % values.size());
    }
  }

  /// The `by` dimensions.
  List<StepColumn> coordinates() {
    return by.stream()
        .map(dimension -> column(dimension, axis(dimension).column(), axis(dimension)::value))
        .toList();
  }

  /// The time as text, if rows have a time.
  Optional<StepColumn> isoTime() {
    return by.stream()
        .filter(dimension -> axis(dimension).isDated())
        .findFirst()
        .map(dimension -> column(dimension, Axis.ISO_COLUMN, axis(dimension)::isoValue));
  }

  private Axis axis(int dimension) {
    return grid.axes().get(dimension);
  }

  private StepColumn column(int dimension, Column column, IntFunction<Value> value) {
    return new StepColumn(
        column,
        Arrays.stream(selection.indices(dimension)).mapToObj(value).toList(),
        (int) combinations(by.subList(by.indexOf(dimension) + 1, by.size())));
  }
}
