package dev.weir.tool;

/// Threads for work that descends trees of SQL, formulas or schemas.
///
/// The deepest tree within the limits overflows Java's usual megabyte. A stack takes memory only as
/// far as it is used.
public final class DeepStack {
  private static final long BYTES = 16L << 20;

  private DeepStack() {}

  public static Thread.Builder.OfPlatform threads() {
    return Thread.ofPlatform().stackSize(BYTES);
  }
}
