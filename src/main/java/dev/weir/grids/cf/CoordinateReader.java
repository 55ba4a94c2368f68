package dev.weir.grids.cf;

import com.google.common.primitives.ImmutableDoubleArray;
import dev.weir.grids.Cells;
import dev.weir.grids.Coordinates;
import dev.weir.grids.Grid;
import dev.weir.grids.Layout;
import dev.weir.grids.Precision;
import dev.weir.grids.ReadAhead;
import dev.weir.grids.Selection;
import dev.weir.grids.TimeUnits;
import dev.weir.grids.Unpacking;
import dev.weir.grids.codec.Damaged;
import dev.weir.table.Value;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/// Reads the small arrays that hold an axis's centres and bounds.
final class CoordinateReader {
  private static final int ROOMIEST_CHUNK = 1 << 22;

  private CoordinateReader() {}

  static Coordinates read(Variable variable, int size) throws IOException, InterruptedException {
    Optional<List<String>> labels = variable.labels();
    if (labels.isPresent()) {
      requireSize(variable, labels.get().size() == size);
      return new Coordinates.Labels(labels.get().stream().map(Value::of).toList(), "VARCHAR");
    }
    StoredArray array = variable.array();
    requireSize(variable, Arrays.equals(array.layout().shape().toArray(), new int[] {size}));
    Cells cells = cells(variable, array);
    boolean isWhole = !cells.precision().sqlType().equals("DOUBLE");
    if (isWhole
        && !TimeUnits.looksLike(variable.text("units"))
        && IntStream.range(0, size).anyMatch(i -> Math.abs(cells.get(i)) >= 0x1p53)) {
      return new Coordinates.Labels(
          IntStream.range(0, size).mapToObj(cells::value).toList(), cells.precision().sqlType());
    }
    return new Coordinates.Listed(widened(cells), bounds(variable, size), isWhole);
  }

  private static ImmutableDoubleArray bounds(Variable centres, int size)
      throws IOException, InterruptedException {
    String name = centres.text("bounds");
    Optional<Variable> bounds =
        name.isEmpty() || TimeUnits.looksLike(centres.text("units"))
            ? Optional.empty()
            : centres.sibling(name);
    if (bounds.isEmpty()) {
      return ImmutableDoubleArray.of();
    }
    StoredArray array = bounds.get().array();
    requireSize(bounds.get(), Arrays.equals(array.layout().shape().toArray(), new int[] {size, 2}));
    return widened(cells(bounds.get(), array));
  }

  /// A float stands for the shortest decimal that rounds to it, so 0.1f is 0.1.
  private static ImmutableDoubleArray widened(Cells cells) {
    return ImmutableDoubleArray.copyOf(
        IntStream.range(0, cells.count())
            .mapToDouble(
                i ->
                    cells.precision() == Precision.FLOAT
                        ? Double.parseDouble(Float.toString(cells.floats()[i]))
                        : cells.get(i)));
  }

  /// All of an array of one or two dimensions. Only NumPy's "not a time" is missing.
  private static Cells cells(Variable variable, StoredArray array)
      throws IOException, InterruptedException {
    Layout layout = array.layout();
    Unpacking unpacking =
        Conventions.unpacking(variable, layout.type(), List.of(BigDecimal.valueOf(Long.MIN_VALUE)));
    ArrayChunks source = new ArrayChunks(array, unpacking);
    int height = layout.shape().get(0);
    int width = layout.rank() == 1 ? 1 : layout.shape().get(1);
    Damaged.unless(
        layout.cellsPerChunk() <= Math.max(ROOMIEST_CHUNK, height * width),
        "its coordinates declare absurdly large chunks");
    List<int[]> chunks =
        Selection.product(
            IntStream.range(0, layout.rank())
                .mapToObj(each -> IntStream.range(0, layout.chunksAlong(each)).toArray())
                .toList());
    Cells all = Cells.exact(unpacking.precision(), height * width);
    Cells part = Cells.exact(unpacking.precision(), layout.cellsPerChunk());
    try (ReadAhead ahead = new ReadAhead(source, layout, chunks)) {
      for (int position = 0; position < chunks.size(); position++) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        int[] chunk = chunks.get(position);
        ahead.await(position);
        Grid.decode(variable.name(), source, chunk, part);
        int chunkWidth = layout.chunkStride(0);
        int top = chunk[0] * layout.chunkShape().get(0);
        int left = layout.rank() == 1 ? 0 : chunk[1] * chunkWidth;
        for (int row = 0; row < Math.min(layout.chunkShape().get(0), height - top); row++) {
          all.copy(
              (top + row) * width + left,
              part,
              row * chunkWidth,
              Math.min(chunkWidth, width - left));
        }
      }
    }
    return all;
  }

  private static void requireSize(Variable variable, boolean fits) {
    Damaged.unless(fits, "its coordinates in '" + variable.name() + "' do not match its shape");
  }
}
