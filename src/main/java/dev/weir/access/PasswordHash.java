package dev.weir.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/// A password as it is stored: PBKDF2 with HMAC-SHA256. Each hash carries its cost, so that the
/// cost can rise and old hashes still be checked.
record PasswordHash(int iterations, String salt, String digest) {
  /// What OWASP's password storage guide asks for.
  private static final int ITERATIONS = 600_000;

  private static final String SCHEME = "pbkdf2-sha256";
  private static final int LONGEST_PASSWORD = 1024;

  /// Takes as long to check as any other, and matches nothing.
  static final PasswordHash NONE = new PasswordHash(ITERATIONS, "none", "");

  static void requireFit(String password) {
    if (password.isEmpty() || password.length() > LONGEST_PASSWORD) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "A password must have 1 to %d characters.",
          LONGEST_PASSWORD);
    }
  }

  static PasswordHash of(String password) {
    requireFit(password);
    String salt = Secrets.random(16);
    return new PasswordHash(ITERATIONS, salt, derive(password, salt, ITERATIONS));
  }

  static PasswordHash parse(@Nullable String stored) {
    if (stored == null) {
      return NONE;
    }
    List<String> parts = Splitter.on('$').splitToList(stored);
    return new PasswordHash(Integer.parseInt(parts.get(1)), parts.get(2), parts.get(3));
  }

  String stored() {
    return String.join("$", SCHEME, String.valueOf(iterations), salt, digest);
  }

  boolean matches(String password) {
    return MessageDigest.isEqual(
        derive(password, salt, iterations).getBytes(UTF_8), digest.getBytes(UTF_8));
  }

  /// Keyboards differ in whether an accent is a character of its own, hence the normal form.
  private static String derive(String password, String salt, int iterations) {
    char[] normal = Normalizer.normalize(password, Normalizer.Form.NFC).toCharArray();
    try {
      return HexFormat.of()
          .formatHex(
              SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                  .generateSecret(new PBEKeySpec(normal, salt.getBytes(UTF_8), iterations, 256))
                  .getEncoded());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK has PBKDF2", e);
    }
  }
}
