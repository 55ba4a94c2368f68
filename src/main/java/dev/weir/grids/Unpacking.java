package dev.weir.grids;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/// Turns stored cells into values: missing ones are found in the stored type, and the rest are then
/// scaled in double.
public final class Unpacking {
  private static final long LARGEST_EXACT = 1L << 53;
  private static final int LARGEST_EXPONENT = 400;
  private static final double SIX_DIGITS = 1e-5;

  private final CellType type;
  private final List<Number> missing;
  private final double scale;
  private final double offset;
  private final double[] missingReals;
  private final long[] missingIntegers;

  /// Each of `missing` is a `BigDecimal`, or a `Double` that is not finite.
  public Unpacking(CellType type, List<Number> missing, double scale, double offset) {
    this.type = type;
    this.missing = List.copyOf(missing);
    this.scale = scale;
    this.offset = offset;
    missingReals =
        missing.stream()
            .mapToDouble(each -> type == CellType.FLOAT32 ? each.floatValue() : each.doubleValue())
            .filter(each -> !Double.isNaN(each))
            .flatMap(Unpacking::withExtreme)
            .distinct()
            .toArray();
    missingIntegers =
        missing.stream()
            .flatMap(each -> asLong(each).stream())
            .mapToLong(Long::longValue)
            .toArray();
  }

  /// Writers print the largest float or double with too few digits, as -3.40282e+38.
  private static DoubleStream withExtreme(double missing) {
    return DoubleStream.concat(
        DoubleStream.of(missing),
        DoubleStream.of(Float.MAX_VALUE, Double.MAX_VALUE)
            .map(extreme -> Math.copySign(extreme, missing))
            .filter(extreme -> Math.abs(missing / extreme - 1) < SIX_DIGITS));
  }

