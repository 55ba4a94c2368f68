package dev.weir.grids.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// Serves the many small reads of a file's metadata from a few larger ones.
public final class Blocks {
  private static final int BLOCK = 16 << 10;
  private static final int MOST_KEPT = 1024;

  private final Resource file;
  private final long size;
  private final Map<Long, ByteBuffer> kept = new ConcurrentHashMap<>();

  public Blocks(Resource file) throws IOException, InterruptedException {
    this.file = file;
    size = file.size();
  }

  public long size() {
    return size;
  }

  public ByteBuffer read(long offset, int length) throws IOException, InterruptedException {
    if (offset < 0 || length < 0 || offset > size - length) {
      throw Extent.range(file, offset, length).truncated();
    }
    if (length > 4 * BLOCK) {
      return file.read(offset, length);
    }
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      long at = offset + bytes.position();
      ByteBuffer block = block(at - at % BLOCK);
      int start = (int) (at % BLOCK);
      bytes.put(block.slice(start, Math.min(bytes.remaining(), block.limit() - start)));
    }
    return bytes.flip();
  }

  private ByteBuffer block(long start) throws IOException, InterruptedException {
    ByteBuffer block = kept.get(start);
    if (block == null) {
      block = file.read(start, (int) Math.min(BLOCK, size - start));
      if (kept.size() >= MOST_KEPT) {
        kept.clear();
      }
      kept.put(start, block);
    }
    return block;
  }
}
