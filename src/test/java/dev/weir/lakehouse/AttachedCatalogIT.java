package dev.weir.lakehouse;

import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static dev.weir.lakehouse.Loader.Mode.CREATE;
import static dev.weir.lakehouse.Loader.Mode.REPLACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.Role;
import dev.weir.http.HttpDoor;
import dev.weir.lakehouse.storage.Transfers;
import dev.weir.store.Ids;
import dev.weir.testing.Agent;
import dev.weir.testing.Keycloak;
import dev.weir.testing.Nessie;
import dev.weir.testing.Relay;
import dev.weir.testing.SeaweedFs;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Outcome;
import dev.weir.wiring.Door;
import dev.weir.wiring.DoorWiring;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// A real Nessie, behind a real Keycloak, as a database. Its rule keeps `shop.salaries` from Bob.
/// He may write the rest, as this Nessie's keys for a mere reader name a malformed resource.
class AttachedCatalogIT {
  private static final String SECRET = "the-service-secret";
  private static final String AUDIENCE =
      "[{name: 'nessie', protocol: 'openid-connect', protocolMapper: 'oidc-audience-mapper',"
          + " config: {'included.custom.audience': 'nessie', 'access.token.claim': 'true'}}]";

  @TempDir static Path folder;
  @AutoClose private static TestWeir weir;
  @AutoClose private static Relay relay;
  private static SeaweedFs s3;
  private static Keycloak keycloak;
  private static Sales writable;

  @BeforeAll
  static void attachAndLoad() throws Exception {
    CompletableFuture<Keycloak> starting =
        CompletableFuture.supplyAsync(Keycloak::shared, Thread::startVirtualThread);
    s3 = SeaweedFs.shared();
    keycloak = starting.join();
    keycloak.create(
        "/clients",
        "{clientId: 'lake-service', secret: %s, serviceAccountsEnabled: true, protocolMappers: "
            + AUDIENCE
            + "}",
        SECRET);
    keycloak.create(
        "/clients/" + keycloak.idOfClient("weir") + "/protocol-mappers/models",
        "%s",
        Agent.json(AUDIENCE).get(0));
    relay = new Relay(Nessie.start(s3, keycloak, "role != 'lake-bob' || path != 'shop.salaries'"));
    weir = new TestWeir(folder, Map.of("s3_endpoint", s3.endpoint().toString()));
    writable = attach("writable", "lake-service", SECRET, "--writable");
    writable.load("orders", CREATE, 1, 4);
    writable.load("salaries", CREATE, 50, 51);
  }

  private static WeirProcess.Finished run(String name, String client, String secret, String... more)
      throws IOException {
    List<Object> words =
        new ArrayList<>(
            List.of(
                "attach",
                relay.address() + "/iceberg",
                "-w",
                folder,
                "--database",
                name,
                "--token-url",
                keycloak.tokenEndpoint(),
                "--client-id",
                client,
                "--secret-file",
                Files.writeString(folder.resolve(name + ".secret"), secret + "\n")));
    words.addAll(List.of(more));
    return WeirProcess.runHere(words.toArray());
  }

  private static Sales attach(String name, String client, String secret, String... more)
      throws IOException {
    WeirProcess.Finished attached = run(name, client, secret, more);
    assertThat(attached.status()).as(attached.err()).isZero();
    return new Sales(weir, folder, name);
  }

  private static Agent signedIn(String name) {
    keycloak.addUser(name);
    String id = weir.user(name, Role.WRITER).call().caller().id();
    return weir.agent(
        new Caller.User(id, name, Optional.of(new Caller.Token(keycloak.token(name), false))),
        Door.HTTP);
  }

  @Test
  void aServiceCredentialServesTheCatalogUnderWeirsRoles() throws Exception {
    Sales lake = attach("service", "lake-service", SECRET);
    Agent reader = weir.user("rita", Role.READER);
    lake.publish(Caller.OWNER, "orders");

    assertThat(reader.ask("list_namespaces", "{database: %s}", lake.open().id()).path("namespaces"))
        .hasToString("[[\"shop\"]]");
    assertThat(reader.ask("list_tables", lake.in("")).path("tables").findValuesAsString("name"))
        .contains("orders", "salaries");
    assertThat(reader.ask("describe_table", lake.in("table: 'orders'")).toString())
        .contains("amount")
        .doesNotContain(SECRET, "session-token");
    assertThat(lake.preview(reader, "orders")).containsExactly("1|2", "2|4", "3|6");
    assertThat(lake.total(reader, "orders")).isEqualTo(12);
    assertThat(reader.refusal("preview_rows", lake.in("table: 'order'")))
        .contains("Did you mean 'orders'");
    assertThat(
            weir.agent(new Caller.User(Ids.next("portal"), "stranger"), Door.HTTP)
                .attempt("preview_rows", lake.in("table: 'orders'")))
        .isInstanceOf(Outcome.Refused.class);
    assertThatThrownBy(() -> lake.load("orders", APPEND, 4, 5)).hasMessageContaining("read-only");
  }

  @Test
  void aWritableCatalogTakesLoadsOfEveryMode() throws Exception {
    writable.load("with space & more", CREATE, 1, 2);
    Transfers.each(
        List.of(2, 3, 4), 3, id -> writable.load("with space & more", APPEND, id, id + 1));
    assertThat(writable.preview(weir.owner(), "with space & more"))
        .containsExactlyInAnyOrder("1|2", "2|4", "3|6", "4|8");

    writable.load("with space & more", REPLACE, 9, 10);
    assertThat(writable.preview(weir.owner(), "with space & more")).containsExactly("9|18");
    assertThatThrownBy(() -> writable.load("orders", CREATE, 1, 2))
        .hasMessageContaining("already exists");
  }

