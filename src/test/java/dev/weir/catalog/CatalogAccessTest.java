package dev.weir.catalog;

import static dev.weir.catalog.CatalogSite.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.audit.AuditTable;
import dev.weir.catalog.CatalogSite.Response;
import dev.weir.catalog.CatalogSite.Visitor;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.auth.AuthConfig;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// Who may do what in the catalog, and how they sign in.
class CatalogAccessTest {
  private static final String MODEL =
      """
      {name: 'counts', description: 'Counts.', ai_context: {instructions: 'Sum.'},
       datasets: [{name: 'open', source: 'lake.main.open', fields: [
         {name: 'id', expression: {dialects: [{dialect: 'ANSI_SQL', expression: 'id'}]}}]}],
       metrics: [{name: 'total', description: 'All ids.',
                  expression: {dialects: [{dialect: 'ANSI_SQL', expression: 'sum(open.id)'}]}}]}
      """;

  @TempDir static Path folder;
  @AutoClose private static CatalogSite site;
  private static RESTCatalog client;
  private static String partners;
  private static Visitor partner;

  @BeforeAll
  static void start() {
    site = new CatalogSite(folder, Map.of());
    client = site.client();
    client.createNamespace(Namespace.of("main"), ImmutableMap.of("owner", "ana"));
    client.createNamespace(Namespace.of("private"));
    Stream.of("main.open", "main.closed", "private.closed")
        .forEach(name -> client.createTable(TableIdentifier.parse(name), COLUMNS));
    client
        .buildView(TableIdentifier.of("main", "closed_view"))
        .withSchema(COLUMNS)
        .withDefaultNamespace(Namespace.of("main"))
        .withQuery("spark", "SELECT 1")
        .create();
    for (String name : List.of("counts", "closed_model")) {
      site.weir
          .owner()
          .ask(
              "publish_semantic_model",
              "{database: %s, namespace: ['main'], name: %s, model: %s}",
              site.database,
              name,
              Agent.json(MODEL.replace("counts", name)));
    }
    partners = new Teams(site.weir.weir().store()).create("partners", "").id();
    partner = site.member("partner", partners, Role.ADMIN);
    site.weir
        .owner()
        .ask(
            "create_share",
            "{database: %s, name: 'for-partners', recipient_team: %s, objects: [{kind: 'table',"
                + " namespace: ['main'], name: 'open'}]}",
            site.database,
            partners);
  }

  /// Returns the outside party's id and secret, as `id:secret`.
  private static String share(String name, String kind, String object) {
    JsonNode credentials =
        site.weir
            .owner()
            .ask(
                "create_share",
                "{database: %s, name: %s, objects: [{kind: %s, namespace: ['main'], name: %s}]}",
                site.database,
                name,
                kind,
                object)
            .path("credentials");
    return credentials.path("clientId").asString()
        + ":"
        + credentials.path("clientSecret").asString();
  }

  private static Response token(String form) {
    return site.send("POST", IcebergApi.TOKENS, "", form);
  }

  private static Response signIn(String credential) {
    return token(
        "grant_type=client_credentials&scope=PRINCIPAL_ROLE%3AALL&client_id="
            + credential.replace(":", "&client_secret="));
  }

  private static Visitor outsider(String credential) {
    return new Visitor(site, signIn(credential).ok().path("access_token").asString());
  }

  private static Response attempt(
      CatalogSite at, CatalogRoute route, String token, String database) {
    String path =
        route
            .path()
            .replace("{prefix}", database)
            .replace("{namespace}", "main")
            .replaceAll("\\{\\w+}", "open");
    return at.send(
        route.method(),
        path + "?warehouse=" + database,
        token.isEmpty() ? "" : "Bearer " + token,
        "");
  }

  private static Stream<CatalogRoute> writes() {
    return CatalogRoutes.ALL.stream()
        .filter(
            route ->
                Set.of("POST", "DELETE").contains(route.method())
                    && !route.path().endsWith("/metrics"));
  }

