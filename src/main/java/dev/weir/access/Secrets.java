package dev.weir.access;

import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.HexFormat;

/// Text that nobody can guess.
public final class Secrets {
  private Secrets() {}

  /// What is stored of a secret. A random one needs no slow hash.
  static String hash(String secret) {
    return Hashing.sha256().hashString(secret, StandardCharsets.UTF_8).toString();
  }

  /// So many random bytes, in hexadecimal.
  public static String random(int bytes) {
    byte[] bits = new byte[bytes];
    new SecureRandom().nextBytes(bits);
    return HexFormat.of().formatHex(bits);
  }
}
