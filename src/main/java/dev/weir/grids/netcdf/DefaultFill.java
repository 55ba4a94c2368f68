package dev.weir.grids.netcdf;

import dev.weir.grids.CellType;
import java.math.BigDecimal;
import java.util.Optional;

/// What the NetCDF library leaves in a cell that was never written, if the variable has no
/// `_FillValue`.
final class DefaultFill {
  private DefaultFill() {}

  /// Only where no data would have that value. Narrow types are used to their ends, and so is the
  /// largest unsigned integer.
  static Optional<Number> of(CellType type) {
    return Optional.ofNullable(
            switch (type) {
              case BOOL, INT8, UINT8, INT16, UINT16, UINT32 -> null;
              case INT32 -> "-2147483647";

              case INT64 -> "-9223372036854775806";
              case UINT64 -> "18446744073709551614";
              case FLOAT32, FLOAT64 -> "9.969209968386869e36";
            })
        .map(BigDecimal::new);
  }
}
