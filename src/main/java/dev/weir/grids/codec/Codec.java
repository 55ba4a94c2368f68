package dev.weir.grids.codec;

import io.airlift.compress.v3.MalformedInputException;
import java.nio.ByteBuffer;
import java.util.List;

/// One stage of decoding a chunk.
@FunctionalInterface
public interface Codec {
  /// Gives at most `limit` bytes, in `input` itself or in the next of `buffers`.
  ByteBuffer decode(ByteBuffer input, int limit, Buffers buffers);

  /// Undoes stages that were applied in this order, and expects at least `size` bytes of them.
  static ByteBuffer undo(
      List<Codec> stages, ByteBuffer stored, int size, int limit, Buffers buffers) {
    ByteBuffer bytes = stored;
    try {
      for (Codec stage : stages.reversed()) {
        bytes = stage.decode(bytes, limit, buffers);
      }
    } catch (MalformedInputException | IndexOutOfBoundsException | IllegalArgumentException _) {
      throw new Damaged("it does not decompress");
    }
    if (bytes.limit() < size) {
      throw new Damaged("it holds %d bytes, not %d".formatted(bytes.limit(), size));
    }
    return bytes;
  }

  /// Undoes stages that must give exactly `size` bytes.
  static ByteBuffer undo(List<Codec> stages, ByteBuffer stored, int size, Buffers buffers) {
    // A stage in the middle may hold a checksum, or data that grew in compression.
    ByteBuffer bytes = undo(stages, stored, size, size + size / 64 + 1024, buffers);
    Damaged.unless(bytes.limit() == size, "it holds more bytes than its shape allows");
    return bytes;
  }
}
