package dev.weir.grids.zonal;

import java.util.Arrays;
import java.util.SplittableRandom;

/// Values with their weights, in bounded memory.
///
/// It begins as a plain list, which is all that most polygons need. When that is full it becomes an
/// open-addressed table of the distinct values. When even those are more values than its
/// [Allowance], it drops their last bits and so becomes a histogram. A percentile is then only
/// known to lie in one [Bracket], and another pass over the cells counts the values of that bracket
/// alone. That is a radix selection: exact, in little memory, and usually in two passes however
/// many cells there are.
final class Distribution implements Weights.Sample {
  /// Weights that differ by less than this share differ by rounding alone.
  private static final double ROUNDING = 1e-10;

  private static final int FIRST_SLOTS = 64;
  private static final int SIGNIFICAND_BITS = 52;
  private static final int BITS_DROPPED_AT_ONCE = 4;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private static final int BYTES_PER_SLOT = 2 * Double.BYTES;

  private final Allowance allowance;

  /// A value and then its weight, for each slot. A weight of 0 marks a free one.
  private double[] table = new double[0];

  private int size;
  private int droppedBits;

  /// Every bit that is set in some value.
  private long usedBits;

  private boolean isList;

  Distribution(Allowance allowance) {
    this.allowance = allowance;
    isList = !allowance.isForEveryValue();
  }

  boolean isEmpty() {
    return size == 0;
  }

  @Override
  public void add(double value, double area) {
    usedBits |= Double.doubleToRawLongBits(value);
    if (isList && size < allowance.valuesEach()) {
      append(value, area);
      return;
    }
    if (isList || 4 * size >= table.length) {
      rebuild(droppedBits);
    }
    while (size >= allowance.valuesEach() && droppedBits < SIGNIFICAND_BITS) {
      // A float that was widened ends in 29 zeros, and dropping those would gain nothing.
      int zeros = Math.max(droppedBits, Long.numberOfTrailingZeros(usedBits));
      rebuild(Math.min(SIGNIFICAND_BITS, zeros + BITS_DROPPED_AT_ONCE));
    }
    put(value, area);
  }

  private void append(double value, double weight) {
    if (2 * size == table.length) {
      int more = Math.max(FIRST_SLOTS, size);
      allowance.take((long) more * BYTES_PER_SLOT);
      table = Arrays.copyOf(table, 2 * (size + more));
    }
    table[2 * size] = value + 0.0;
    table[2 * size++ + 1] = weight;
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

  private void rebuild(int bitsToDrop) {
    int slots = Math.max(FIRST_SLOTS, 4 * Integer.highestOneBit(size));
    isList = false;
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
      rebuild(other.droppedBits);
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
    double total = weightOf(0, table.length / 2);
    return reaching(
        percent == 100 ? Double.POSITIVE_INFINITY : total * percent / 100 * (1 - ROUNDING));
  }

  /// Where the running weight first reaches `weight`, or else the last value, by quickselect. It
  /// reorders the entries, so none may be added afterwards.
  Bracket reaching(double weight) {
    for (int slot = 0, packed = 0; !isList && packed < size; slot++) {
      if (table[2 * slot + 1] != 0) {
        swap(slot, packed++);
      }
    }
    SplittableRandom pivots = new SplittableRandom(size);
    double left = weight;
    int from = 0;
    int to = size;
    while (true) {
      double pivot = table[2 * pivots.nextInt(from, to)];
      int below =
          gatherUpTo(Math.nextDown(pivot), from, pivot == Double.NEGATIVE_INFINITY ? from : to);
      double lighter = weightOf(from, below);
      if (below > from && lighter >= left) {
        to = below;
        continue;
      }
      left -= lighter;
      from = gatherUpTo(pivot, below, to);
      double equal = weightOf(below, from);
      if (from == to || equal >= left) {
        return new Bracket(pivot, droppedBits, left);
      }
      left -= equal;
    }
  }

  /// Moves the values up to `limit` to the front of a range, and says where they end. It always
  /// swaps, as a branch here would be mispredicted half the time.
  private int gatherUpTo(double limit, int from, int to) {
    int end = from;
    for (int slot = from; slot < to; slot++) {
      double value = table[2 * slot];
      swap(slot, end);
      end += value <= limit ? 1 : 0;
    }
    return end;
  }

  private void swap(int one, int other) {
    double value = table[2 * one];
    double weight = table[2 * one + 1];
    table[2 * one] = table[2 * other];
    table[2 * one + 1] = table[2 * other + 1];
    table[2 * other] = value;
    table[2 * other + 1] = weight;
  }

  private double weightOf(int from, int to) {
    double total = 0;
    for (int slot = from; slot < to; slot++) {
      total += table[2 * slot + 1];
    }
    return total;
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
}
