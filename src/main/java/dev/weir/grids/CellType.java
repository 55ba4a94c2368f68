package dev.weir.grids;

import java.util.Arrays;
import java.util.Optional;

/// How a cell is stored.
public enum CellType {
  BOOL("Bool", 1),
  INT8("Int8", 1),
  INT16("Int16", 2),
  INT32("Int32", 4),
  INT64("Int64", 8),
  UINT8("UInt8", 1),
  UINT16("UInt16", 2),
  UINT32("UInt32", 4),
  UINT64("UInt64", 8),
  FLOAT32("Float32", 4),
  FLOAT64("Float64", 8);

  private final String label;
  private final int bytes;

  CellType(String label, int bytes) {
    this.label = label;
    this.bytes = bytes;
  }

  /// The type of a NumPy kind (`b`, `i`, `u` or `f`) and size.
  public static Optional<CellType> of(char kind, int bytes) {
    return Arrays.stream(values())
        .filter(type -> type.bytes == bytes && Character.toLowerCase(type.label.charAt(0)) == kind)
        .findFirst();
  }

  public String label() {
    return label;
  }

  public int bytes() {
    return bytes;
  }

  public boolean isFloatingPoint() {
    return this == FLOAT32 || this == FLOAT64;
  }

  public boolean isSignedInteger() {
    return label.startsWith("Int");
  }
}
