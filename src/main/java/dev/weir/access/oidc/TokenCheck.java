package dev.weir.access.oidc;

import com.google.common.base.Ascii;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import dev.weir.access.AccountCode;
import dev.weir.config.Settings;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.net.URI;
import java.text.ParseException;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Judges an access token: its issuer, kind, audience, client, lifetime, subject and signature.
///
/// The signature comes last, so that a token which is no good anyway costs the issuer no request.
final class TokenCheck {
  /// How far the issuer's clock may be ahead. Expiry has no such grace.
  private static final int SKEW_SECONDS = 60;

  /// OpenID Connect Core, section 2.
  static final int LONGEST_SUBJECT = 255;

  private static final Set<String> HEADER_TYPES =
      Set.of("jwt", "application/jwt", "at+jwt", "application/at+jwt");

  /// As Keycloak (`typ`) and Cognito (`token_use`) mark an access token.
  private static final Set<String> KINDS = Set.of("bearer", "access");

  private final String issuer;
  private final Set<String> audiences;
  private final List<String> clients;
  private final List<String> clientClaims;
  private final String subjectClaim;
  private final String nameClaim;
  private final String groupsClaim;
  private final String rolesClaim;
  private final String adminRole;
  private final SigningKeys keys;
  private final InstantSource clock;

  /// A token may also be meant for one of Weir's `endpoints`, as RFC 8707 has it.
  TokenCheck(Settings settings, List<URI> endpoints, InstantSource clock) {
    issuer = OidcSettings.requireIssuer(settings);
    audiences = new HashSet<>(settings.get(OidcSettings.AUDIENCES));
    endpoints.forEach(endpoint -> audiences.add(endpoint.toString()));
    clients = settings.get(OidcSettings.CLIENTS);
    clientClaims = settings.get(OidcSettings.CLIENT_CLAIMS);
    subjectClaim = settings.get(OidcSettings.SUBJECT_CLAIM);
    nameClaim = settings.get(OidcSettings.NAME_CLAIM);
    groupsClaim = settings.get(OidcSettings.GROUPS_CLAIM);
    rolesClaim = settings.get(OidcSettings.ROLES_CLAIM);
    adminRole = settings.get(OidcSettings.ADMIN_ROLE);
    keys = new SigningKeys(issuer, clock);
    this.clock = clock;
  }

  /// Empty for text that is no issuer's signed token. Refuses one that fails a check, naming it.
  Optional<Bearer> bearer(String text) {
    JWSObject token;
    Claims claims;
    try {
      token = JWSObject.parse(text);
      claims = new Claims(Json.MAPPER.readTree(token.getPayload().toBytes()));
    } catch (ParseException | RuntimeException _) {
      // Nimbus has unchecked failures too, as for a header that is JSON's null.
      return Optional.empty();
    }
    return claims
        .text("iss")
        .map(
            named -> {
              require(named.equals(issuer), "is of another issuer than oidc_issuer");
              checkKind(token.getHeader(), claims);
              checkParties(claims);
              checkLifetime(claims);
              Bearer bearer = read(claims);
              require(keys.signed(token), "was not signed with a key that the issuer publishes");
              return bearer;
            });
  }

  private static void checkKind(JWSHeader header, Claims claims) {
    require(
        JWSAlgorithm.Family.RSA.contains(header.getAlgorithm())
            || JWSAlgorithm.Family.EC.contains(header.getAlgorithm()),
        "is signed with neither RSA nor ECDSA");
    require(
        (header.getType() == null
                || HEADER_TYPES.contains(Ascii.toLowerCase(header.getType().getType())))
            && Stream.of("typ", "token_use")
                .flatMap(name -> claims.text(name).stream())
                .map(Ascii::toLowerCase)
                .allMatch(KINDS::contains),
        "is not an access token");
    require(!claims.json().has("cnf"), "is bound to its sender, which Weir cannot check");
  }

  private void checkParties(Claims claims) {
    require(
        claims.list("aud").stream().anyMatch(audiences::contains),
        "is not meant for an audience in oidc_audiences");
    require(
        clients.contains(OidcSettings.ANY_CLIENT)
            || clientClaims.stream()
                .flatMap(name -> claims.text(name).stream())
                .limit(1)
                .anyMatch(clients::contains),
        "was not issued to a client in oidc_clients");
  }

  private void checkLifetime(Claims claims) {
    double now = clock.millis() / 1000.0;
    require(claims.time("exp").isPresent(), "has no expiry");
    require(now < claims.time("exp").orElseThrow(), "has expired");
    require(
        !claims.json().hasNonNull("nbf")
            || claims.time("nbf").orElse(Double.MAX_VALUE) <= now + SKEW_SECONDS,
        "is not valid yet");
  }

  private Bearer read(Claims claims) {
    Optional<String> subject =
        claims.text(subjectClaim).filter(text -> text.length() <= LONGEST_SUBJECT);
    require(subject.isPresent(), "has no subject in oidc_subject_claim");
    return new Bearer(
        subject.orElseThrow(),
        claims.text(nameClaim).filter(name -> name.length() < LONGEST_SUBJECT),
        claims.memberships(groupsClaim),
        claims.memberships(rolesClaim).contains(adminRole),
        Math.min(
            (long) (claims.time("iat").orElse(0) * 1000), clock.millis() + SKEW_SECONDS * 1000));
  }

  private static void require(boolean holds, String fault) {
    if (!holds) {
      throw Refusal.of(AccountCode.INVALID_AUTHORIZATION_TOKEN, "This token %s.", fault)
          .next("Sign in again, and tell Weir's operator if that does not help.");
    }
  }
}
