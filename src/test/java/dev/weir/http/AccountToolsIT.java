package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Membership;
import dev.weir.access.Users;
import dev.weir.testing.Agent;
import dev.weir.testing.Keycloak;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AccountToolsIT extends KeycloakFixture {
  private static final String CREATE =
      "{name: %s, memberships: %s, email: %s, first_name: 'Zoë', last_name: 'van Dijk'}";
  private static final String LINK = "{username: %s, name: %s, memberships: %s}";
  private static final JsonNode WRITER =
      Agent.json("[{team: %s, role: 'writer'}]", Membership.DEFAULT_TEAM);

  private TokenHolder admin;

  @BeforeAll
  static void addAdministrator() {
    Keycloak.shared().makePlatformAdmin(Keycloak.shared().addUser("chief"));
  }

  @BeforeEach
  void open() {
    serve(Map.of("oidc_accounts_secret", keycloak.secret("weir-accounts")));
    admin = signIn("chief");
  }

  @Test
  void aCreatedUserSignsInWithAPasswordThatIsShownOnce() {
    JsonNode created = admin.askAsAdmin("create_user", CREATE, "zoe", WRITER, "zoe@example.com");

    String subject = created.at("/user/identity/subject").asString();
    String password = created.at("/identity/temporaryPassword").asString();
    JsonNode account = keycloak.admin("/users/" + subject);
    assertThat(account.path("firstName").asString()).isEqualTo("Zoë");
    assertThat(account.path("requiredActions"))
        .map(JsonNode::asString)
        .containsExactly("UPDATE_PASSWORD");
    assertThat(created.at("/user/identity"))
        .isEqualTo(Agent.json("{status: 'linked', subject: %s, managed: true}", subject));
    assertThat(
            admin
                .askAsAdmin("retry_user_setup", "{user: %s}", created.at("/user/id"))
                .path("identity"))
        .isEqualTo(Agent.json("{status: 'linked', username: 'zoe'}"));

    TokenHolder zoe = signIn("zoe", password);
    assertThat(zoe.roles()).containsExactly("default:writer");
    assertThat(zoe.refusalAsAdmin("find_accounts", "{username: 'zoe'}"))
        .contains("platform administrator");

    admin.askAsAdmin("delete_user", "{user: %s}", created.at("/user/id"));
    assertThat(zoe.refusal("list_databases", "{}")).contains("not linked");
    assertThat(
            admin
                .askAsAdmin("find_accounts", "{username: 'zoe'}")
                .at("/accounts/0/linked")
                .asBoolean())
        .isFalse();
  }

  @Test
  void anAccountThatExistsIsFoundAndLinkedButNeverTakenOver() {
    String subject = keycloak.addUser("ivo");
    keycloak.addUser("ivo.b+x");
    assertThat(admin.refusalAsAdmin("create_user", CREATE, "ivo", WRITER, "new@example.com"))
        .contains("link_user");
    assertThat(admin.refusalAsAdmin("link_user", LINK, "iv", "ivo", WRITER))
        .contains("find_accounts");

    JsonNode linked = admin.askAsAdmin("link_user", LINK, " IVO ", "ivo-k", WRITER);

    assertThat(linked.path("identity"))
        .isEqualTo(Agent.json("{status: 'linked', username: 'ivo'}"));
    assertThat(linked.at("/user/identity/managed").asBoolean()).isFalse();
    assertThat(signIn("ivo").name()).isEqualTo("ivo-k");
    JsonNode found = admin.askAsAdmin("find_accounts", "{username: 'iv'}").path("accounts");
    assertThat(found)
        .hasSize(2)
        .contains(
            Agent.json(
                "{id: %s, username: 'ivo', email: 'ivo@example.com', enabled: true, linked: true}",
                subject));
    assertThat(admin.askAsAdmin("find_accounts", "{username: 'b+x'}").path("accounts")).hasSize(1);
    assertThat(
            admin.askAsAdmin("find_accounts", "{username: 'nobody&username=ivo'}").path("accounts"))
        .isEmpty();
    assertThat(admin.refusalAsAdmin("link_user", LINK, "ivo", "ivo-two", WRITER))
        .contains("linked to the user 'ivo-k'");
    assertThat(admin.refusalAsAdmin("link_user", LINK, "ivo.b+x", "ivo-k", WRITER))
        .contains("user 'ivo-k' already");
  }

  @Test
  void aRefusedRequestLeavesNeitherUserNorAccount() {
    keycloak.addUser("taken");

    assertThat(admin.refusalAsAdmin("create_user", CREATE, "noor", WRITER, "taken@example.com"))
        .contains("email already");
    assertThat(admin.refusalAsAdmin("create_user", CREATE, "noor", WRITER, "no address"))
        .contains("email");
    assertThat(admin.refusalAsAdmin("create_user", CREATE, "noor", WRITER, " "))
        .contains("'email'");
    assertThat(admin.refusalAsAdmin("create_user", CREATE, "Noor!", WRITER, "noor@example.com"))
        .contains("3 to 48");
    assertThat(
            admin.refusalAsAdmin(
                "create_user",
                CREATE,
                "noor",
                Agent.json("[{team: 'sales', role: 'reader'}]"),
                "noor@example.com"))
        .contains("list_teams");
    assertThat(admin.refusalAsAdmin("retry_user_setup", "{user: 'noor'}")).contains("list_users");

    assertThat(admin.askAsAdmin("list_users", "{}").path("users")).isEmpty();
    assertThat(keycloak.admin("/users?username=noor")).isEmpty();
  }

  @Test
  void aSetUpThatWasCutShortIsFinishedByARetry() {
    JsonNode user = leavePending("remy");
    String subject = keycloak.admin("/users?username=remy").at("/0/id").asString();

    JsonNode retried = admin.askAsAdmin("retry_user_setup", "{user: %s}", user);

    assertThat(retried.at("/user/identity/subject").asString()).isEqualTo(subject);
    assertThat(signIn("remy", retried.at("/identity/temporaryPassword").asString()).name())
        .isEqualTo("remy");
  }

  @Test
  void aRetryLeavesAStrangersAccountAloneAndMakesOneThatIsMissing() {
    JsonNode user = leavePending("sam");
    keycloak.admin(
        "DELETE", "/users/" + keycloak.admin("/users?username=sam").at("/0/id").asString(), "{}");
    String stranger = keycloak.addUser("sam");

    assertThat(admin.refusalAsAdmin("retry_user_setup", "{user: %s}", user))
        .contains("did not make");
    assertThat(signIn("sam").refusal("list_databases", "{}")).contains("not linked");

    keycloak.admin("DELETE", "/users/" + stranger, "{}");
    String subject =
        admin
            .askAsAdmin("retry_user_setup", "{user: %s}", user)
            .at("/user/identity/subject")
            .asString();
    assertThat(keycloak.admin("/users/" + subject).path("lastName").asString())
        .isEqualTo("van Dijk");
  }

  @Test
  void aWrongCredentialOfWeirsOwnIsNamedButNotQuoted() {
    serve(Map.of("oidc_accounts_secret", "not-the-secret"));
    assertThat(
            signIn("chief").refusalAsAdmin("create_user", CREATE, "uma", WRITER, "uma@example.com"))
        .contains("oidc_accounts_secret")
        .doesNotContain("not-the-secret");
    assertThat(new Users(site.store()).list()).isEmpty();

    keycloak.create(
        "/clients", "{clientId: 'powerless', secret: 'known', serviceAccountsEnabled: true}");
    serve(Map.of("oidc_accounts_client", "powerless", "oidc_accounts_secret", "known"));
    assertThat(signIn("chief").refusalAsAdmin("find_accounts", "{username: 'chief'}"))
        .contains("manage-users");
  }

  /// Keycloak makes the account, and then refuses its password. Returns the user's id.
  private JsonNode leavePending(String name) {
    JsonNode policy = keycloak.admin("").path("passwordPolicy");
    keycloak.admin("PUT", "", "{passwordPolicy: 'length(60)'}");
    try {
      assertThat(admin.refusalAsAdmin("create_user", CREATE, name, WRITER, name + "@example.com"))
          .contains("password policy", "retry_user_setup");
    } finally {
      keycloak.admin("PUT", "", "{passwordPolicy: %s}", policy);
    }
    JsonNode user = admin.askAsAdmin("list_users", "{}").at("/users/0");
    assertThat(user.at("/identity/status").asString()).isEqualTo("pending");
    return user.path("id");
  }

  private TokenHolder signIn(String name, String password) {
    return new TokenHolder(
        site, keycloak.signIn("iceberg-mcp", name, password).path("access_token").asString());
  }
}
