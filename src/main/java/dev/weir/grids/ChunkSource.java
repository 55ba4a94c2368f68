package dev.weir.grids;

import dev.weir.grids.io.Extent;
import java.io.IOException;
import java.util.List;

/// Where a format keeps a grid's chunks. Many threads use it at once.
public interface ChunkSource {
  /// Fills `into` with a whole chunk, last dimension fastest. Cells past the grid's edge may hold
  /// anything.
  void decode(int[] chunk, Cells into) throws IOException, InterruptedException;

  /// The bytes that [#decode] will read, so that remote ones can be fetched ahead.
  List<Extent> extents(int[] chunk) throws IOException, InterruptedException;

  boolean isRemote();

  /// Whether the file has a scale or an offset of its own.
  default boolean isPacked() {
    return false;
  }
}
