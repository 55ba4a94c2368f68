package dev.weir.config;

import java.util.Locale;

/// Numbers of bytes as people read them.
public final class Sizes {
  private Sizes() {}

  /// Such as `1.5 MB`, in powers of 1024.
  public static String of(long bytes) {
    int unit = Math.clamp((63 - Long.numberOfLeadingZeros(bytes)) / 10, 1, 4);
    return String.format(
        Locale.ROOT, "%.1f %cB", (double) bytes / (1L << (10 * unit)), "KMGT".charAt(unit - 1));
  }
}
