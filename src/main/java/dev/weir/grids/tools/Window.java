package dev.weir.grids.tools;

import dev.weir.grids.Cells;
import dev.weir.grids.ChunkPool;
import dev.weir.grids.Footprint;
import dev.weir.grids.Grid;
import dev.weir.grids.Plane;
import dev.weir.grids.Selection;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Call;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The selected cells of a grid as a table, whose rows are worked out from the cells and the axes.
final class Window implements Table {
  private final Block block;
  private final Cells cells;

  /// On a projected grid, the cells of the block that lie in the box.
  private final int @Nullable [] kept;

  private final List<Column> columns;
  private final long bytes;

  private Window(Block block, Cells cells, int @Nullable [] kept, long bytes) {
    this.block = block;
    this.cells = cells;
    this.kept = kept;
    this.bytes = bytes;
    columns = block.columns(List.of(), List.of(new Column("value", cells.precision().sqlType())));
  }

  static Window read(Call call, Selection selection, ChunkPool pool, Room room)
      throws IOException, InterruptedException {
    Grid grid = selection.grid();
    Block block = new Block(selection, IntStream.range(0, grid.rank()).toArray());
    long bytes =
        room.require(
            call,
            block.count(),
            grid.precision().bytes() + (selection.footprint().isPresent() ? Integer.BYTES : 0),
            block.bytes());
    Cells cells = Cells.exact(grid.precision(), (int) block.count());
    pool.forEachChunk(
        grid,
        selection.chunks(),
        call.progress(),
        grid::newExactCells,
        () -> (_, chunk, decoded) -> block.gather(chunk, decoded, 0, cells, 0));
    return new Window(
        block,
        cells,
        selection.footprint().map(footprint -> inside(block, footprint)).orElse(null),
        bytes);
  }

  private static int[] inside(Block block, Footprint footprint) {
    Plane plane = footprint.plane();
    return IntStream.range(0, (int) block.count())
        .filter(
            cell ->
                footprint.has(
                    block.index(cell, plane.xDimension()), block.index(cell, plane.yDimension())))
        .toArray();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public long rowCount() {
    return kept == null ? block.count() : kept.length;
  }

  @Override
  public Value cell(long row, int column) {
    int cell = kept == null ? (int) row : kept[(int) row];
    if (column < block.rank()) {
      return block.coordinate(cell, column);
    }
    return column == block.rank() ? cells.value(cell) : block.date(cell);
  }

  @Override
  public long bytes() {
    return bytes;
  }
}
