package dev.weir.access;

import java.security.SecureRandom;
import java.util.HexFormat;

/// Text that nobody can guess.
final class Secrets {
  private Secrets() {}

  /// So many random bytes, in hexadecimal.
  static String random(int bytes) {
    byte[] bits = new byte[bytes];
    new SecureRandom().nextBytes(bits);
    return HexFormat.of().formatHex(bits);
  }
}
