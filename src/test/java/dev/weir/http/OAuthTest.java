package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import dev.weir.access.AccessLevel;
import dev.weir.catalog.IcebergApi;
import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/// What OAuth's RFCs ask of a resource server and of a token endpoint.
class OAuthTest extends IssuerFixture {
  private static final String BASE = "https://weir.example.com";
  private static final String CREDENTIALS = "grant_type=client_credentials";
  private static final String EXCHANGE =
      "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token=";

  /// RFC 6750, sections 3 and 3.1.
  @Test
  void everyDoorsChallengeNamesAnErrorOnlyWhereATokenWasSent() throws IOException {
    Bakery.in(folder, "required", "");
    serve(Map.of());
    Site.Visitor basic = site.guest().with("Authorization", "Basic YTpi");
    String datasets = ServedProject.API + Bakery.PROJECT + "/data-catalog";

    for (String path : List.of("/mcp", "/metrics", "/iceberg/v1/config", datasets)) {
      assertThat(List.of(site.guest(), basic))
          .map(visitor -> visitor.get(path).header("WWW-Authenticate"))
          .as(path)
          .allMatch(challenge -> challenge.startsWith("Bearer realm=\"Weir\""))
          .noneMatch(challenge -> challenge.contains("error="));
      assertThat(holder("{exp: 1}").visitor().get(path).header("WWW-Authenticate"))
          .as(path)
          .startsWith("Bearer realm=\"Weir\", error=\"invalid_token\"");
    }
  }

  /// RFC 8707, section 2: a client asks for the `resource` that the metadata gave it.
  @Test
  void eachEndpointTakesATokenForTheResourceThatItAdvertises() throws IOException {
    Bakery.in(folder, "required", "");
    serve(Map.of("public_url", BASE));

    for (String path : List.of("/mcp", "/admin/mcp", Bakery.PROJECT + "/mcp")) {
      String resource =
          site.guest().get(SignIn.METADATA_PATH + path).ok().path("resource").asString();
      holder("{aud: %s}", resource)
          .visitor()
          .send("POST", path, "{jsonrpc: '2.0', id: 1, method: 'ping'}")
          .ok();
    }
    assertThat(holder("{aud: %s}", BASE + "/project/other/v1/mcp").ping().status()).isEqualTo(401);
  }

  /// RFC 7515, section 4.1.9, and RFC 7519, section 4.1.5.
  @Test
  void aTypeMayBeSpelledOutAndAStartMustBeANumber() {
    serve(Map.of());
    JWSHeader.Builder header =
        new JWSHeader.Builder(JWSAlgorithm.ES256).type(new JOSEObjectType("application/JWT"));

    holding(LocalIssuer.sign(issuer.firstKey(), header, issuer.claims(site.now(), "{}")))
        .ping()
        .ok();
    assertThat(holder("{nbf: '9999999999'}").ping().status()).isEqualTo(401);
  }

  /// RFC 9068, section 2.2.3.1, which refers to SCIM.
  @Test
  void groupsMayBeObjects() {
    serve(Map.of("oidc_create_users", "true", "oidc_group_roles", "staff=default:reader"));

    assertThat(holder("{groups: [{value: 'staff', display: 'All staff'}]}").roles())
        .containsExactly("default:reader");
    assertThat(holder("{sub: 'other', groups: [{value: 'x', display: 'staff'}]}").roles())
        .isEmpty();
    assertThat(holder("{aud: [{value: 'weir'}]}").ping().status()).isEqualTo(401);
  }

  /// RFC 7517, section 5.
  @Test
  void aPublishedKeyThatCannotBeUsedIsPassedOver() {
    serve(Map.of());
    issuer.answer(
        "/mixed",
        Agent.json(
            "{keys: [{kty: 'EC', crv: 'BP-256', x: 'AA', y: 'AA'}, {kty: 'RSA'}, 7, %s]}",
            Json.MAPPER.readTree(issuer.firstKey().toPublicJWK().toJSONString())));
    issuer.answerDiscoveryWith(
        Optional.of(
            Agent.json("{issuer: %s, jwks_uri: %s}", issuer.url(), issuer.url() + "mixed")
                .toString()));

    holder("{}").ping().ok();
  }

  /// RFC 8414, section 3.1. MCP lets an authorization server do without OpenID Connect.
  @Test
  void anIssuerMayPublishOAuthMetadataAlone() {
    String tenant = issuer.url() + "tenant/";
    issuer.answer(
        "/.well-known/oauth-authorization-server/tenant",
        Agent.json("{issuer: %s, jwks_uri: %s}", tenant, issuer.url() + "keys"));
    site = new Site(folder, Map.of("oidc_issuer", tenant));

    holder("{iss: %s}", tenant).ping().ok();
  }

  /// RFC 6749, sections 3.2, 5.1 and 5.2, and RFC 8693, section 2.2.2.
  @Test
  void theCatalogGivesNoTokenForARequestThatCanBeReadInTwoWays() {
    serve(Map.of());
    String key = site.key("mia", AccessLevel.MEMBER);
    String other = site.key("ben", AccessLevel.MEMBER);
    Site.Visitor basic =
        site.guest()
            .with(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(("mia:" + key).getBytes(UTF_8)));

    assertThat(
            List.of(
                token(basic, CREDENTIALS + "&client_id=mia&client_secret=&resource=a&resource=b"),
                token(basic, EXCHANGE + "ended"),
                token(basic, CREDENTIALS + "&client_id=mia&client_secret=" + key),
                token(basic, EXCHANGE + key),
                token(site.guest(), EXCHANGE + key + "&actor_token=")))
        .allSatisfy(
            granted -> {
              assertThat(granted.ok().path("access_token").asString()).isEqualTo(key);
              assertThat(granted.header("Cache-Control")).isEqualTo("no-store");
              assertThat(granted.header("Pragma")).isEqualTo("no-cache");
            });
    assertThat(
            List.of(
                token(site.guest(), CREDENTIALS + "&client_secret=wrong&client_secret=" + key),
                token(basic, CREDENTIALS + "&client_secret=" + other),
                token(basic, EXCHANGE + other),
                token(basic, EXCHANGE),
                token(site.guest(), EXCHANGE + "unknown"),
                token(
                    site.guest(),
                    EXCHANGE
                        + key
                        + "&requested_token_type=urn:ietf:params:oauth:token-type:id_token")))
        .map(Site.Response::error)
        .containsOnly("400 invalid_request");
  }

  private static Site.Response token(Site.Visitor client, String form) {
    return client
        .with("Content-Type", "application/x-www-form-urlencoded")
        .sendRaw("POST", IcebergApi.PATH + IcebergApi.TOKENS, form);
  }
}
