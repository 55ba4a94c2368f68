package dev.weir.grids.codec;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/// Reads a Blosc 1 container: a header, the offsets of its blocks, and the blocks, each shuffled
/// and then compressed in one or more streams. The header decides, whatever the metadata says.
@SuppressWarnings("ByteBufferBackingArray") // See Buffers.
final class Blosc {
  private static final int HEADER = 16;
  private static final int BYTE_SHUFFLE = 1;
  private static final int STORED = 2;
  private static final int BIT_SHUFFLE = 4;
  private static final int UNSPLIT = 16;
  private static final int MOST_STREAMS = 16;
  private static final int SHORTEST_STREAM = 128;
  private static final int NEAR_DISTANCE = 8191;

  private Blosc() {}

  static ByteBuffer decode(ByteBuffer input, int limit, Buffers buffers) {
    input.order(ByteOrder.LITTLE_ENDIAN);
    if (input.get(0) > 2) {
      throw Refusal.of(CommonCode.UNSUPPORTED, "The blosc2 container is not supported.");
    }
    int flags = input.get(2) & 0xff;
    int elementSize = input.get(3) & 0xff;
    int size = input.getInt(4);
    int blockSize = Math.min(input.getInt(8), size);
    Damaged.unless(
        size >= 0 && size <= limit && elementSize > 0 && input.getInt(12) <= input.limit(),
        "its blosc header does not fit it");
    ByteBuffer output = buffers.next(size);
    if ((flags & STORED) != 0) {
      return output.put(0, input, HEADER, size);
    }
    Damaged.unless(blockSize > 0, "its blosc header has no block size");
    boolean isShuffled = (flags & (BYTE_SHUFFLE | BIT_SHUFFLE)) != 0;
    boolean maySplit =
        (flags & UNSPLIT) == 0
            && elementSize <= MOST_STREAMS
            && blockSize / elementSize >= SHORTEST_STREAM;
    byte[] target = isShuffled ? buffers.block(blockSize) : output.array();
    for (int block = 0, at = 0; at < size; block++, at += blockSize) {
      int length = Math.min(blockSize, size - at);
      int streams = maySplit && length == blockSize ? elementSize : 1;
      Damaged.unless(length % streams == 0, "its blosc header does not fit it");
      int start = input.getInt(HEADER + Integer.BYTES * block);
      for (int stream = 0; stream < streams; stream++) {
        start =
            readStream(
                flags >> 5,
                input,
                start,
                target,
                (isShuffled ? 0 : at) + stream * (length / streams),
                length / streams,
                buffers);
      }
      if ((flags & BYTE_SHUFFLE) != 0) {
        Shuffle.undoBytes(target, output.array(), at, length, elementSize);
      } else if (isShuffled) {
        Shuffle.undoBits(target, output.array(), at, length, elementSize);
      }
    }
    return output;
  }

  /// Returns where the next stream starts.
  private static int readStream(
      int compressor,
      ByteBuffer input,
      int header,
      byte[] output,
      int at,
      int size,
      Buffers buffers) {
    int length = input.getInt(header);
    int start = header + Integer.BYTES;
    Objects.checkFromIndexSize(start, length, input.limit());
    byte[] bytes = input.array();
    if (length == size) {
      System.arraycopy(bytes, start, output, at, size);
      return start + length;
    }
    int written =
        switch (compressor) {
          case 0 -> bloscLz(bytes, start, start + length, output, at, at + size);
          case 1 -> buffers.lz4.get().decompress(bytes, start, length, output, at, size);
          case 3 -> Codecs.inflateZlib(bytes, start, length, output, at, size, buffers);
          case 4 -> buffers.zstd.get().decompress(bytes, start, length, output, at, size);
          default ->
              throw Refusal.of(
                  CommonCode.UNSUPPORTED,
                  "Blosc's %s compressor is not supported.",
                  compressor == 2 ? "snappy" : "no. " + compressor);
        };
    Damaged.unless(written == size, "a blosc block is cut short");
    return start + length;
  }

  /// Each instruction is a run of literals, or a match: three bits of length, five of distance, and
  /// further bytes of either.
  private static int bloscLz(
      byte[] input, int start, int end, byte[] output, int first, int limit) {
    int at = first;
    for (int next = start; next < end; ) {
      int control = input[next] & (next == start ? 31 : 0xff);
      next++;
      if (control < 32) {
        Damaged.unless(control < limit - at && control < end - next, "a blosclz literal overruns");
        System.arraycopy(input, next, output, at, control + 1);
        next += control + 1;
        at += control + 1;
        continue;
      }
      long length = (control >> 5) + 2L;
      for (int more = control >> 5 == 7 ? 255 : 0; more == 255; length += more) {
        more = input[next++] & 0xff;
      }
      int distance = (control & 31) << 8 | (input[next++] & 0xff);
      if (distance == NEAR_DISTANCE) {
        distance += (input[next] & 0xff) << 8 | (input[next + 1] & 0xff);
        next += 2;
      }
      Damaged.unless(
          distance < at - first && length <= limit - at && next <= end, "a blosclz match overruns");
      for (int stop = at + (int) length; at < stop; at++) {
        output[at] = output[at - distance - 1];
      }
    }
    return at - first;
  }
}