  /// A number as metadata spells it, in the form that this class takes.
  public static Optional<Number> number(String text) {
    try {
      return Optional.of(
          switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "nan", "-nan" -> Double.NaN;
            case "inf", "+inf", "infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> bounded(new BigDecimal(text.strip()));
          });
    } catch (NumberFormatException _) {
      return Optional.empty();
    }
  }

  /// Arithmetic on a number such as 1e999999999 would spell out all its digits.
  private static Number bounded(BigDecimal number) {
    if (Math.abs((long) number.scale()) <= LARGEST_EXPONENT) {
      return number;
    }
    double nearest = number.doubleValue();
    return Double.isFinite(nearest) ? BigDecimal.valueOf(nearest) : nearest;
  }

  public Unpacking alsoMissing(Number stored) {
    return new Unpacking(
        type, Stream.concat(missing.stream(), Stream.of(stored)).toList(), scale, offset);
  }

  public CellType type() {
    return type;
  }

  public List<Number> missing() {
    return missing;
  }

  public boolean isPacked() {
    return scale != 1 || offset != 0;
  }

  public Precision precision() {
    return isPacked() ? Precision.DOUBLE : Precision.of(type);
  }

  /// Unpacks cells `from` up to `to` of `stored`, which has their byte order, into the same places.
  public void unpack(ByteBuffer stored, int from, int to, Cells into) {
    if (into.isFloat()) {
      float[] values = into.floats();
      readFloats(stored, from, to, values);
      for (double each : missingReals) {
        if ((float) each == each) {
          mask(values, from, to, (float) each);
        }
      }
      return;
    }
    double[] values = into.doubles();
    if (type == CellType.INT64 || type == CellType.UINT64) {
      readLongs(stored, from, to, into);
    } else {
      readDoubles(stored, from, to, values);
      for (double each : missingReals) {
        mask(values, from, to, each);
      }
    }
    if (isPacked()) {
      for (int i = from; i < to; i++) {
        values[i] = values[i] * scale + offset;
      }
    }
  }

  private void readFloats(ByteBuffer stored, int from, int to, float[] values) {
    int bits = type.isSignedInteger() ? -1 : (1 << Math.min(16, 8 * type.bytes())) - 1;
    if (type == CellType.FLOAT32) {
      stored.asFloatBuffer().get(from, values, from, to - from);
    } else if (type.bytes() == 1) {

      for (int i = from; i < to; i++) {
        values[i] = (float) (stored.get(i) & bits);
      }
    } else {
      for (int i = from; i < to; i++) {
        values[i] = (float) (stored.getShort(2 * i) & bits);
      }
    }
  }

  private void readDoubles(ByteBuffer stored, int from, int to, double[] values) {
    long bits = type.isSignedInteger() ? -1 : (1L << Math.min(32, 8 * type.bytes())) - 1;
    if (type == CellType.FLOAT64) {
      stored.asDoubleBuffer().get(from, values, from, to - from);
    } else if (type == CellType.FLOAT32) {
      for (int i = from; i < to; i++) {
        values[i] = stored.getFloat(4 * i);
      }
    } else if (type.bytes() == 4) {
      for (int i = from; i < to; i++) {
        values[i] = (double) (stored.getInt(4 * i) & bits);
      }
    } else if (type.bytes() == 2) {
      for (int i = from; i < to; i++) {
        values[i] = stored.getShort(2 * i) & (int) bits;
      }
    } else {
      for (int i = from; i < to; i++) {
        values[i] = stored.get(i) & (int) bits;
      }
    }
  }

  private void readLongs(ByteBuffer stored, int from, int to, Cells into) {
    double[] values = into.doubles();
    long[] exact = into.longs();
    for (int i = from; i < to; i++) {
      long value = stored.getLong(8 * i);
      boolean isAboveLongs = value < 0 && type == CellType.UINT64;
      values[i] = isAboveLongs ? (double) value + 0x1p64 : (double) value;
      if (isMissing(value)) {
        values[i] = Double.NaN;
      } else if (exact.length > 0) {
        exact[i] = value;
      } else if (!isPacked() && (isAboveLongs || value > LARGEST_EXACT || value < -LARGEST_EXACT)) {
        throw Refusal.of(
                CommonCode.UNSUPPORTED,
                "The grid holds the integer %s, which this arithmetic would round.",
                isAboveLongs ? Long.toUnsignedString(value) : Long.toString(value))
            .next("Use read_region, which keeps it exact, and then run_sql.");
      }
    }
  }

  private boolean isMissing(long value) {
    for (long each : missingIntegers) {
      if (each == value) {
        return true;
      }
    }
    return false;
  }

  private static void mask(float[] values, int from, int to, float missing) {
    for (int i = from; i < to; i++) {
      if (values[i] == missing) {
        values[i] = Float.NaN;
      }
    }
  }

  private static void mask(double[] values, int from, int to, double missing) {
    for (int i = from; i < to; i++) {
      if (values[i] == missing) {
        values[i] = Double.NaN;
      }
    }
  }

  /// Gives every cell the stored value `fill`, which may well mean missing.
  public void fill(Number fill, int from, int to, Cells into) {
    ByteBuffer stored = into.buffers().next(to * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    long bits =
        switch (type) {
          case FLOAT32 -> Float.floatToIntBits(fill.floatValue());
          case FLOAT64 -> Double.doubleToLongBits(fill.doubleValue());
          default -> asLong(fill).orElse(0L);
        };
    for (int i = 0; i < type.bytes(); i++) {
      stored.put(from * type.bytes() + i, (byte) (bits >> (8 * i)));
    }
    unpack(stored, from, from + 1, into);
    if (!type.isFloatingPoint() && asLong(fill).isEmpty()) {
      into.set(from, Double.NaN);
    }
    for (int done = 1; done < to - from; done *= 2) {
      into.copy(from + done, into, from, Math.min(done, to - from - done));
    }
  }

  /// Its bits, if the stored type is an integer that can hold it.
  private Optional<Long> asLong(Number number) {
    if (!(number instanceof BigDecimal decimal)
        || Math.abs(decimal.doubleValue()) > 0x1p64
        || decimal.stripTrailingZeros().scale() > 0) {
      return Optional.empty();
    }
    BigInteger whole = decimal.toBigInteger();
    boolean fits =
        type.isSignedInteger()
            ? whole.bitLength() < 8 * type.bytes()
            : whole.signum() >= 0 && whole.bitLength() <= 8 * type.bytes();
    return fits ? Optional.of(whole.longValue()) : Optional.empty();
  }
}
