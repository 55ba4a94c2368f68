package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.access.Membership;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class IssuerUsersTest extends IssuerFixture {
  private static final String ADMIN =
      "{sub: 'boss', resource_access: {'iceberg-admin': {roles: ['platform-admin']}}}";

  @Test
  void anAccountIsNobodyUntilTheOperatorLinksIt() {
    serve(Map.of());
    String _ = site.key("ana", AccessLevel.MEMBER);
    String _ = site.key("ben", AccessLevel.MEMBER);
    TokenHolder ana = holder("{sub: 'a-1', preferred_username: 'ana'}");
    assertThat(ana.refusal("list_databases", "{}")).contains("administrator", "a-1");

    assertThat(user("link", "ana", "a-1").status()).isZero();
    assertThat(user("link", "ana", "a-1").status()).isZero();
    assertThat(ana.name()).isEqualTo("ana");
    assertThat(user("link", "ben", "a-1").err()).contains("linked to the user 'ana'");
    assertThat(user("link", "ana", "a-2").err()).contains("weir user unlink");
    assertThat(WeirProcess.runHere("user", "link", "ben", "b-1", "-w", folder).err())
        .contains("oidc_issuer");

    assertThat(user("unlink", "ana").status()).isZero();
    assertThat(ana.refusal("list_databases", "{}")).contains("not linked");
    assertThat(user("unlink", "ana").err()).contains("linked to no account");
  }

  @Test
  void theSameSubjectAtAnotherIssuerIsSomeoneElse() {
    serve(Map.of());
    String _ = site.key("ana", AccessLevel.MEMBER);
    assertThat(
            WeirProcess.runHere(
                    "user",
                    "link",
                    "ana",
                    "a-1",
                    "-w",
                    folder,
                    "--oidc-issuer",
                    "https://former.example.com")
                .status())
        .isZero();
    assertThat(holder("{sub: 'a-1'}").refusal("list_databases", "{}")).contains("not linked");

    assertThat(user("link", "ana", "a-1").status()).isZero();
    assertThat(holder("{sub: 'a-1'}").name()).isEqualTo("ana");
  }

  @Test
  void theAdminRoleOpensTheAdminEndpointAndNoTables() {
    serve(Map.of());

    assertThat(holder(ADMIN).askAsAdmin("list_teams", "{}").path("teams")).hasSize(1);
    assertThat(holder(ADMIN).refusal("list_databases", "{}")).contains("not linked");
    assertThat(
            holder(
                    "{sub: 'boss', resource_access: {other: {roles: ['platform-admin']}}, roles:"
                        + " ['platform-admin']}")
                .refusalAsAdmin("list_teams", "{}"))
        .contains("platform administrator");
    assertThat(
            holder(ADMIN)
                .visitor()
                .send("POST", "/admin/mcp", "{jsonrpc: '2.0', id: 1, method: 'tools/list'}")
                .ok()
                .at("/result/tools"))
        .map(tool -> tool.path("name").asString())
        .contains("list_users")
        .doesNotContain("find_accounts", "create_user", "link_user", "retry_user_setup");
  }

  @Test
  void aFirstSignInMakesAUserButNeverTakesOneOver() {
    serve(Map.of("oidc_create_users", "true"));
    String _ = site.key("ana", AccessLevel.ADMIN);
    String claims = "{sub: %s, preferred_username: %s}";

    assertThat(holder(claims, "1", "Ben").name()).isEqualTo("ben");
    assertThat(holder(claims, "1", "renamed").name()).isEqualTo("ben");
    assertThat(holder(claims, "2", "ANA").name()).matches("ana-[0-9a-f]{8}");
    assertThat(holder(claims, "2", "ANA").roles()).isEmpty();
    assertThat(holder(claims, "3", "admin").name()).matches("admin-[0-9a-f]{8}");
    assertThat(holder(claims, "4", "Cy Young\r\nX: y").name()).matches("cy-young-x-y-[0-9a-f]{8}");
    assertThat(holder(claims, "5", "李").name()).matches("user-[0-9a-f]{8}");
    assertThat(holder("{sub: '6'}").name()).matches("user-[0-9a-f]{8}");
  }

  @Test
  void firstSignInsAtOnceMakeOneUser() {
    serve(Map.of("oidc_create_users", "true"));
    TokenHolder ana = holder("{preferred_username: 'ana'}");

    assertThat(
            Stream.generate(
                    () -> CompletableFuture.supplyAsync(ana::name, Thread::startVirtualThread))
                .limit(8)
                .toList())
        .map(CompletableFuture::join)
        .containsOnly("ana");
    assertThat(new Users(site.store()).list()).hasSize(1);
  }

  @Test
  void groupsRaiseRolesForAsLongAsTheNewestTokenHasThem() throws IOException {
    Files.writeString(
        folder.resolve("weir.yml"),
        """
        oidc_group_roles:
          /staff: sales:reader
          CN=Leads,DC=example: [sales:Writer, default:admin, absent:admin]
        """);
    serve(Map.of());
    new Teams(site.store()).create("sales", "");
    String _ = site.key("ana", AccessLevel.MEMBER);
    assertThat(user("link", "ana", "someone").status()).isZero();

    TokenHolder lead = holder("{groups: ['/staff', 'CN=Leads,DC=example']}");
    assertThat(lead.roles()).containsExactly("default:admin", "sales:writer");

    site.pass(Duration.ofSeconds(1));
    assertThat(holder("{groups: ['/staff', '/other/staff']}").roles())
        .containsExactly("default:reader", "sales:reader");
    assertThat(lead.roles()).containsExactly("default:reader", "sales:reader");

    site.pass(Duration.ofSeconds(1));
    assertThat(holder("{}").roles()).containsExactly("default:reader");
  }

  @Test
  void aGroupsRoleEndsWithItsSettingOrTheLink() {
    serve(Map.of("oidc_group_roles", "leads=default:admin"));
    TokenHolder byKey = holding(site.key("ana", AccessLevel.MEMBER));
    assertThat(user("link", "ana", "someone").status()).isZero();
    assertThat(holder("{groups: 'leads'}").roles()).containsExactly("default:admin");

    assertThat(user("unlink", "ana").status()).isZero();
    assertThat(byKey.roles()).containsExactly("default:reader");

    assertThat(user("link", "ana", "someone").status()).isZero();
    assertThat(holder("{groups: 'leads'}").roles()).containsExactly("default:admin");
    serve(Map.of());
    assertThat(holder("{groups: 'leads'}").roles()).containsExactly("default:reader");
  }

  @Test
  void whatASignInChangesIsInTheAuditTrail() {
    serve(Map.of("oidc_create_users", "true", "oidc_group_roles", "leads=default:admin"));
    for (String groups : List.of("leads", "leads", "others")) {
      assertThat(holder("{groups: %s}", groups).ping().status()).isEqualTo(200);
      site.pass(Duration.ofSeconds(1));
    }
    site.close();

    try (TestWeir reopened = new TestWeir(folder)) {
      List<JsonNode> changes =
          reopened
              .weir()
              .store()
              .read(
                  control ->
                      control.list(
                          row -> Json.MAPPER.readTree(row.getString(1)),
                          "SELECT objects FROM audit WHERE action = 'sign_in' ORDER BY id"));
      assertThat(changes)
          .containsExactly(
              Agent.json("{subject: 'someone', %s: 'admin'}", Membership.DEFAULT_TEAM),
              Agent.json("{%s: 'none'}", Membership.DEFAULT_TEAM));
    }
  }

  @Test
  void theRestApiTakesATokenButMakesNoKeyOfIt() throws IOException {
    Bakery.in(folder, "required", "");
    serve(Map.of());
    String _ = site.key("ana", AccessLevel.MEMBER);
    Site.Visitor ana = holder("{}").visitor();
    assertThat(ana.get(SignInFixture.ME).error()).isEqualTo("403 forbidden");

    assertThat(user("link", "ana", "someone").status()).isZero();
    assertThat(ana.get(SignInFixture.ME).ok().path("username").asString()).isEqualTo("ana");
    assertThat(ana.send("POST", SignInFixture.KEYS, "{title: 'for ever'}").error())
        .isEqualTo("403 forbidden");
    assertThat(holder("{aud: 'other'}").visitor().get(SignInFixture.ME).error())
        .isEqualTo("401 invalid_authorization_token");
  }

  private WeirProcess.Finished user(String... words) {
    return WeirProcess.runHere(
        Stream.of(
                List.of("user"),
                List.of(words),
                List.of("-w", folder.toString(), "--oidc-issuer", issuer.url()))
            .flatMap(List::stream)
            .toArray());
  }
}
