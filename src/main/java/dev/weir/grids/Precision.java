package dev.weir.grids;

/// The narrowest form that holds a grid's values exactly, once they are unpacked.
public enum Precision {
  SMALL_INTEGER("BIGINT", Float.BYTES),
  INTEGER("BIGINT", Double.BYTES),
  /// Doubles cannot hold these, so tables keep the integers beside them.
  LONG("BIGINT", Double.BYTES + Long.BYTES),
  UNSIGNED_LONG("UBIGINT", Double.BYTES + Long.BYTES),
  FLOAT("DOUBLE", Float.BYTES),
  DOUBLE("DOUBLE", Double.BYTES);

  private final String sqlType;
  private final int bytes;

  Precision(String sqlType, int bytes) {
    this.sqlType = sqlType;
    this.bytes = bytes;
  }

  public static Precision of(CellType type) {
    return switch (type) {
      case BOOL, INT8, UINT8, INT16, UINT16 -> SMALL_INTEGER;
      case INT32, UINT32 -> INTEGER;
      case INT64 -> LONG;
      case UINT64 -> UNSIGNED_LONG;
      case FLOAT32 -> FLOAT;
      case FLOAT64 -> DOUBLE;
    };
  }

  /// What holds the values of both.
  public Precision and(Precision other) {
    return this == other ? this : DOUBLE;
  }

  public String sqlType() {
    return sqlType;
  }

  /// The memory that one cell takes.
  public int bytes() {
    return bytes;
  }

  boolean isLong() {
    return this == LONG || this == UNSIGNED_LONG;
  }
}
