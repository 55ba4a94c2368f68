package dev.weir.lakehouse.load;

import java.util.ArrayList;
import java.util.List;

/// Follows one column for totals that stand above their rows, as in a pivot table. The first number
/// heads a group, which ends once the numbers after it add up to it, and the next heads another.
/// Chance hardly ever divides a whole column in that way.
final class Headings {
  private final List<Long> lines = new ArrayList<>();
  private int digits;

  /// The line that heads the open group, or 0.
  private long line;

  private double heading;
  private double sum;
  private double largest;

  void see(double number, long at) {
    if (number == 0) {
      return;
    }
    if (line == 0) {
      line = at;
      heading = number;
      sum = 0;
      largest = 0;
      return;
    }
    sum += number;
    largest = Math.max(largest, Math.abs(number));
    if (Sums.isSame(heading, sum)) {
      lines.add(line);
      digits += Math.abs(heading) > largest ? Sums.digits(heading) : 0;
      line = 0;
    }
  }

  /// Empty unless the groups reach to the end, or to the footer.
  List<Long> lines(Footer footer) {
    return line == 0 || footer.has(line) ? lines : List.of();
  }

  /// Whether a last total follows that is not the sum of every row, which leaves little to chance.
  boolean endsIn(Footer footer) {
    return digits > 0 && line > 0 && footer.has(line);
  }

  /// The significant digits of the headings that exceed each of their rows.
  int digits() {
    return digits;
  }
}
