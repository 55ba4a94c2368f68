package dev.weir.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.weir.store.Ids;
import dev.weir.store.Store;
import dev.weir.store.Transaction;
import dev.weir.tool.Caller;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Date;
import java.util.Optional;
import java.util.function.Supplier;

/// Log-ins, each carried by an HS256 JWT of `username` and `exp`.
///
/// Weir's own tokens also name a stored session, so logging out, a new password or the user's
/// removal ends them at once. Whoever holds the operator's secret can make tokens too, which name
/// none.
@SuppressWarnings("JavaUtilDate") // Nimbus gives times in no other type.
public final class Sessions {
  /// RFC 7518 asks this of a key. From a token signed with less, the key might be guessed offline.
  public static final int SHORTEST_SAFE_SECRET = 32;

  private static final String USERNAME = "username";
  private static final String SESSION = "sid";

  private record Claims(String username, Optional<String> session, Optional<Instant> issued) {}

  private final Store store;
  private final Supplier<Optional<String>> secret;
  private final InstantSource clock;
  private final Supplier<String> ownSecret =
      Suppliers.memoize(() -> Secrets.random(SHORTEST_SAFE_SECRET));

  /// Without a secret of the operator's that is safe to sign with, log-ins end with this process.
  public Sessions(Store store, Supplier<Optional<String>> secret, InstantSource clock) {
    this.store = store;
    this.secret = secret;
    this.clock = clock;
  }

  /// Returns the token.
  public String open(Passwords.Proof proof, Duration lifetime) {
    Instant end = clock.instant().plus(lifetime);
    return sign(
        new JWTClaimsSet.Builder()
            .claim(USERNAME, proof.user.name())
            .expirationTime(Date.from(end))
            .claim(SESSION, begin(proof, end))
            .build());
  }

  /// Stores a session, and returns its id.
  String begin(Passwords.Proof proof, Instant end) {
    String id = Ids.next("session");
    int opened =
        store.write(
            database -> {
              database.update("DELETE FROM sessions WHERE expires_at <= ?", clock.millis());
              return database.update(
                  "INSERT INTO sessions (id, user_id, expires_at) SELECT ?, id, ? FROM users WHERE"
                      + " id = ? AND password_hash = ?",
                  id,
                  end.toEpochMilli(),
                  proof.user.id(),
                  proof.hash);
            });
    if (opened == 0) {
      throw Passwords.incorrect();
    }
    return id;
  }

  /// Empty unless the token is valid now.
  Optional<Caller> holder(String token) {
    return verified(token).flatMap(claims -> store.read(database -> holder(claims, database)));
  }

  /// Ends the token's session, if it has one.
  public void close(String token) {
    verified(token)
        .flatMap(Claims::session)
        .ifPresent(
            id ->
                store.write(database -> database.update("DELETE FROM sessions WHERE id = ?", id)));
  }

  private static Optional<Caller> holder(Claims claims, Transaction database) {
    Transaction.RowReader<Caller> user = row -> new Caller.User(row.getString(1), row.getString(2));
    return claims.session().isPresent()
        ? database.first(
            user,
            "SELECT users.id, name FROM sessions JOIN users ON users.id = user_id WHERE sessions.id"
                + " = ?",
            claims.session().get())
        : database.first(
            user,
            "SELECT id, name FROM users WHERE lower(name) = lower(?) AND coalesce(password_set_at,"
                + " created_at) / 1000 <= ?",
            claims.username(),
            claims.issued().orElse(Instant.MAX).getEpochSecond());
  }

  private String sign(JWTClaimsSet claims) {
    SignedJWT token = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims);
    try {
      token.sign(new MACSigner(key(signingSecret())));
    } catch (JOSEException e) {
      throw new IllegalStateException("Every JDK has HMAC-SHA256", e);
    }
    return token.serialize();
  }

  private Optional<Claims> verified(String text) {
    try {
      SignedJWT token = SignedJWT.parse(text);
      JWTClaimsSet claims = token.getJWTClaimsSet();
      Optional<String> session = Optional.ofNullable(claims.getStringClaim(SESSION));
      Optional<String> signedWith =
          session.isPresent() ? Optional.of(signingSecret()) : secret.get();
      boolean isGenuine =
          token.getHeader().getAlgorithm().equals(JWSAlgorithm.HS256)
              && signedWith.isPresent()
              && token.verify(new MACVerifier(key(signedWith.get())));
      return Optional.ofNullable(claims.getStringClaim(USERNAME))
          .filter(_ -> isGenuine && isCurrent(claims))
          .map(
              name ->
                  new Claims(
                      name,
                      session,
                      Optional.ofNullable(claims.getIssueTime()).map(Date::toInstant)));
    } catch (ParseException | JOSEException | RuntimeException _) {
      // Nimbus has unchecked failures too, as for a header that is JSON's null.
      return Optional.empty();
    }
  }

  private boolean isCurrent(JWTClaimsSet claims) {
    Date now = Date.from(clock.instant());
    Date start = claims.getNotBeforeTime();
    Date end = claims.getExpirationTime();
    return end != null && now.before(end) && (start == null || !now.before(start));
  }

  private String signingSecret() {
    return secret.get().filter(text -> text.length() >= SHORTEST_SAFE_SECRET).orElseGet(ownSecret);
  }

  /// Nimbus takes no short key. HMAC pads a key with zeros anyway, so this changes no signature.
  private static byte[] key(String secret) {
    byte[] bytes = secret.getBytes(UTF_8);
    return Arrays.copyOf(bytes, Math.max(bytes.length, SHORTEST_SAFE_SECRET));
  }
}
