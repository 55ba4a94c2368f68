package dev.weir.grids.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/// Undoes the two shuffles, which store the first byte (or bit) of every element, then the second,
/// and so on. Bytes after the last whole element are left as they are.
final class Shuffle {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private Shuffle() {}

  /// Reads from the start of `input`, and writes at `at`.
  static void undoBytes(byte[] input, byte[] output, int at, int length, int elementSize) {
    int count = length / elementSize;
    if (elementSize == Integer.BYTES) {
      for (int i = 0; i < count; i++) {
        INTS.set(
            output,
            at + 4 * i,
            (input[i] & 0xff)
                | (input[count + i] & 0xff) << 8
                | (input[2 * count + i] & 0xff) << 16
                | input[3 * count + i] << 24);
      }
    } else {
      for (int part = 0; part < elementSize && count > 0; part++) {
        for (int i = 0; i < count; i++) {
          output[at + i * elementSize + part] = input[part * count + i];
        }
      }
    }
    System.arraycopy(
        input, count * elementSize, output, at + count * elementSize, length % elementSize);
  }

  /// Blosc leaves a block alone unless its elements come in whole eights.
  static void undoBits(byte[] input, byte[] output, int at, int length, int elementSize) {
    int groups = length / elementSize % 8 == 0 ? length / elementSize / 8 : 0;
    for (int part = 0; part < elementSize; part++) {
      for (int group = 0; group < groups; group++) {
        long bits = 0;
        for (int bit = 0; bit < 8; bit++) {
          bits |= (input[(8 * part + bit) * groups + group] & 0xffL) << (8 * bit);
        }
        bits = transposeBits(bits);
        for (int element = 0; element < 8; element++) {
          output[at + (8 * group + element) * elementSize + part] = (byte) (bits >>> (8 * element));
        }
      }
    }
    int done = 8 * groups * elementSize;
    System.arraycopy(input, done, output, at + done, length - done);
  }

  /// Transposes eight rows of eight bits by swapping blocks of one, two and four.
  private static long transposeBits(long rows) {
    long swap = (rows ^ rows >>> 7) & 0x00aa00aa00aa00aaL;
    long bits = rows ^ swap ^ swap << 7;
    swap = (bits ^ bits >>> 14) & 0x0000cccc0000ccccL;
    bits ^= swap ^ swap << 14;
    swap = (bits ^ bits >>> 28) & 0x00000000f0f0f0f0L;
    return bits ^ swap ^ swap << 28;
  }
}
