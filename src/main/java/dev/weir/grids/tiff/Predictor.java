package dev.weir.grids.tiff;

import dev.weir.grids.codec.Codec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Undoes TIFF's differencing along each row of a block.
@SuppressWarnings("ByteBufferBackingArray") // See Buffers.
final class Predictor {
  private Predictor() {}

  /// Predictor 2, in which each sample is stored less the one of the same band to its left, as an
  /// integer even if it is a float.
  static Codec horizontal(int rowBytes, int bands, int sampleSize, ByteOrder order) {
    int step = bands * sampleSize;
    return (block, _, _) -> {
      block.order(order);
      for (int row = 0; row + rowBytes <= block.limit(); row += rowBytes) {
        for (int first = row; first < row + step; first += sampleSize) {
          accumulate(block, first, row + rowBytes, step, sampleSize);
        }
      }
      return block;
    };
  }

  /// Predictor 3, in which a row holds the highest byte of every sample, then the next, and those
  /// bytes are differenced. The result is in `order`.
  static Codec floatingPoint(int rowBytes, int bands, int sampleSize, ByteOrder order) {
    int samples = rowBytes / sampleSize;
    return (block, _, buffers) -> {
      ByteBuffer result = buffers.next(block.limit());
      byte[] input = block.array();
      byte[] output = result.array();
      for (int row = 0; row + rowBytes <= block.limit(); row += rowBytes) {
        for (int band = 0; band < bands; band++) {
          byte sum = 0;
          for (int part = 0; part < sampleSize; part++) {
            int from = row + part * samples;
            int to = row + (order == ByteOrder.BIG_ENDIAN ? part : sampleSize - 1 - part);
            for (int i = band; i < samples; i += bands) {
              sum += input[from + i];
              output[to + i * sampleSize] = sum;
            }
          }
        }
      }
      return result;
    };
  }

  private static void accumulate(ByteBuffer block, int first, int end, int step, int sampleSize) {
    long sum = 0;
    for (int at = first; at < end; at += step) {
      switch (sampleSize) {
        case 1 -> block.put(at, (byte) (sum += block.get(at)));
        case 2 -> block.putShort(at, (short) (sum += block.getShort(at)));
        case 4 -> block.putInt(at, (int) (sum += block.getInt(at)));
        default -> block.putLong(at, sum += block.getLong(at));
      }
    }
  }
}
