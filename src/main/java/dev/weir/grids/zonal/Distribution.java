package dev.weir.grids.zonal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The weight of each distinct value, in an open-addressed table of bounded size.
///
/// When there are more values than its [Allowance], it drops their last bits and so becomes a
/// histogram. A percentile is then only known to lie in one [Bracket], and another pass over the
/// cells counts the values of that bracket alone. That is a radix selection: exact, in little
/// memory, and usually in two passes however many cells there are.
final class Distribution implements Weights.Sample {
  /// Weights that differ by less than this share differ by rounding alone.
  private static final double ROUNDING = 1e-10;

  private static final int FIRST_SLOTS = 64;
  private static final int SIGNIFICAND_BITS = 52;
  private static final int BITS_DROPPED_AT_ONCE = 4;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  /// A value and a weight for each slot, and half a value for the sorted copy.
  private static final int BYTES_PER_SLOT = 20;

  private final Allowance allowance;

  /// A value and then its weight, for each slot. A weight of 0 marks a free one.
  private double[] table = new double[0];

  private int size;
  private int droppedBits;

  /// Every bit that is set in some value.
  private long usedBits;

  private double @Nullable [] sorted;

  Distribution(Allowance allowance) {
    this.allowance = allowance;
  }

  boolean isEmpty() {
    return size == 0;
  }

  @Override
  public void add(double value, double area) {
    while (size >= allowance.valuesEach() && droppedBits < SIGNIFICAND_BITS) {
      // A float that was widened ends in 29 zeros, and dropping those would gain nothing.
      int zeros = Math.max(droppedBits, Long.numberOfTrailingZeros(usedBits));
      rebuild(table.length / 2, Math.min(SIGNIFICAND_BITS, zeros + BITS_DROPPED_AT_ONCE));
    }
    if (4 * size >= table.length) {
      rebuild(Math.max(FIRST_SLOTS, table.length), droppedBits);
    }
    usedBits |= Double.doubleToRawLongBits(value);
    put(value, area);
  }

  private void put(double value, double weight) {
    double key = Bracket.truncated(value, droppedBits);
    int at = find(key);
    size += table[at + 1] == 0 ? 1 : 0;
    table[at] = key;
    table[at + 1] += weight;
  }

  private int find(double key) {
    long bits = Double.doubleToRawLongBits(key);
    // The size goes into the hash, or one table poured into a smaller would pile up at its start.
    long mixed = ((bits ^ (bits >>> 29)) + table.length) * GOLDEN_RATIO;
    int mask = table.length - 2;
    int at = (int) (((mixed ^ (mixed >>> 32)) * GOLDEN_RATIO) >>> 32) & mask;
    while (table[at + 1] != 0 && table[at] != key) {
      at = (at + 2) & mask;
    }
    return at;
  }

  private void rebuild(int slots, int bitsToDrop) {
    allowance.take((long) slots * BYTES_PER_SLOT);
    double[] old = table;
    table = new double[2 * slots];
    size = 0;
    droppedBits = bitsToDrop;
    pour(old, this::put);
  }

  /// Takes in another distribution, which is spent by that.
  void absorb(Distribution other) {
    if (other.droppedBits > droppedBits) {
      rebuild(table.length / 2, other.droppedBits);
    }
    pour(other.table, this);
  }

  private void pour(double[] source, Weights.Sample target) {
    for (int at = 0; at < source.length; at += 2) {
      if (source[at + 1] != 0) {
        target.add(source[at], source[at + 1]);
      }
    }
    allowance.giveBack((long) source.length / 2 * BYTES_PER_SLOT);
  }

  void release() {
    allowance.giveBack((long) table.length / 2 * BYTES_PER_SLOT);
  }

  /// Where the running weight first reaches this share of the total.
  Bracket percentile(double percent) {
    double total = 0;
    for (int at = 1; at < table.length; at += 2) {
      total += table[at];
    }
    return reaching(
        percent == 100 ? Double.POSITIVE_INFINITY : total * percent / 100 * (1 - ROUNDING));
  }

  /// Where the running weight first reaches `weight`, or else the last value.
  Bracket reaching(double weight) {
    double[] values = sorted();
    double left = weight;
    int index = 0;
    for (; index < size - 1; index++) {
      double next = table[find(values[index]) + 1];
      if (next >= left) {
        break;
      }
      left -= next;
    }
    return new Bracket(values[index], droppedBits, left);
  }

  /// The heaviest value, and of several the smallest. The allowance must be for every value.
  double mode() {
    double heaviest = 0;
    for (int at = 1; at < table.length; at += 2) {
      heaviest = Math.max(heaviest, table[at]);
    }
    double mode = Double.POSITIVE_INFINITY;
    for (int at = 0; at < table.length; at += 2) {
      if (table[at + 1] >= heaviest * (1 - ROUNDING)) {
        mode = Math.min(mode, table[at]);
      }
    }
    return mode;
  }

  private double[] sorted() {
    if (sorted == null) {
      sorted = new double[size];
      int next = 0;
      for (int at = 0; at < table.length; at += 2) {
        if (table[at + 1] != 0) {
          sorted[next++] = table[at];
        }
      }
      Arrays.sort(sorted);
    }
    return sorted;
  }
}
