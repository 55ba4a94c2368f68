package dev.weir.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.BrowserSessions;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.engine.Slots;
import dev.weir.engine.Workload;
import dev.weir.testing.Company;
import dev.weir.testing.Company.Person;
import dev.weir.tool.Caller;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// The console's door, without a browser.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ConsoleTest {
  @AutoClose private Company company;

  @BeforeAll
  void start(@TempDir Path folder) {
    // An agent would wait for longer than any test may take.
    company =
        new Company(
            folder,
            Map.of("query_wait_seconds", "100", "allowed_origins", "https://app.example.com"));
  }

  @Test
  void pagesComeUnderAStrictPolicyAndNothingElseIsServed() {
    HttpResponse<String> page = tab().send("GET", "/", "");

    assertThat(page.body()).contains("/console/main.js");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    assertThat(
            tab()
                .with("If-None-Match", page.headers().firstValue("ETag").orElseThrow())
                .send("GET", "/", "")
                .statusCode())
        .isEqualTo(304);
    assertThat(
            List.of(
                "/console/../Console.class",
                "/console/core/../main.js",
                "/console/absent.js",
                "/console/core/"))
        .allSatisfy(
            path -> assertThat(tab().send("GET", path, "").statusCode()).as(path).isEqualTo(404));
  }

  @Test
  void theCookieIsHiddenFromScriptsAndCountsNowhereElse() {
    Person reader = reader();
    Tab tab = tab();

    String cookie =
        tab.post("session/key", "{key: %s}", " " + reader.credential() + "\n")
            .headers()
            .firstValue("Set-Cookie")
            .orElseThrow();

    assertThat(cookie).contains("HttpOnly", "SameSite=Strict").doesNotContain(reader.credential());
    assertThat(tab.isSignedIn()).isTrue();
    assertThat(tab.send("POST", "/mcp", "{}").statusCode()).isEqualTo(401);
  }

  @Test
  void nobodyCallsAToolWithoutASession() {
    assertThat(tab().status("session/key", "{key: 'weir_guess'}")).isEqualTo(401);
    assertThat(tab().status("session/key", "{key: ['no', 'text']}")).isEqualTo(401);
    assertThat(List.of("user/list_databases", "admin/list_users", "account/list_calls"))
        .allSatisfy(
            route ->
                assertThat(tab().with("Cookie", "weir_console=guess").status(route, "{}"))
                    .isEqualTo(401));
  }

  @Test
  void aSessionEndsWithItsKeyItsUserOrASignOut() {
    List<Person> people = List.of(reader(), reader(), reader());
    List<Tab> tabs = people.stream().map(this::signedIn).toList();
    Tab copy = tabs.get(2).at(company.weir().address());

    new Keys(company.weir().store()).remove(people.get(0).credential());
    new Users(company.weir().store()).remove(user(people.get(1)));
    assertThat(copy.isSignedIn()).isTrue();
    tabs.get(2).ask("session/end", "{}");

    assertThat(List.of(tabs.get(0), tabs.get(1), copy))
        .allSatisfy(tab -> assertThat(tab.status("user/list_databases", "{}")).isEqualTo(401));
  }

  @Test
  void aSessionEndsWhenItOrItsKeyExpires() {
    Person reader = reader();
    Tab lasting = signedIn(reader);
    Tab brief = tab();
    brief.ask(
        "session/key",
        "{key: %s}",
        new Keys(company.weir().store(), company::now)
            .create(user(reader), Keys.Style.WEIR, "", Optional.of(5L)));

    company.pass(Duration.ofMinutes(5));
    assertThat(brief.isSignedIn()).isFalse();
    assertThat(lasting.isSignedIn()).isTrue();
    company.pass(BrowserSessions.LIFETIME);
    assertThat(lasting.isSignedIn()).isFalse();
  }

  @Test
  void aKeyThatExpiresMakesNoneThatOutlastsIt() {
    Tab tab = tab();
    tab.ask(
        "session/key",
        "{key: %s}",
        new Keys(company.weir().store(), company::now)
            .create(
                user(administrator()),
                Keys.Style.WEIR,
                "",
                Optional.of(Duration.ofDays(2).toMinutes())));

    assertThat(tab.status("account/create_key", "{title: 'lasting'}")).isEqualTo(403);
    assertThat(tab.status("account/create_key", "{title: 'longer', days: 3}")).isEqualTo(403);
    assertThat(
            tab.status(
                "account/add_user", "{name: 'heir', team: %s, role: 'admin'}", Company.OWNERS))
        .isEqualTo(403);
    String shorter =
        tab.ask("account/create_key", "{title: 'shorter', days: 1}").path("key").asString();

    Keys keys = new Keys(company.weir().store(), company::now);
    Caller.User holder = (Caller.User) keys.holder(shorter).orElseThrow();
    assertThatThrownBy(() -> keys.create(holder)).hasMessageContaining("outlast");
  }

  @Test
  void otherSitesCannotUseASession() {
    Tab tab = signedIn(reader());

    assertThat(
            List.of(
                tab.with("Origin", "https://elsewhere.example.com"),
                tab.with("Origin", "http://127.0.0.1:1"),
                tab.with("Origin", "https://app.example.com").with("Sec-Fetch-Site", "cross-site"),
                tab.with("Sec-Fetch-Site", "same-site"),
                tab.with("Content-Type", "text/plain")))
        .allSatisfy(
            forged ->
                assertThat(forged.status("account/create_key", "{title: 'forged'}"))
                    .isEqualTo(403));
    assertThat(tab.send("GET", "/console/api/session/end", "").statusCode()).isEqualTo(403);
    assertThat(
            tab.with("Origin", company.weir().address().toString())
                .ask("account/list_keys", "{}")
                .path("keys"))
        .hasSize(1);
  }

  @Test
  void aPersonHasJustTheToolsAndAnswersOfTheirAgent() {
    for (Person person :
        List.of(
            reader(),
            company.member(Company.OWNERS, Role.ADMIN),
            company.member(company.team(), Role.ADMIN),
            administrator())) {
      Tab tab = signedIn(person);
      JsonNode tools = tab.ask("session/state", "{}").path("tools");

      assertThat(tools.path("user").propertyNames())
          .containsExactlyInAnyOrderElementsOf(person.tools());
      assertThat(tools.path("admin").propertyNames())
          .containsExactlyInAnyOrderElementsOf(person.administering().tools());
      assertThat(tab.ask("user/list_databases", "{}"))
          .isEqualTo(person.ask("list_databases", "{}"));
    }
    assertThat(signedIn(administrator()).status("user/preview_rows", company.in("table: 'sales'")))
        .isEqualTo(404);
    assertThat(signedIn(reader()).status("admin/create_team", "{name: 'mine'}")).isEqualTo(403);
  }

  @Test
  void aPreviewDoesNotWaitForASlotAsAnAgentsDoes() throws InterruptedException {
    Person reader = reader();
    Tab tab = signedIn(reader);
    String sales = company.in("table: 'sales'");
    Slots slots = company.weir().engine().slots();
    List<Slots.Slot> held = List.of(slots.take(Workload.QUERY), slots.take(Workload.QUERY));
    CompletableFuture<JsonNode> agents =
        CompletableFuture.supplyAsync(
            () -> reader.ask("preview_rows", sales), Thread::startVirtualThread);
    org.awaitility.Awaitility.await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> slots.waiting() == 1);

    HttpResponse<String> refused = tab.post("user/preview_rows", sales);
    held.forEach(Slots.Slot::close);

    assertThat(refused.statusCode()).isEqualTo(429);
    assertThat(refused.body()).contains("Preview slots are busy: all 2 are taken.");
    assertThat(agents.join().path("rows"))
        .hasSize(5)
        .isEqualTo(tab.ask("user/preview_rows", sales).path("rows"));
  }

  @Test
  void usersSeeTheirOwnCallsAndAnAdministratorEverybodys() {
    Person ana = reader();
    Person bo = reader();
    ana.ask("list_databases", "{}");
    assertThat(bo.refusal("list_tables", company.at("namespace: ['absent']")))
        .startsWith("not_found");
    Tab anas = signedIn(ana);
    Tab administrators = signedIn(administrator());
    anas.ask("user/list_namespaces", company.at(""));

    assertThat(actions(anas, "{}")).containsExactly("list_databases");
    assertThat(actions(anas, "{with_console: true}"))
        .containsExactly("list_namespaces", "sign_in", "list_databases");
    assertThat(actions(anas, "{user: %s}", user(bo).name())).isEmpty();
    assertThat(actions(anas, "{user: %s}", bo.id())).isEmpty();
    assertThat(actions(administrators, "{user: %s}", user(ana).name()))
        .containsExactly("list_databases");
    assertThat(actions(administrators, "{refused_only: true, limit: 1}"))
        .containsExactly("list_tables");
  }

  @Test
  void usersManageTheirOwnKeysAndAnAdministratorEverybodys() {
    Person bo = reader();
    Tab anas = signedIn(company.member(Company.OWNERS, Role.ADMIN));
    Tab administrators = signedIn(administrator());
    String bosKey = signedIn(bo).ask("account/list_keys", "{}").at("/keys/0/id").asString();
    String newcomer = "{name: 'newcomer', team: '" + Company.OWNERS + "', role: 'reader'}";

    assertThat(anas.ask("account/list_keys", "{}").toString()).doesNotContain(bosKey);
    assertThat(anas.status("account/remove_key", "{key: %s}", bosKey)).isEqualTo(404);
    assertThat(anas.status("account/add_user", newcomer)).isEqualTo(403);
    assertThat(bo.isSignedIn()).isTrue();

    assertThat(administrators.ask("account/list_keys", "{}").toString()).contains(bosKey);
    administrators.ask("account/remove_key", "{key: %s}", bosKey);
    assertThat(bo.isSignedIn()).isFalse();
    String key = administrators.ask("account/add_user", newcomer).path("key").asString();
    assertThat(
            new Person(company, "", key, "/mcp")
                .ask("list_databases", "{}")
                .at("/teams/0/role")
                .asString())
        .isEqualTo("reader");
  }

  private static List<String> actions(Tab tab, String search, Object... values) {
    return tab.ask("account/list_calls", search, values)
        .path("calls")
        .valueStream()
        .map(call -> call.path("action").asString())
        .toList();
  }

  private Person reader() {
    return company.member(Company.OWNERS, Role.READER);
  }

  private Person administrator() {
    return company.user(List.of(), true);
  }

  private Caller.User user(Person person) {
    return new Users(company.weir().store()).withId(person.id()).orElseThrow().user();
  }

  private Tab tab() {
    return new Tab(company.weir().address());
  }

  private Tab signedIn(Person person) {
    Tab tab = tab();
    tab.ask("session/key", "{key: %s}", person.credential());
    return tab;
  }
}
