package dev.weir.lakehouse.scan;

/// How much a scan reads, by what the table's manifests say of its data files.
public record ScanSize(long rows, long bytes) {
  public static final ScanSize NOTHING = new ScanSize(0, 0);

  public ScanSize plus(ScanSize other) {
    return new ScanSize(rows + other.rows, bytes + other.bytes);
  }
}
