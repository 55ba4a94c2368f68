package dev.weir.grids;

import com.google.common.primitives.ImmutableDoubleArray;
import dev.weir.table.Value;
import java.util.List;

/// Where the steps of a dimension lie.
public sealed interface Coordinates {
  int size();

  double centre(int index);

  /// Whether they are shown as integers.
  boolean isWhole();

  /// Evenly spaced centres.
  record Regular(int size, double first, double step, boolean isWhole) implements Coordinates {
    public static Regular counting(int size, int first) {
      return new Regular(size, first, 1, true);
    }

    /// Cells whose outer corner is at `edge`.
    public static Regular fromEdge(int size, double edge, double step) {
      return new Regular(size, edge + step / 2, step, false);
    }

    @Override
    public double centre(int index) {
      return first + index * step;
    }
  }

  /// Centres that the file lists.
  ///
  /// @param bounds two for each cell, or none
  record Listed(ImmutableDoubleArray centres, ImmutableDoubleArray bounds, boolean isWhole)
      implements Coordinates {
    @Override
    public int size() {
      return centres.length();
    }

    @Override
    public double centre(int index) {
      return centres.get(index);
    }
  }

  /// Names, or integers too large for a double. They have no position but their index.
  record Labels(List<Value> values, String sqlType) implements Coordinates {
    @Override
    public int size() {
      return values.size();
    }

    @Override
    public double centre(int index) {
      return index;
    }

    @Override
    public boolean isWhole() {
      return true;
    }
  }
}
