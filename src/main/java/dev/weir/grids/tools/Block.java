package dev.weir.grids.tools;

import com.google.common.math.LongMath;
import dev.weir.grids.Axis;
import dev.weir.grids.Cells;
import dev.weir.grids.Coordinates;
import dev.weir.grids.Selection;
import dev.weir.table.Column;
import dev.weir.table.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// All combinations of the selected indices along some dimensions, numbered with the last fastest.
/// It keeps the axes, and nothing else of the grid.
final class Block {
  /// What a coordinate takes, with the values that are remembered for it.
  private static final int BYTES_PER_STEP = 128;

  /// One dimension: how to find its cells in a chunk, and what to show for them.
  private static final class Side {
    private final Axis axis;
    private final int dimension;
    private final int[] indices;
    private final int chunkSize;
    private final int chunkStride;
    private final long stride;

    // Filled on demand by any thread. Values are immutable, so a race only repeats the work.
    private final @Nullable Value[] values;
    private final @Nullable Value[] dates;

    Side(Selection selection, int dimension, long stride) {
      this.dimension = dimension;
      this.stride = stride;
      axis = selection.grid().axes().get(dimension);
      indices = selection.indices(dimension);
      chunkSize = selection.grid().chunkSize(dimension);
      chunkStride = selection.grid().chunkStride(dimension);
      values = new Value[indices.length];
      dates = new Value[axis.isDated() ? indices.length : 0];
    }

    Value shown(long cell, @Nullable Value[] known, IntFunction<Value> source) {
      int position = (int) (cell / stride % indices.length);
      Value value = known[position];
      if (value == null) {
        value = source.apply(indices[position]);
        known[position] = value;
      }
      return value;
    }

    /// The position of the first selected index that is not less than this.
    int positionOf(int index) {
      int found = Arrays.binarySearch(indices, index);
      return found < 0 ? -found - 1 : found;
    }
  }

  private final List<Side> sides = new ArrayList<>();
  private final Optional<Side> dated;
  private final long count;

  Block(Selection selection, int[] dimensions) {
    long stride = 1;
    for (int each = dimensions.length - 1; each >= 0; each--) {
      sides.addFirst(new Side(selection, dimensions[each], stride));
      stride = LongMath.saturatedMultiply(stride, sides.getFirst().indices.length);
    }
    count = stride;
    dated = sides.stream().filter(side -> side.axis.isDated()).findFirst();
  }

  long count() {
    return count;
  }

  int rank() {
    return sides.size();
  }

  long bytes() {
    return sides.stream()
        .mapToLong(
            side ->
                (long) BYTES_PER_STEP * side.indices.length
                    + (side.axis.coordinates() instanceof Coordinates.Regular
                        ? 0
                        : 8L * side.axis.size()))
        .sum();
  }

  /// `before`, the dimensions, `after`, then the date if there is one. A dimension gives way where
  /// its name is taken.
  List<Column> columns(List<Column> before, List<Column> after) {
    List<Column> last =
        Stream.concat(after.stream(), dated.map(_ -> Axis.ISO_COLUMN).stream()).toList();
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Stream.concat(before.stream(), last.stream()).forEach(column -> taken.add(column.name()));
    List<Column> columns = new ArrayList<>(before);
    for (Side side : sides) {
      String name = side.axis.name();
      for (int repeat = 1; !taken.add(name); repeat++) {
        name = side.axis.name() + "_" + repeat;
      }
      columns.add(new Column(name, side.axis.column().type()));
    }
    columns.addAll(last);
    return List.copyOf(columns);
  }

  /// A cell's index along the grid's axis.
  int index(long cell, int side) {
    Side along = sides.get(side);
    return along.indices[(int) (cell / along.stride % along.indices.length)];
  }

  Value coordinate(long cell, int side) {
    Side along = sides.get(side);
    return along.shown(cell, along.values, along.axis::value);
  }

  Value date(long cell) {
    Side time = dated.orElseThrow();
    return time.shown(cell, time.dates, time.axis::isoValue);
  }

  /// Copies the cells that a chunk holds. `from` is where they start in it, along the dimensions
  /// that are not ours, and `to` is where this block starts in `into`.
  void gather(int[] chunk, Cells cells, int from, Cells into, int to) {
    gather(0, chunk, cells, from, into, to);
  }

  private void gather(int depth, int[] chunk, Cells cells, int from, Cells into, int to) {
    if (depth == sides.size()) {
      into.copy(to, cells, from);
      return;
    }
    Side side = sides.get(depth);
    int corner = chunk[side.dimension] * side.chunkSize;
    int first = side.positionOf(corner);
    int end = side.positionOf(corner + side.chunkSize);
    boolean isRun =
        depth == sides.size() - 1
            && side.chunkStride == 1
            && side.indices[end - 1] - side.indices[first] == end - 1 - first;
    if (isRun) {
      into.copy(to + first, cells, from + side.indices[first] - corner, end - first);
      return;
    }
    for (int position = first; position < end; position++) {
      gather(
          depth + 1,
          chunk,
          cells,
          from + (side.indices[position] - corner) * side.chunkStride,
          into,
          (int) (to + position * side.stride));
    }
  }
}