  @Test
  void nothingIsServedWithoutAValidToken() {
    assertThat(CatalogRoutes.ALL)
        .allSatisfy(
            route ->
                assertThat(List.of("", "weir_wrong"))
                    .allSatisfy(
                        token ->
                            assertThat(attempt(site, route, token, site.database).status())
                                .isEqualTo(401)));
  }

  @Test
  void anothersDatabaseAnswersAsAnAbsentOne() {
    Visitor stranger =
        site.member(
            "stranger",
            new Teams(site.weir.weir().store()).create("strangers", "").id(),
            Role.ADMIN);

    for (CatalogRoute route : CatalogRoutes.ALL) {
      Response hidden = attempt(site, route, stranger.token(), site.database);
      assertThat(hidden.status()).isEqualTo(404);
      assertThat(hidden).isEqualTo(attempt(site, route, stranger.token(), "db-" + "0".repeat(32)));
    }
  }

  @Test
  void readersAndRecipientsChangeNothing() {
    Visitor reader = site.member("reader", Role.READER);

    reader.get("/namespaces/main/tables/closed").ok();
    for (Visitor visitor :
        List.of(reader, partner, outsider(share("no-writes", "table", "open")))) {
      assertThat(writes())
          .isNotEmpty()
          .allSatisfy(
              route ->
                  assertThat(attempt(site, route, visitor.token(), site.database).error())
                      .startsWith("403"));
    }
  }

  @Test
  void aReadOnlyServerChangesNothing() throws IOException {
    try (CatalogSite frozen = new CatalogSite(folder, Map.of("read_only", "true"))) {
      frozen.writer.get("/namespaces/main/tables/open").ok();
      assertThat(writes())
          .isNotEmpty()
          .allSatisfy(
              route ->
                  assertThat(attempt(frozen, route, frozen.writer.token(), site.database).error())
                      .contains("403", "--read-only"));
    }
  }

  @Test
  void anAttachedCatalogIsNotPassedOn(@TempDir Path other) throws IOException {
    try (CatalogSite attaching = new CatalogSite(other, Map.of())) {
      Path secret =
          Files.writeString(other.resolve("secret"), site.member("service", Role.READER).token());
      WeirProcess.Finished attach =
          WeirProcess.runHere(
              "attach",
              "-w",
              other,
              site.uri(),
              "--database",
              "theirs",
              "--warehouse",
              site.database,
              "--client-id",
              "service",
              "--secret-file",
              secret,
              "--token-url",
              site.uri() + IcebergApi.TOKENS);
      assertThat(attach.status()).as(attach.err()).isZero();
      String attached = attaching.weir.weir().lakehouse().named(Caller.OWNER, "theirs").id();

      assertThat(CatalogRoutes.ALL)
          .allSatisfy(
              route ->
                  assertThat(attempt(attaching, route, attaching.writer.token(), attached).status())
                      .isEqualTo(406));
      assertThat(attaching.setup("duckdb"))
          .contains("ATTACH '" + attaching.database + "'", "ENDPOINT '" + attaching.uri() + "'");
    }
  }

  @Test
  void aWrongSecretIsRecordedButNotKept(@TempDir Path other) throws IOException {
    try (CatalogSite fresh = new CatalogSite(other, Map.of())) {
      assertThat(
              fresh
                  .send(
                      "POST",
                      IcebergApi.TOKENS,
                      "",
                      "grant_type=client_credentials&client_id=a&client_secret=guessed")
                  .status())
          .isEqualTo(401);

      assertThat(fresh.weir.weir().audit().table().find(by("guest")))
          .singleElement()
          .asString()
          .contains("invalid_client")
          .doesNotContain("guessed");
    }
  }

  private static AuditTable.Search by(String caller) {
    return new AuditTable.Search(
        Instant.EPOCH, Optional.of(caller), Optional.empty(), Optional.empty(), false, 10);
  }

