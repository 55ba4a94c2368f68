package dev.weir.grids.tools;

import com.google.common.math.LongMath;
import dev.weir.scratch.Scratch;
import dev.weir.tool.Call;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;

/// Refuses, before any chunk is read, a table that the caller could not keep.
record Room(Scratch scratch) {
  private static final int MOST_CELLS = Integer.MAX_VALUE - 8;

  /// Returns the memory that the table will take.
  long require(Call call, long cells, int bytesPerCell, long otherBytes) {
    long bytes = LongMath.saturatedAdd(LongMath.saturatedMultiply(cells, bytesPerCell), otherBytes);
    try {
      scratch.requireRoom(call, bytes);
    } catch (Refusal refusal) {
      throw refusal.next(
          "It has %,d cells. Narrow bbox, time or select, or let zonal_stats summarise them.",
          cells);
    }
    if (cells > MOST_CELLS) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "That is %,d cells, and one table holds at most %,d.",
              cells,
              MOST_CELLS)
          .next("Narrow bbox, time or select.");
    }
    return bytes;
  }
}
