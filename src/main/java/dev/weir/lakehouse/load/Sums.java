package dev.weir.lakehouse.load;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayDeque;
import java.util.Deque;

/// The running sums of one column, against which [Totals] holds the number of the current row.
final class Sums {
  /// How far the sum of rounded amounts may be from their rounded sum.
  private static final double ROUNDING = 1e-3;

  private static final double NOISE = 1e-11;

  /// A mean is shown with few decimals.
  private static final double ROUNDING_OF_MEAN = 5e-3;

  private static final int MOST_LEVELS = 64;

  /// The numbers of some rows in one column.
  static final class Sum {
    double value;
    double largest;
    long addends;

    void add(double number) {
      if (number != 0) {
        value += number;
        addends++;
        if (Math.abs(number) > largest) {
          largest = Math.abs(number);
        }
      }
    }

    /// Amounts that cancel often repeat their running sum, but never exceed every addend.
    boolean explains(double number) {
      return addends > 1 && Math.abs(number) > largest && isSame(number, value);
    }

    /// As with two sales of one article, and then a sale of two.
    boolean hasEqualAddends() {
      return isSame(largest * addends, Math.abs(value));
    }
  }

  final Sum all = new Sum();
  final Headings headings = new Headings();

  /// What `all` was at the latest totals, for a total of several subtotals.
  private final Deque<Double> marks = new ArrayDeque<>();

  /// Since the latest total.
  Sum run = new Sum();

  /// Since the latest sure total, with the faint ones taken as data.
  Sum steady = new Sum();

  double faintSum;
  double first = Double.NaN;
  double current;

  long numbers;
  long words;

  boolean isNearMean() {
    return numbers > 1 && isNear(current, all.value / numbers, ROUNDING_OF_MEAN);
  }

  boolean isNearSum() {
    return isNear(current, run.value, ROUNDING)
        || isNear(current, steady.value, ROUNDING)
        || isNear(current, all.value, ROUNDING)
        || isNear(current, all.value + faintSum, ROUNDING);
  }

  /// @param followsTotal whether it may be the total of several subtotals
  boolean isSum(boolean followsTotal) {
    return run.explains(current)
        || steady.explains(current)
        || all.explains(current)
        || (faintSum != 0 && isSame(current, all.value + faintSum))
        || (followsTotal
            && marks.stream().skip(2).anyMatch(mark -> isSame(current, all.value - mark)));
  }

  /// Takes the current number as data.
  void add(long line, boolean isFirstRow) {
    first = isFirstRow ? current : first;
    numbers++;
    headings.see(current, line);
    all.add(current);
    run.add(current);
    steady.add(current);
  }

  /// Takes the current row as a total. One that is not sure may yet turn out to be data.
  void closeRun(boolean isSure, long line) {
    run = new Sum();
    marks.push(all.value);
    if (marks.size() > MOST_LEVELS) {
      marks.removeLast();
    }
    if (isSure) {
      steady = new Sum();
    } else if (!Double.isNaN(current)) {
      faintSum += current;
      headings.see(current, line);
      steady.add(current);
    }
  }

  private static boolean isNear(double number, double sum, double share) {
    return Math.abs(number - sum) < share * Math.abs(sum);
  }

  static boolean isSame(double number, double sum) {
    return isNear(number, sum, NOISE);
  }

  static int digits(double number) {
    return new BigDecimal(number).round(new MathContext(12)).stripTrailingZeros().precision();
  }
}