  @Test
  void aTeamSeesOnlyWhatIsSharedWithIt() {
    RESTCatalog theirs = site.client(Map.of("token", partner.token()));

    assertThat(theirs.listNamespaces()).containsExactly(Namespace.of("main"));
    assertThat(theirs.listTables(Namespace.of("main")))
        .containsExactly(TableIdentifier.of("main", "open"));
    assertThat(theirs.listViews(Namespace.of("main"))).isEmpty();
    assertThat(theirs.loadNamespaceMetadata(Namespace.of("main"))).isEmpty();
    assertThat(theirs.loadTable(TableIdentifier.of("main", "open")).schema().columns()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /namespaces/%s, private",
    "HEAD, /namespaces/%s, private",
    "GET, /namespaces?parent=%s, private",
    "GET, /namespaces/%s/tables, private",
    "GET, /namespaces/%s/views, private",
    "GET, /namespaces/%s/tables/closed, private",
    "GET, /namespaces/main/tables/%s, closed",
    "HEAD, /namespaces/main/tables/%s, closed",
    "GET, /namespaces/main/tables/%s/credentials, closed",
    "POST, /namespaces/main/tables/%s/metrics, closed",
    "GET, /namespaces/main/views/%s, closed_view",
    "HEAD, /namespaces/main/views/%s, closed_view",
    "GET, /namespaces/main/semantic-models/%s, closed_model"
  })
  void aHiddenObjectAnswersAsAnAbsentOne(String method, String path, String name) {
    Response hidden = partner.send(method, path.replace("%s", name));
    Response absent = partner.send(method, path.replace("%s", "absent"));

    assertThat(site.writer.send(method, path.replace("%s", name)).status()).isNotEqualTo(404);
    assertThat(hidden.status()).isEqualTo(404).isEqualTo(absent.status());
    assertThat(hidden.body().replace(name, "absent")).isEqualTo(absent.body());
  }

  @Test
  void anOutsidePartyLoadsItsObjectsByNameAndListsNothing() {
    String credential = share("by-name", "semantic-model", "counts");
    Visitor outsider = outsider(credential);

    assertThat(
            site.client(Map.of("credential", credential))
                .tableExists(TableIdentifier.of("main", "open")))
        .isTrue();
    JsonNode model = outsider.get("/namespaces/main/semantic-models/counts").ok();
    assertThat(Json.MAPPER.readTree(model.at("/document/semantic_model").asString()))
        .isEqualTo(Agent.json(MODEL));
    assertThat(model.path("entity-version").asString()).isEqualTo("1");
    assertThat(outsider.get("/namespaces/main/tables/closed").status()).isEqualTo(404);
    assertThat(List.of("/namespaces", "/namespaces/main/tables", "/namespaces/main/views"))
        .allSatisfy(path -> assertThat(outsider.get(path).error()).contains("403", "list nothing"));
  }

  @Test
  void aShareFollowsARenameButNotADrop() {
    TableIdentifier before = TableIdentifier.of("main", "moving");
    TableIdentifier after = TableIdentifier.of("private", "moved");
    client.createTable(before, COLUMNS);
    Visitor outsider = outsider(share("following", "table", "moving"));

    client.renameTable(before, after);
    client.createTable(before, COLUMNS);
    client.loadTable(after).updateProperties().set("a", "b").commit();
    String file =
        outsider.get("/namespaces/private/tables/moved").ok().path("metadata-location").asString();
    assertThat(outsider.get("/namespaces/main/tables/moving").status()).isEqualTo(404);

    client.dropTable(after, false);
    client.registerTable(after, file);
    assertThat(outsider.get("/namespaces/private/tables/moved").status()).isEqualTo(404);
  }

  @Test
  void aNamespaceWithAModelInItIsNotEmpty() {
    client.createNamespace(Namespace.of("models"));
    site.weir
        .owner()
        .ask(
            "publish_semantic_model",
            "{database: %s, namespace: ['models'], name: 'counts', model: %s}",
            site.database,
            Agent.json(MODEL));

    assertThat(site.writer.send("DELETE", "/namespaces/models").error())
        .startsWith("409 NamespaceNotEmptyException");
  }

