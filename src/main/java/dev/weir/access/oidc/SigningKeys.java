package dev.weir.access.oidc;

import com.google.common.util.concurrent.Uninterruptibles;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.RSASSAVerifier;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.net.http.HttpRequest;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// The issuer's public keys, found through its discovery document and kept for a while.
///
/// A token that names an unknown key may come from a rotation, so it is judged by a fetch that
/// began after it arrived. Anyone can send such tokens, so they share fetches, which are a second
/// apart. While the issuer is down, the keys that it last published serve for an hour, and a token
/// that needs others is refused as undecided: to call it invalid would send its client round the
/// sign-in again.
final class SigningKeys {
  /// How long a key that the issuer has withdrawn may still be trusted.
  private static final Duration FRESH = Duration.ofMinutes(5);

  private static final Duration USABLE = Duration.ofHours(1);
  private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(1);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

  /// RFC 7518, section 3.3.
  private static final int FEWEST_RSA_BITS = 2048;

  private record Published(JWKSet keys, Instant fetched) {}

  private record Failure(Refusal refusal, Instant time) {}

  private final String issuer;
  private final InstantSource clock;
  private final Lock fetching = new ReentrantLock();
  private volatile Published published = new Published(new JWKSet(), Instant.EPOCH);
  private Optional<Failure> failure = Optional.empty();
  private long lastFetchNanos = System.nanoTime() - BETWEEN_FETCHES.toNanos();

  SigningKeys(String issuer, InstantSource clock) {
    this.issuer = issuer;
    this.clock = clock;
  }

  /// Whether the issuer signed the token. Refuses if that cannot be known now.
  boolean signed(JWSObject token) {
    long arrival = System.nanoTime();
    Published known = published;
    if (isWithin(USABLE, known.fetched())) {
      List<JWK> keys = candidates(known, token);
      if (verifies(keys, token)) {
        return isWithin(FRESH, known.fetched()) || isStillSigned(token, arrival);
      }
      if (!keys.isEmpty()
          && token.getHeader().getKeyID() != null
          && isWithin(FRESH, known.fetched())) {
        return false;
      }
    }
    fetching.lock();
    try {
      refresh(arrival);
      if (failure.isPresent()) {
        throw failure.get().refusal();
      }
    } finally {
      fetching.unlock();
    }
    return verifies(candidates(published, token), token);
  }

  /// One caller renews the keys, while the others go on with the old ones.
  private boolean isStillSigned(JWSObject token, long arrival) {
    if (fetching.tryLock()) {
      try {
        refresh(arrival);
      } finally {
        fetching.unlock();
      }
    }
    return verifies(candidates(published, token), token);
  }

  private void refresh(long arrival) {
    if (lastFetchNanos - arrival > 0
        || failure.filter(last -> isWithin(AFTER_FAILURE, last.time())).isPresent()) {
      return;
    }
    Uninterruptibles.sleepUninterruptibly(
        BETWEEN_FETCHES.minusNanos(System.nanoTime() - lastFetchNanos));
    lastFetchNanos = System.nanoTime();
    try {
      published = new Published(fetch(), clock.instant());
      failure = Optional.empty();
    } catch (Refusal refusal) {
      failure = Optional.of(new Failure(refusal, clock.instant()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw Refusal.of(CommonCode.CANCELLED, "Weir is stopping.");
    }
  }

  private JWKSet fetch() throws InterruptedException {
    URI location = Discovery.fetch(issuer).address("jwks_uri", "its keys");
    JsonNode keys =
        IssuerClient.json(IssuerClient.send(HttpRequest.newBuilder(location))).path("keys");
    if (!keys.isArray()) {
      throw IssuerClient.unavailable(location, "publishes keys that cannot be read");
    }
    return new JWKSet(keys.valueStream().flatMap(SigningKeys::understood).toList());
  }

  /// RFC 7517 (5) has a key of an unknown kind or curve passed over, so that the others still work.
  private static Stream<JWK> understood(JsonNode key) {
    try {
      return key.isObject() ? Stream.of(JWK.parse(key.toString())) : Stream.empty();
    } catch (ParseException _) {
      return Stream.empty();
    }
  }

  /// A clock that was set back does not make anything young again.
  private boolean isWithin(Duration age, Instant time) {
    return Duration.between(time, clock.instant()).abs().compareTo(age) < 0;
  }

  private static List<JWK> candidates(Published published, JWSObject token) {
    return new JWKSelector(JWKMatcher.forJWSHeader(token.getHeader())).select(published.keys());
  }

  private static boolean verifies(List<JWK> keys, JWSObject token) {
    return keys.stream().anyMatch(key -> verifies(key, token));
  }

  private static boolean verifies(JWK key, JWSObject token) {
    try {
      return switch (key) {
        case RSAKey rsa -> rsa.size() >= FEWEST_RSA_BITS && token.verify(new RSASSAVerifier(rsa));
        case ECKey curve -> token.verify(new ECDSAVerifier(curve));
        default -> false;
      };
    } catch (JOSEException _) {
      return false;
    }
  }
}
