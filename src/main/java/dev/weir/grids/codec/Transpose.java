package dev.weir.grids.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Reorders a chunk that is stored with its dimensions permuted.
final class Transpose implements Codec {
  private final int[] shape;
  private final int elementSize;

  /// For each dimension of the result, the bytes between neighbours in the input.
  private final int[] strides;

  private final int size;

  Transpose(int[] shape, int[] order, int elementSize) {
    this.shape = shape.clone();
    this.elementSize = elementSize;
    strides = new int[shape.length];
    int stride = elementSize;
    for (int stored = shape.length - 1; stored >= 0; stored--) {
      strides[order[stored]] = stride;
      stride *= shape[order[stored]];
    }
    size = stride;
  }

  @Override
  public ByteBuffer decode(ByteBuffer input, int limit, Buffers buffers) {
    if (shape.length < 2) {
      return input;
    }
    Damaged.unless(input.limit() == size, "it holds the wrong number of bytes");
    ByteBuffer output = buffers.next(size).order(ByteOrder.nativeOrder());
    copy(input.order(ByteOrder.nativeOrder()), 0, 0, output);
    return output.flip();
  }

  private void copy(ByteBuffer input, int start, int dimension, ByteBuffer output) {
    int stride = strides[dimension];
    for (int i = 0, at = start; i < shape[dimension]; i++, at += stride) {
      if (dimension < shape.length - 1) {
        copy(input, at, dimension + 1, output);
        continue;
      }
      switch (elementSize) {
        case 1 -> output.put(input.get(at));
        case 2 -> output.putShort(input.getShort(at));
        case 4 -> output.putInt(input.getInt(at));
        default -> output.putLong(input.getLong(at));
      }
    }
  }
}
