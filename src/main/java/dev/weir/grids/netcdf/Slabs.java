package dev.weir.grids.netcdf;

import dev.weir.grids.Layout;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.io.Extent;
import dev.weir.grids.io.Resource;
import java.io.IOException;
import java.nio.ByteBuffer;

/// Cuts an array that is stored in one piece into chunks, each of which is one stretch of the file.
record Slabs(Resource file, Layout layout) {
  private static final int CELLS = 1 << 18;

  /// Whole trailing dimensions, and part of one more.
  static long[] shape(long[] whole) {
    long[] slab = new long[whole.length];
    long room = CELLS;
    for (int dimension = whole.length - 1; dimension >= 0; dimension--) {
      slab[dimension] = Math.max(1, Math.min(whole[dimension], room));
      room /= slab[dimension];
    }
    return slab;
  }

  /// Where a chunk lies, if the array starts at `address`.
  Extent extent(long address, int[] chunk) {
    long first = 0;
    int cells = 1;
    for (int dimension = 0; dimension < chunk.length; dimension++) {
      int start = chunk[dimension] * layout.chunkShape().get(dimension);
      first = first * layout.shape().get(dimension) + start;
      cells *= Math.min(layout.chunkShape().get(dimension), layout.shape().get(dimension) - start);
    }
    int size = layout.type().bytes();
    return Extent.range(file, address + first * size, cells * size);
  }

  /// The last slab is short, so the buffer is made as large as a whole one.
  ByteBuffer read(Extent extent, Buffers buffers) throws IOException, InterruptedException {
    return extent
        .read(length -> buffers.next(layout.chunkBytes()).limit(length))
        .orElseThrow(file::notFound)
        .limit(layout.chunkBytes());
  }
}
