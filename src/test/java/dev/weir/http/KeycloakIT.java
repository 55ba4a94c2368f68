package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.AccessLevel;
import dev.weir.testing.Keycloak;
import dev.weir.testing.WeirProcess;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class KeycloakIT extends KeycloakFixture {
  @Test
  void anAccountIsLinkedByItsSubjectAndKeepsItsTablesFromTokenToToken() {
    serve(Map.of());
    String subject = keycloak.addUser("lena");
    String _ = site.key("lena", AccessLevel.MEMBER);
    assertThat(signIn("lena").refusal("list_databases", "{}")).contains("administrator", subject);

    assertThat(
            WeirProcess.runHere(
                    "user",
                    "link",
                    "lena",
                    subject,
                    "-w",
                    folder,
                    "--oidc-issuer",
                    keycloak.issuer())
                .status())
        .isZero();
    String handle =
        signIn("lena").ask("run_sql", "{sql: 'SELECT 6 AS n'}").path("table_handle").asString();

    TokenHolder later = signIn("lena");
    assertThat(
            later
                .ask("run_sql", "{sql: %s}", "SELECT n * 7 AS n FROM " + handle)
                .path("rows")
                .toString())
        .contains("42");
    assertThat(later.refusalAsAdmin("list_users", "{}")).contains("platform administrator");
    site.pass(Duration.between(site.now(), Instant.now()).plusMinutes(5));
    assertThat(later.ping().raw().body()).contains("has expired");
  }

  @Test
  void onlyAnAccessTokenForWeirFromAListedClientIsTaken() {
    serve(Map.of());
    keycloak.addUser("omar");
    keycloak.create(
        "/clients", "{clientId: 'wiki', publicClient: true, redirectUris: ['http://127.0.0.1/*']}");
    keycloak.create(
        "/clients",
        """
        {clientId: 'hosted', publicClient: true, redirectUris: ['http://127.0.0.1/*'],
         protocolMappers: [{name: 'audience', protocol: 'openid-connect', protocolMapper: 'oidc-audience-mapper',
           config: {'included.client.audience': 'weir', 'access.token.claim': 'true', 'id.token.claim': 'true'}}]}
        """);
    JsonNode wiki = keycloak.signIn("wiki", "omar", Keycloak.PASSWORD);
    JsonNode hosted = keycloak.signIn("hosted", "omar", Keycloak.PASSWORD);
    assertThat(ping(hosted, "access_token")).startsWith("401").contains("oidc_clients");

    serve(Map.of("oidc_clients", "iceberg-mcp,hosted,wiki"));
    assertThat(ping(hosted, "access_token")).startsWith("200");
    assertThat(ping(hosted, "id_token")).startsWith("401").contains("not an access token");
    assertThat(ping(hosted, "refresh_token")).startsWith("401");
    assertThat(ping(wiki, "access_token")).startsWith("401").contains("oidc_audiences");
  }

  @Test
  void theRealmsKeysRotateWithoutARestart() {
    serve(Map.of());
    keycloak.addUser("rosa");
    TokenHolder before = signIn("rosa");
    assertThat(before.ping().status()).isEqualTo(200);

    String key =
        keycloak.create(
            "/components",
            "{name: 'next', providerId: 'rsa-generated', providerType:"
                + " 'org.keycloak.keys.KeyProvider', config: {priority: ['200']}}");
    TokenHolder after;
    try {
      after = signIn("rosa");
      assertThat(after.ping().status()).isEqualTo(200);
      assertThat(before.ping().status()).isEqualTo(200);
    } finally {
      keycloak.admin("DELETE", "/components/" + key, "{}");
    }

    serve(Map.of());
    assertThat(new TokenHolder(site, after.token()).ping().raw().body())
        .contains("not signed with a key");
    assertThat(new TokenHolder(site, before.token()).ping().status()).isEqualTo(200);
  }

  @Test
  void aFirstSignInMakesAUserWhoseRolesFollowTheGroups() {
    serve(Map.of("oidc_create_users", "true", "oidc_group_roles", "/analysts=default:writer"));
    String account = "/users/" + keycloak.addUser("gus");
    String group = keycloak.create("/groups", "{name: 'analysts'}");
    String namesake =
        keycloak.create(
            "/groups/" + keycloak.create("/groups", "{name: 'visitors'}") + "/children",
            "{name: 'analysts'}");
    keycloak.admin("PUT", account + "/groups/" + namesake, "{}");
    assertThat(signIn("gus").name()).isEqualTo("gus");
    assertThat(signIn("gus").roles()).isEmpty();

    keycloak.admin("PUT", account + "/groups/" + group, "{}");
    assertThat(signIn("gus").roles()).containsExactly("default:writer");

    keycloak.admin("DELETE", account + "/groups/" + group, "{}");
    assertThat(signIn("gus").roles()).isEmpty();
  }

  @Test
  void theShippedClientTakesNoPasswordAndCallsBackNowhereButLoopback() {
    keycloak.addUser("pia");
    String authorize =
        keycloak.issuer()
            + "/protocol/openid-connect/auth?client_id=iceberg-mcp&response_type=code&redirect_uri=";

    assertThatThrownBy(
            () ->
                keycloak.post(
                    keycloak.tokenEndpoint(),
                    Map.of(
                        "grant_type",
                        "password",
                        "client_id",
                        "iceberg-mcp",
                        "username",
                        "pia",
                        "password",
                        Keycloak.PASSWORD)))
        .hasMessageContaining("unauthorized_client");
    assertThatThrownBy(
            () ->
                keycloak.browse(
                    URI.create(authorize + "http://localhost.example.com/callback"),
                    "pia",
                    Keycloak.PASSWORD))
        .hasMessageContaining("Invalid parameter: redirect_uri");
    assertThat(
            keycloak
                .admin("/clients/" + keycloak.idOfClient("iceberg-mcp"))
                .at("/attributes/pkce.code.challenge.method")
                .asString())
        .isEqualTo("S256");
  }

  private String ping(JsonNode tokens, String kind) {
    Site.Response response = new TokenHolder(site, tokens.path(kind).asString()).ping();
    return response.status() + " " + response.raw().body();
  }
}