  @Test
  void aUserSignsInWithItsNameAndKeyForAsLongAsTheKeyLasts() {
    String key = site.member("ana", Role.READER).token();
    RESTCatalog hers = site.client(Map.of("credential", "ana:" + key));

    assertThat(hers.namespaceExists(Namespace.of("private"))).isTrue();
    assertThat(List.of("partner:" + key, "ana:wrong", ":"))
        .allSatisfy(
            credential -> {
              Response refused = signIn(credential);
              assertThat(refused.status() + " " + refused.json().path("error").asString())
                  .isEqualTo("401 invalid_client");
            });
    assertThat(token("grant_type=password").json().path("error").asString())
        .isEqualTo("unsupported_grant_type");
    new Keys(site.weir.weir().store()).remove(key);
    assertThatThrownBy(hers::listNamespaces).isInstanceOf(NotAuthorizedException.class);
  }

  @Test
  void theJavaClientRenewsASharesTokenUntilTheSecretIsRotated() throws IOException {
    String credential = share("renewed", "table", "open");
    String first = outsider(credential).token();
    String table = "/namespaces/main/tables/open";
    try (HTTPClient http =
        HTTPClient.builder(Map.of()).uri(site.uri()).withAuthSession(AuthSession.EMPTY).build()) {
      OAuth2Util.AuthSession live = session(credential, first, Long.MAX_VALUE);
      site.pass(Duration.ofMinutes(55));
      assertThat(live.refresh(http).first()).isEqualTo(3600);
      site.pass(Duration.ofMinutes(55));
      assertThat(new Visitor(site, first).get(table).status()).isEqualTo(401);
      new Visitor(site, live.token()).get(table).ok();

      OAuth2Util.AuthSession expired = session(credential, first, 0);
      assertThat(expired.refresh(http)).isNotNull();
      Visitor renewed = new Visitor(site, expired.token());
      renewed.get(table).ok();

      String id =
          site.weir
              .owner()
              .ask("list_shares", "{database: %s}", site.database)
              .path("shares")
              .valueStream()
              .filter(share -> share.path("name").asString().equals("renewed"))
              .findFirst()
              .orElseThrow()
              .path("id")
              .asString();
      site.weir
          .owner()
          .ask("rotate_share_credential", "{database: %s, share: %s}", site.database, id);
      assertThat(renewed.get(table).status()).isEqualTo(401);
      assertThat(signIn(credential).status()).isEqualTo(401);
      assertThat(
              token(
                      "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token="
                          + renewed.token())
                  .json()
                  .path("error")
                  .asString())
          .isEqualTo("invalid_request");
    }
  }

  private static OAuth2Util.AuthSession session(String credential, String token, long expiresAt) {
    return new OAuth2Util.AuthSession(
        OAuth2Util.authHeaders(token),
        AuthConfig.builder()
            .credential(credential)
            .token(token)
            .tokenType("urn:ietf:params:oauth:token-type:access_token")
            .expiresAtMillis(expiresAt)
            .oauth2ServerUri(site.uri() + IcebergApi.TOKENS)
            .build());
  }

  @Test
  void requestsAreRecordedWithWhatTheyNamed() {
    Visitor audited = site.member("audited", Role.READER);
    audited.get("/namespaces/main/tables/open").ok();
    assertThat(audited.send("DELETE", "/namespaces/main/tables/open").status()).isEqualTo(403);

    assertThat(site.weir.weir().audit().table().find(by("audited")))
        .map(
            record ->
                String.join(
                    " ",
                    record.door(),
                    record.action().substring(0, 3),
                    record.outcome(),
                    record.objects().toString()))
        .containsExactlyInAnyOrder(
            "iceberg GET ok {database=%s, namespace=main, table=open}".formatted(site.database),
            "iceberg DEL forbidden {database=%s, namespace=main, table=open}"
                .formatted(site.database));
  }
}
