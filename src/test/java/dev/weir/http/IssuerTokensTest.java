package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.OctetSequenceKey;
import dev.weir.access.AccessLevel;
import dev.weir.testing.Agent;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class IssuerTokensTest extends IssuerFixture {
  @Test
  void metadataNamesTheIssuerForBothEndpointsWithoutAskingIt() {
    serve(
        Map.of(
            "public_url", "https://Weir.example.com:443/", "oidc_scopes", "openid api://weir/use"));

    Map.of("", "/mcp", "/mcp", "/mcp", "/admin/mcp", "/admin/mcp")
        .forEach(
            (suffix, path) ->
                assertThat(site.guest().get(SignIn.METADATA_PATH + suffix).ok())
                    .isEqualTo(
                        Agent.json(
                            """
                            {resource: %s, resource_name: 'Weir', authorization_servers: [%s],
                             bearer_methods_supported: ['header'], scopes_supported: ['openid', 'api://weir/use']}
                            """,
                            "https://weir.example.com" + path, issuer.url())));
    assertThat(site.guest().send("POST", "/admin/mcp", "{}").header("WWW-Authenticate"))
        .isEqualTo(
            "Bearer realm=\"Weir\","
                + " resource_metadata=\"https://weir.example.com/.well-known/oauth-protected-resource/admin/mcp\","
                + " scope=\"openid api://weir/use\"");
    assertThat(site.holding(site.key("mia", AccessLevel.MEMBER)).mcp("ping", "{}").status())
        .isEqualTo(200);
    assertThat(issuer.discoveries()).isZero();
  }

  @Test
  void eachClaimIsCheckedAndTheRefusalNamesIt() {
    serve(Map.of("public_url", "https://weir.example.com"));
    long now = site.now().getEpochSecond();

    refuses(holder("{iss: 'https://other.example.com/'}"), "another issuer");
    refuses(holder("{iss: null}"), "unknown");
    refuses(holder("{aud: ['account', 'weir2']}"), "oidc_audiences");
    refuses(holder("{aud: null}"), "oidc_audiences");
    refuses(holder("{azp: 'other', client_id: 'iceberg-mcp'}"), "oidc_clients");
    refuses(holder("{azp: null}"), "oidc_clients");
    refuses(holder("{exp: %s}", now), "has expired");
    refuses(holder("{exp: null}"), "no expiry");
    refuses(holder("{exp: 'never'}"), "no expiry");
    refuses(holder("{nbf: %s}", now + 62), "not valid yet");
    refuses(holder("{sub: null}"), "no subject");
    refuses(holder("{sub: ' '}"), "no subject");
    refuses(holder("{typ: 'ID'}"), "not an access token");
    refuses(holder("{token_use: 'id'}"), "not an access token");
    refuses(holder("{cnf: {jkt: 'thumbprint'}}"), "bound to its sender");
    assertThat(issuer.discoveries()).isZero();

    for (String fine :
        List.of(
            "{}",
            "{aud: ['account', 'weir']}",
            "{aud: 'https://weir.example.com/mcp'}",
            "{azp: null, client_id: 'iceberg-mcp'}",
            "{typ: 'Bearer', iat: null}",
            "{nbf: " + (now + 59) + "}")) {
      assertThat(holder(fine).ping().status()).as(fine).isEqualTo(200);
    }
    TokenHolder aging = holder("{}");
    site.pass(Duration.ofMinutes(5));
    refuses(aging, "has expired");
    assertThat(issuer.discoveries()).isOne();
  }

  @Test
  void onlyTheIssuersOwnSignatureCounts() {
    serve(Map.of());
    JsonNode claims = issuer.claims(site.now(), "{}");
    JWK shared =
        new OctetSequenceKey.Builder(issuer.firstKey().toPublicJWK().toJSONString().getBytes(UTF_8))
            .build();
    JWK other = LocalIssuer.newKey("first");

    assertThat(
            holding(
                    LocalIssuer.sign(
                        issuer.firstKey(),
                        header().keyID(null).type(new JOSEObjectType("at+JWT")),
                        claims))
                .ping()
                .status())
        .isEqualTo(200);
    refuses(holding(LocalIssuer.sign(other, claims)), "not signed with a key");
    refuses(
        holding(LocalIssuer.sign(other, header().jwk(other.toPublicJWK()), claims)),
        "not signed with a key");
    refuses(
        holding(
            LocalIssuer.sign(
                shared, new JWSHeader.Builder(JWSAlgorithm.HS256).keyID("first"), claims)),
        "neither RSA nor ECDSA");
    refuses(
        holding(base64("{\"alg\":\"none\"}") + "." + base64(claims.toString()) + "."), "unknown");
    refuses(
        holding(
            LocalIssuer.sign(
                issuer.firstKey(), header().type(new JOSEObjectType("logout+jwt")), claims)),
        "not an access token");
    refuses(
        holding(
            LocalIssuer.sign(
                issuer.firstKey(),
                header().criticalParams(Set.of("x")).customParam("x", 1),
                claims)),
        "not signed with a key");
    for (String junk :
        List.of(
            "..",
            "a.b.c",
            base64("null") + ".e30.AA",
            base64("{\"alg\":\"ES256\"}") + "." + base64("[") + ".AA")) {
      refuses(holding(junk), "unknown");
    }
  }

  @Test
  void noDamagedTokenGetsInOrFaultsTheServer() {
    serve(Map.of());
    String good = holder("{}").token();
    assertThat(holding(good).ping().status()).isEqualTo(200);

    // The header is spared, as each unknown key's id would wait for a fetch of its own.
    Random random = new Random(6);
    for (int round = 0; round < 100; round++) {
      StringBuilder damaged = new StringBuilder(good);
      int at = random.nextInt(good.indexOf('.'), good.length() - 1);
      damaged.setCharAt(
          at, "ABCxyz019.-_".replace(good.substring(at, at + 1), "").charAt(random.nextInt(11)));
      assertThat(holding(damaged.toString()).ping().status()).as("%s", damaged).isEqualTo(401);
    }
  }

  @Test
  void claimsAndClientsOfAnotherIssuerAreSettings() {
    serve(
        Map.of(
            "oidc_audiences",
            "api://one, api://two",
            "oidc_clients",
            "hosted",
            "oidc_client_claims",
            "cid",
            "oidc_subject_claim",
            "oid",
            "oidc_name_claim",
            "upn",
            "oidc_groups_claim",
            "https://example.com/claims.teams",
            "oidc_roles_claim",
            "roles",
            "oidc_admin_role",
            "Weir.Admin",
            "oidc_create_users",
            "true",
            "oidc_group_roles",
            "staff=default:writer"));
    String token =
        "{aud: 'api://two', cid: %s, oid: 'o-1', sub: %s, upn: 'Ana@Example.com', roles:"
            + " 'Weir.Admin', 'https://example.com/claims': {teams: ['staff']}}";

    assertThat(holder(token, "hosted", "pairwise-1").roles()).containsExactly("default:writer");
    assertThat(holder(token, "hosted", "pairwise-2").name()).isEqualTo("ana@example.com");
    assertThat(holder(token, "hosted", "pairwise-2").askAsAdmin("list_users", "{}").path("users"))
        .hasSize(1);
    refuses(holder(token, "iceberg-mcp", "pairwise-1"), "oidc_clients");

    serve(Map.of("oidc_clients", "*"));
    assertThat(holder("{azp: 'registered-itself'}").ping().status()).isEqualTo(200);
    refuses(holder("{azp: 'registered-itself', aud: 'other'}"), "oidc_audiences");
  }

  @Test
  void settingsThatCannotWorkAreRefusedAtTheStart() {
    Map.of(
            Map.of("oidc_issuer", "http://id.example.com"), "an https URL",
            Map.of("oidc_issuer", "id.example.com"), "an https URL",
            Map.of("oidc_create_users", "true"), "No issuer is set",
            Map.of("oidc_clients", " , "), "at least one name",
            Map.of("oidc_group_roles", "staff=default:boss"), "analysts=sales:reader",
            Map.of("oidc_group_roles", "{\"staff\": {\"default\": \"reader\"}}"),
                "analysts=sales:reader",
            Map.of("oidc_issuer", issuer.url(), "oidc_accounts_secret", "secret"), "Keycloak realm",
            Map.of("trusted_proxies", "proxy.example.com"), "addresses or networks",
            Map.of("trusted_proxies", "10.0.0.0/33"), "addresses or networks")
        .forEach(
            (settings, message) ->
                assertThatThrownBy(() -> new Site(folder, settings))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(message));
  }

  private static void refuses(TokenHolder holder, String reason) {
    Site.Response response = holder.ping();
    assertThat(response.status()).as(reason).isEqualTo(401);
    assertThat(response.header("WWW-Authenticate"))
        .startsWith("Bearer realm=\"Weir\", error=\"invalid_token\", resource_metadata=");
    assertThat(response.raw().body()).contains(reason).doesNotContain(holder.token());
  }

  private static JWSHeader.Builder header() {
    return new JWSHeader.Builder(JWSAlgorithm.ES256).keyID("first");
  }

  private static String base64(String text) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(text.getBytes(UTF_8));
  }
}