  @Test
  void deletingOnlyDetaches() throws Exception {
    Sales lake = attach("passing", "lake-service", SECRET, "--writable");
    assertThat(lake.preview(weir.owner(), "orders")).hasSize(3);
    String id = lake.open().id();
    List<String> files = s3.keys("nessie/");

    weir.owner().ask("delete_database", "{database: %s, confirm_name: 'passing'}", id);

    assertThat(s3.keys("nessie/")).isNotEmpty().isEqualTo(files);
    assertThat(weir.weir().workspace().cache().resolve(id)).doesNotExist();
    assertThat(writable.preview(weir.owner(), "orders")).hasSize(3);
  }

  @Test
  void underTokenExchangeTheCatalogAppliesEachUsersGrants() throws Exception {
    Sales lake = attach("exchanged", "weir", keycloak.secret("weir"), "--exchange");
    Agent ana = signedIn("lake-ana");
    Agent bob = signedIn("lake-bob");
    relay.set(Relay.Line.OPEN);
    lake.publish(ana.call().caller(), "salaries");

    assertThat(lake.preview(ana, "salaries")).containsExactly("50|100");
    assertThat(lake.total(ana, "salaries")).isEqualTo(100);

    assertThat(lake.preview(bob, "orders")).hasSize(3);
    assertThat(bob.ask("list_tables", lake.in("")).path("tables").findValuesAsString("name"))
        .contains("orders")
        .doesNotContain("salaries");
    assertThat(bob.refusal("preview_rows", lake.in("table: 'salaries'")))
        .isEqualTo(
            bob.refusal("preview_rows", lake.in("table: 'salariez'"))
                .replace("salariez", "salaries"));
    assertThat(
            bob.attempt("query_semantic_model", lake.in("model: 'salaries', metrics: ['total']")))
        .isInstanceOf(Outcome.Refused.class);
    assertThat(
            weir.user("keyholder", Role.ADMIN).refusal("preview_rows", lake.in("table: 'orders'")))
        .contains("needs a sign-in");

    assertThat(relay.sent()).contains("Bearer ");
    for (Agent agent : List.of(ana, bob)) {
      assertThat(relay.sent())
          .doesNotContain(Caller.Token.of(agent.call().caller()).orElseThrow().text());
    }
  }

  @Test
  void aSignInOverHttpIsWhatGetsExchanged() throws Exception {
    Sales lake = attach("signed", "weir", keycloak.secret("weir"), "--exchange");
    keycloak.admin(
        "PUT",
        "/users/"
            + keycloak.addUser("lake-cy")
            + "/groups/"
            + keycloak.create("/groups", "{name: 'lake-readers'}"),
        "{}");
    Map<String, String> settings =
        Map.of(
            "port",
            "0",
            "oidc_issuer",
            keycloak.issuer(),
            "oidc_create_users",
            "true",
            "oidc_group_roles",
            "/lake-readers=default:reader");
    try (TestWeir server = new TestWeir(folder, settings);
        HttpDoor door = DoorWiring.serveHttp(server.weir(), Instant::now);
        HttpClient client = HttpClient.newHttpClient()) {
      JsonNode call =
          Agent.json(
              "{jsonrpc: '2.0', id: 1, method: 'tools/call', params: {name: 'preview_rows',"
                  + " arguments: "
                  + lake.in("table: 'salaries'")
                  + "}}");
      HttpRequest request =
          HttpRequest.newBuilder(door.endpoint())
              .header("Content-Type", "application/json")
              .header("Authorization", "Bearer " + keycloak.token("lake-cy"))
              .POST(HttpRequest.BodyPublishers.ofString(call.toString()))
              .build();

      assertThat(client.send(request, HttpResponse.BodyHandlers.ofString()).body())
          .contains("[[\"50\",\"100\"]]");
    }
  }

  @Test
  void theServersKeysAreUsedOnlyUnderTheOperatorsPrefix() throws Exception {
    Sales lake =
        attach("unvended", "lake-service", SECRET, "--server-keys-for", "s3://lake/nessie");
    assertThat(lake.preview(weir.owner(), "orders")).hasSize(3);

    attach("unvended", "lake-service", SECRET, "--update", "--server-keys-for", "s3://lake/ness");

    assertThat(weir.owner().refusal("preview_rows", lake.in("table: 'orders'")))
        .contains("outside the prefix");
  }

  @Test
  void aWrongSecretAttachesNothing() throws Exception {
    WeirProcess.Finished attached = run("wrong", "lake-service", "not-the-secret");

    assertThat(attached.err())
        .contains("could not get a token")
        .doesNotContain("not-the-secret", "unauthorized_client");
    assertThat(weir.owner().ask("list_databases", "{}").toString()).doesNotContain("wrong");
  }

  @Test
  void aCatalogThatIsDownServesNothingFromTheCache() {
    assertThat(writable.preview(weir.owner(), "orders")).hasSize(3);
    relay.set(Relay.Line.CUT);
    try {
      assertThat(weir.owner().refusal("preview_rows", writable.in("table: 'orders'")))
          .startsWith("catalog_unavailable")
          .doesNotContain("127.0.0.1");
    } finally {
      relay.set(Relay.Line.OPEN);
    }
  }
}
