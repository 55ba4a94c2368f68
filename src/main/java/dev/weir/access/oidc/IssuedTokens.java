package dev.weir.access.oidc;

import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import dev.weir.tool.Json;
import java.text.ParseException;
import java.time.Instant;
import java.util.HexFormat;

/// What the issuer gave for one person's sign-in.
///
/// @param refresh empty if they cannot be renewed
/// @param renewal halfway through the access token's life
public record IssuedTokens(String access, String refresh, Instant renewal) {
  public boolean isDue(Instant now) {
    return !refresh.isEmpty() && now.isAfter(renewal);
  }

  /// Encrypted with a key of 32 bytes in hexadecimal, so that what is stored is of no use to its
  /// reader.
  public String sealedWith(String key) {
    JWEObject sealed =
        new JWEObject(
            new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM),
            new Payload(Json.MAPPER.writeValueAsString(this)));
    try {
      sealed.encrypt(new DirectEncrypter(HexFormat.of().parseHex(key)));
    } catch (JOSEException e) {
      throw new IllegalStateException("Every JDK has AES-GCM", e);
    }
    return sealed.serialize();
  }

  public static IssuedTokens unseal(String text, String key) {
    try {
      JWEObject sealed = JWEObject.parse(text);
      sealed.decrypt(new DirectDecrypter(HexFormat.of().parseHex(key)));
      return Json.MAPPER.readValue(sealed.getPayload().toString(), IssuedTokens.class);
    } catch (ParseException | JOSEException e) {
      throw new IllegalStateException("A session's tokens are damaged", e);
    }
  }

  @Override
  public String toString() {
    return "IssuedTokens";
  }
}
