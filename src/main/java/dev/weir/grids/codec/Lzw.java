package dev.weir.grids.codec;

import java.nio.ByteBuffer;

/// TIFF's LZW: codes of 9 to 12 bits, high bit first, which widen one code early.
///
/// Each entry of the dictionary is a string that was written before, plus the byte after it. So an
/// entry needs only its place in the output, and decoding is copying.
@SuppressWarnings("ByteBufferBackingArray") // See Buffers.
final class Lzw {
  private static final int CLEAR = 256;
  private static final int END = 257;
  private static final int FIRST_ENTRY = 258;
  private static final int ENTRIES = 4096;

  private Lzw() {}

  static ByteBuffer decode(ByteBuffer stored, int limit, Buffers buffers) {
    // Before TIFF 5 the low bit came first, which would decode as other bytes.
    Damaged.unless(
        stored.get(0) == (byte) (CLEAR >> 1), "its LZW does not start with a clear code");
    ByteBuffer result = buffers.next(limit);
    byte[] input = stored.array();
    byte[] output = result.array();
    int end = stored.limit();
    // Entry n runs from starts[n] up to and including starts[n + 1].
    int[] starts = new int[ENTRIES + 1];
    int entries = FIRST_ENTRY;
    int width = 9;
    int held = 0;
    int bits = 0;
    int next = 0;
    int at = 0;
    while (at < limit) {
      for (; held < width && next < end; held += 8) {
        bits = bits << 8 | (input[next++] & 0xff);
      }
      held -= width;
      int code = held < 0 ? END : bits >>> held & ((1 << width) - 1);
      if (code == END) {
        break;
      }
      if (code == CLEAR) {
        entries = FIRST_ENTRY;
        width = 9;
        continue;
      }
      if (entries <= ENTRIES) {
        starts[entries] = at;
      }
      if (code < CLEAR) {
        output[at++] = (byte) code;
      } else {
        Damaged.unless(code < entries, "it uses an LZW code before defining it");
        for (int from = starts[code], last = starts[code + 1]; from <= last && at < limit; from++) {
          output[at++] = output[from];
        }
      }
      entries++;
      if (entries == 1 << width && width < 12) {
        width++;
      }
    }
    return result.limit(at);
  }
}
