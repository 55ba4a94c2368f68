package dev.weir.lakehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.access.Role;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

/// What the real catalog of [AttachedCatalogIT] never does: Polaris's ways, paging, and
/// misbehaving. Here a script answers, by the REST specification.
class AttachTest {
  private static final String BASE = "/api/catalog/v1/";
  private static final String SHOP = "lake/namespaces/shop";
  private static final String DELEGATION = "X-Iceberg-Access-Delegation";

  private record Reply(int status, String body) {}

  private final Map<String, Function<HttpExchange, Reply>> script = new ConcurrentHashMap<>();
  private final List<String> forms = new CopyOnWriteArrayList<>();
  private final List<String> bearers = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private TestWeir weir;
  @TempDir Path folder;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    weir = new TestWeir(folder);
    script.put(
        "oauth/tokens", _ -> ok("{access_token: %s, expires_in: 3600}", "issued-" + forms.size()));
    script.put("config?warehouse=lake", _ -> ok("{defaults: {}, overrides: {prefix: 'lake'}}"));
    script.put(SHOP, _ -> ok("{namespace: ['shop']}"));
  }

  @AfterEach
  void stop() {
    weir.close();
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String form = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      if (!form.isEmpty()) {
        forms.add(form);
      }
      bearers.addAll(exchange.getRequestHeaders().getOrDefault("Authorization", List.of()));
      Reply reply =
          script
              .getOrDefault(
                  exchange.getRequestURI().toString().replace(BASE, ""), _ -> new Reply(404, "{}"))
              .apply(exchange);
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(reply.status, -1);
      } else {
        exchange.sendResponseHeaders(reply.status, 0);
        exchange.getResponseBody().write(reply.body.getBytes(UTF_8));
      }
    }
  }

  private static Reply ok(String json, Object... values) {
    return new Reply(200, Agent.json(json, values).toString());
  }

  private static Reply table(String location) {
    Schema schema =
        new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "amount", Types.LongType.get()));
    TableMetadata metadata =
        TableMetadata.newTableMetadata(schema, PartitionSpec.unpartitioned(), location, Map.of());
    return ok(
        "{'metadata-location': %s, metadata: %s}",
        location + "/m.json", Json.MAPPER.readTree(TableMetadataParser.toJson(metadata)));
  }

  /// Adds keys for an S3 that is this same server.
  private Reply vending(Reply table, String key, Instant expiry) {
    ObjectNode body = (ObjectNode) Json.MAPPER.readTree(table.body);
    body.set(
        "config",
        Agent.json(
            "{'s3.endpoint': %s, 's3.path-style-access': 'true', 'client.region': 'us-east-1'}",
            origin()));
    body.set(
        "storage-credentials",
        Agent.json(
            "[{prefix: 's3://lake/', config: {'s3.access-key-id': %s, 's3.secret-access-key':"
                + " 'dummy', 's3.session-token-expires-at-ms': %s}}]",
            key, Long.toString(expiry.toEpochMilli())));
    return new Reply(200, body.toString());
  }

  private String origin() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private WeirProcess.Finished run(String url, String options) throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "s3cret&\n");
    return WeirProcess.runHere(
        Stream.concat(
                Stream.of(
                    "attach", url, "-w", folder, "--database", "outside", "--warehouse", "lake"),
                Stream.of(options.split(" ")).map(word -> word.equals("FILE") ? secret : word))
            .toArray());
  }

  private Sales attach(String options) throws IOException {
    WeirProcess.Finished attached =
        run(origin() + BASE, "--client-id weir --secret-file FILE " + options);
    assertThat(attached.status()).as(attached.err()).isZero();
    return new Sales(weir, folder, "outside");
  }

  @Test
  void polarisIssuesItsOwnTokensInARealmAndPagesItsLists() throws IOException {
    Function<HttpExchange, Reply> issue = script.get("oauth/tokens");
    script.put(
        "oauth/tokens",
        request ->
            "acme".equals(request.getRequestHeaders().getFirst("Polaris-Realm"))
                ? issue.apply(request)
                : new Reply(404, ""));
    script.put("lake/namespaces/shop%1Feu", _ -> ok("{}"));
    script.put(
        "lake/namespaces?parent=shop%1Feu&pageToken=",
        _ ->
            ok(
                "{namespaces: [['shop', 'eu', 'b'], ['shop', 'eu', 'x.y']], 'next-page-token':"
                    + " 'a+b='}"));
    script.put(
        "lake/namespaces?parent=shop%1Feu&pageToken=a%2Bb%3D",
        _ -> ok("{namespaces: [['shop', 'eu', 'a']], 'next-page-token': null}"));
    Sales lake = attach("--scope PRINCIPAL_ROLE:ALL --header Polaris-Realm=acme");

    assertThat(
            weir.owner()
                .ask(
                    "list_namespaces",
                    "{database: %s, namespace: ['shop', 'eu']}",
                    lake.open().id())
                .path("namespaces"))
        .isEqualTo(Agent.json("[['shop', 'eu', 'a'], ['shop', 'eu', 'b']]"));
    assertThat(forms)
        .as("one for the command, one for the server")
        .hasSize(2)
        .containsOnly(
            "client_id=weir&client_secret=s3cret%26&grant_type=client_credentials&scope=PRINCIPAL_ROLE%3AALL");
  }

  @Test
  void aTokenThatEndsEarlyIsReplaced() throws IOException {
    Sales lake = attach("");
    script.put(
        SHOP + "/tables/t",
        request ->
            request.getRequestHeaders().getFirst("Authorization").endsWith("issued-2")
                ? new Reply(401, "")
                : table("s3://lake/t"));

    assertThat(
            weir.owner()
                .ask("describe_table", lake.in("table: 't'"))
                .at("/columns/0/name")
                .asString())
        .isEqualTo("id");
    assertThat(bearers).contains("Bearer issued-2").endsWith("Bearer issued-3");
  }

  @Test
  void aTableWhoseDataIsWithheldIsDescribedButNotRead() throws IOException {
    Sales lake = attach("");
    script.put(
        SHOP + "/tables/t",
        request ->
            request.getRequestHeaders().containsKey(DELEGATION)
                ? new Reply(403, "")
                : table("s3://lake/t"));

    assertThat(weir.owner().ask("describe_table", lake.in("table: 't'")).path("columns"))
        .hasSize(2);
    assertThat(weir.owner().refusal("preview_rows", lake.in("table: 't'")))
        .contains("gives no credentials");
  }

  @Test
  void aRememberedAnswerEndsWithTheRightToTheData() throws Exception {
    Sales lake = attach("");
    Reply table = table("s3://lake/t");
    script.put(SHOP + "/tables/t", _ -> vending(table, "dummy", Instant.now().plusSeconds(900)));
    lake.publish(Caller.OWNER, "t");
    String question = lake.in("model: 't', metrics: ['total']");
    weir.owner().ask("query_semantic_model", question);

    script.put(SHOP + "/tables/t", _ -> table);

    assertThat(weir.owner().refusal("query_semantic_model", question))
        .contains("gives no credentials");
  }

  @Test
  void vendedKeysAreRenewedOnceTheyExpire() throws Exception {
    Sales own = new Sales(weir, folder, "own");
    own.load("t", Loader.Mode.CREATE, 1, 2);
    TableMetadata local = own.open().requireTable(TableName.parse("shop.t")).metadata();
    Reply table =
        ok(
            "{'metadata-location': 's3://lake/t/m.json', metadata: %s}",
            Json.MAPPER.readTree(
                TableMetadataParser.toJson(local).replace(local.location(), "s3://lake/t")));
    Iterator<Reply> loads =
        List.of(
                vending(table, "expired", Instant.EPOCH),
                vending(table, "renewed", Instant.now().plusSeconds(900)))
            .iterator();
    script.put(SHOP + "/tables/t", _ -> loads.next());

    assertThat(weir.owner().refusal("preview_rows", attach("").in("table: 't'")))
        .contains("manifests is missing");
    assertThat(bearers)
        .anyMatch(header -> header.contains("Credential=renewed/"))
        .noneMatch(header -> header.contains("expired"));
  }

  @Test
  void aCatalogCannotPointAtThisMachinesFiles() throws Exception {
    Sales own = new Sales(weir, folder, "own");
    own.load("t", Loader.Mode.CREATE, 1, 2);
    TableMetadata local = own.open().requireTable(TableName.parse("shop.t")).metadata();
    script.put(
        SHOP + "/tables/t",
        _ ->
            ok(
                "{'metadata-location': %s, metadata: %s}",
                local.metadataFileLocation(),
                Json.MAPPER.readTree(TableMetadataParser.toJson(local))));

    assertThat(weir.owner().refusal("preview_rows", attach("").in("table: 't'")))
        .contains("not on S3");
  }

  @ParameterizedTest
  @CsvSource({
    "200, unsupported",
    "307, catalog_denied",
    "400, catalog_denied",
    "401, catalog_denied",
    "500, catalog_unavailable"
  })
  void whatTheCatalogSaysOfAFailureIsNeverQuoted(int status, String code) throws IOException {
    Sales lake = attach("");
    script.put(
        SHOP + "/tables/t",
        _ -> new Reply(status, "{\"error\": {\"message\": \"jdbc:password\"}}"));

    assertThat(weir.owner().refusal("describe_table", lake.in("table: 't'")))
        .startsWith(code)
        .doesNotContain("jdbc", "issued", "127.0.0.1");
  }

  @Test
  void anIssuerThatHandsTheCallersTokenBackGetsItNoFurther() throws IOException {
    script.put("/issuer", _ -> ok("{access_token: 'the-callers-token'}"));
    Sales lake = attach("--exchange --audience polaris --token-url " + origin() + "/issuer");
    String id = weir.user("ana", Role.READER).call().caller().id();
    Agent ana =
        weir.agent(
            new Caller.User(id, "ana", Optional.of(new Caller.Token("the-callers-token", false))),
            Door.HTTP);

    assertThat(ana.refusal("list_tables", lake.in(""))).contains("could not get a token");
    assertThat(forms)
        .singleElement()
        .asString()
        .contains("audience=polaris", "subject_token=the-callers-token");
    assertThat(bearers).isEmpty();
  }

  @Test
  void aCatalogThatNeedsASignInDoesNotStopACommandOverAllDatabases() throws Exception {
    attach("--exchange --token-url " + origin() + "/issuer");
    Sales own = new Sales(weir, folder, "own");
    own.load("t", Loader.Mode.CREATE, 1, 2);

    assertThat(WeirProcess.runHere("draft", "-w", folder).out()).contains("lakehouse.shop.t");
  }

  @Test
  void theSecretIsNeitherStoredNorShownAndNothingIsShared() throws IOException {
    Sales lake = attach("");
    String stored = lake.open().row().attachment().orElseThrow();
    Files.delete(folder.resolve("secret"));

    assertThat(stored).contains("secret").doesNotContain("s3cret");
    assertThat(weir.owner().refusal("list_tables", lake.in("")))
        .contains("lacks the secret")
        .doesNotContain(folder.toString());
    assertThat(
            weir.owner()
                .refusal(
                    "create_share",
                    "{database: %s, name: 'out', objects: [{kind: 'table', namespace: ['shop'],"
                        + " name: 't'}]}",
                    lake.open().id()))
        .contains("attached");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --client-id weir | needs --secret-variable or --secret-file
          --secret-variable pasted-secret | Give its name, not the secret
          --exchange --secret-file FILE | need --client-id
          --exchange --client-id weir --secret-file FILE | never sent to the catalog
          --exchange --client-id weir --secret-file FILE --server-keys-for s3://lake | would bypass the grants
          --header Authorization=pasted-secret | stored readable
          --header Host=x | one that Weir sets itself
          --server-keys-for /data | takes s3://BUCKET
          --update | no database 'outside'
          --team nobody | nobody
          """)
  void optionsThatCannotWorkAreRefused(String options, String message) throws IOException {
    assertThat(run(origin() + BASE, options).err())
        .contains(message)
        .doesNotContain("pasted-secret");
    assertThat(weir.owner().ask("list_databases", "{}").path("databases")).isEmpty();
  }

  @Test
  void aWrongAddressAttachesNothing() throws IOException {
    assertThat(run(origin() + "/elsewhere", "--writable").err())
        .contains("status 404", "check the address");
    assertThat(run(origin().replace("//", "//me:pasted-secret@"), "--writable").err())
        .contains("no user, password")
        .doesNotContain("pasted-secret");
    assertThat(weir.owner().ask("list_databases", "{}").path("databases")).isEmpty();
  }
}
