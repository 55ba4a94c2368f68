package dev.weir.grids.cf;

import dev.weir.grids.Cells;
import dev.weir.grids.ChunkSource;
import dev.weir.grids.Unpacking;
import dev.weir.grids.io.Extent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/// The chunks of a stored array, unpacked.
record ArrayChunks(StoredArray array, Unpacking unpacking) implements ChunkSource {
  @Override
  public void decode(int[] chunk, Cells into) throws IOException, InterruptedException {
    Optional<ByteBuffer> stored = array.read(chunk, into.buffers());
    if (stored.isPresent()) {
      unpacking.unpack(stored.get(), 0, into.count(), into);
    } else if (array.fill().isPresent()) {
      unpacking.fill(array.fill().get(), 0, into.count(), into);
    } else {
      into.clear();
    }
  }

  @Override
  public List<Extent> extents(int[] chunk) throws IOException, InterruptedException {
    return array.extents(chunk);
  }

  @Override
  public boolean isRemote() {
    return array.isRemote();
  }

  @Override
  public boolean isPacked() {
    return unpacking.isPacked();
  }
}
