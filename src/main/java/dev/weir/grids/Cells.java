package dev.weir.grids;

import com.google.common.primitives.UnsignedLong;
import dev.weir.grids.codec.Buffers;
import dev.weir.table.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A block of unpacked values, with NaN for a missing one. Those that fit a float stay floats. For
/// one thread at a time, unless nothing writes to it.
public final class Cells {
  private final Precision precision;
  private final int count;
  private final float[] floats;
  private final double[] doubles;
  private final long[] longs;
  private @Nullable Buffers buffers;
  private @Nullable Cells spare;

  private Cells(Precision precision, int count, boolean keepsLongs) {
    this.precision = precision;
    this.count = count;
    floats = new float[isFloat() ? count : 0];
    doubles = new double[isFloat() ? 0 : count];
    longs = new long[keepsLongs && precision.isLong() ? count : 0];
  }

  /// For arithmetic. Decoding an integer that a double would round is refused.
  public static Cells forArithmetic(Precision precision, int count) {
    return new Cells(precision, count, false);
  }

  /// For tables: [#value] gives every integer exactly.
  public static Cells exact(Precision precision, int count) {
    return new Cells(precision, count, true);
  }

  public int count() {
    return count;
  }

  public Precision precision() {
    return precision;
  }

  /// Whether the values are in [#floats]. If not, they are in [#doubles].
  public boolean isFloat() {
    return precision.bytes() == Float.BYTES;
  }

  public float[] floats() {
    return floats;
  }

  public double[] doubles() {
    return doubles;
  }

  public double get(int index) {
    return isFloat() ? floats[index] : doubles[index];
  }

  public void set(int index, double value) {
    if (isFloat()) {
      floats[index] = (float) value;
    } else {
      doubles[index] = value;
    }
  }

  public Value value(int index) {
    double value = get(index);
    if (Double.isNaN(value)) {
      return Value.NULL;
    }
    return switch (precision) {
      case FLOAT, DOUBLE -> Value.of(value);
      case SMALL_INTEGER, INTEGER -> Value.of((long) value);
      case LONG -> Value.of(longs[index]);
      case UNSIGNED_LONG -> Value.of(UnsignedLong.fromLongBits(longs[index]).bigIntegerValue());
    };
  }

  /// Makes every cell missing.
  public void clear() {
    Arrays.fill(floats, Float.NaN);
    Arrays.fill(doubles, Double.NaN);
  }

  /// Takes one cell from cells of this precision or a narrower one.
  public void copy(int to, Cells source, int from) {
    set(to, source.get(from));
    if (longs.length > 0) {
      longs[to] = source.longs[from];
    }
  }

  /// Takes a run of cells from cells of this precision.
  public void copy(int to, Cells source, int from, int length) {
    if (isFloat()) {
      System.arraycopy(source.floats, from, floats, to, length);
    } else {
      System.arraycopy(source.doubles, from, doubles, to, length);
    }
    if (longs.length > 0) {
      System.arraycopy(source.longs, from, longs, to, length);
    }
  }

  /// The memory for decoding into these cells.
  public Buffers buffers() {
    if (buffers == null) {
      buffers = new Buffers();
    }
    return buffers;
  }

  /// Cells for a chunk of a grid from which these are put together.
  public Cells spareFor(Grid part) {
    if (spare == null
        || spare.precision != part.precision()
        || spare.count != part.cellsPerChunk()) {
      spare = new Cells(part.precision(), part.cellsPerChunk(), longs.length > 0);
    }
    return spare;
  }

  /// Empty unless these are exact cells of 64-bit integers.
  long[] longs() {
    return longs;
  }
}
