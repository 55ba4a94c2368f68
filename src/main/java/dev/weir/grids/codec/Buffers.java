package dev.weir.grids.codec;

import com.google.common.base.Suppliers;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.deflate.DeflateDecompressor;
import io.airlift.compress.v3.lz4.Lz4Decompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import java.nio.ByteBuffer;
import java.util.function.Supplier;

/// One thread's memory for decoding, used again for each chunk. Stages pass bytes back and forth
/// between two arrays. Every buffer starts at index 0 of its array and ends at its limit.
public final class Buffers {
  final Supplier<Decompressor> deflate = Suppliers.memoize(() -> DeflateDecompressor.create());
  final Supplier<Decompressor> zstd = Suppliers.memoize(() -> ZstdDecompressor.create());
  final Supplier<Decompressor> lz4 = Suppliers.memoize(() -> Lz4Decompressor.create());

  private final byte[][] turns = {new byte[0], new byte[0]};
  private int turn;
  private byte[] block = new byte[0];

  /// A buffer of `size` bytes that leaves the one given out just before intact.
  public ByteBuffer next(int size) {
    turn ^= 1;
    if (turns[turn].length < size) {
      // Compressed chunks differ a little in size, and each should not need a new array.
      turns[turn] = new byte[size + Math.min(size / 8, 1 << 20)];
    }
    return ByteBuffer.wrap(turns[turn], 0, size);
  }

  /// Room for use within one stage.
  byte[] block(int size) {
    if (block.length < size) {
      block = new byte[size];
    }
    return block;
  }
}
