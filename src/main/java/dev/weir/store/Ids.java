package dev.weir.store;

import java.security.SecureRandom;
import java.util.HexFormat;

/// Makes the opaque ids of stored things.
public final class Ids {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Ids() {}

  /// `kind`, a dash and 32 hex digits, such as `db-4f1c…`.
  public static String next(String kind) {
    byte[] bits = new byte[16];
    RANDOM.nextBytes(bits);
    return kind + "-" + HexFormat.of().formatHex(bits);
  }
}
