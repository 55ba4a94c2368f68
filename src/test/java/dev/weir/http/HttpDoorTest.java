package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.mcp.HttpPeer;
import dev.weir.mcp.Probes;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import dev.weir.wiring.DoorWiring;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class HttpDoorTest {
  private static final String PING = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}";

  @TempDir private Path folder;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
  private final Probes probes = new Probes();
  private Weir weir;
  private HttpDoor door;

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void listensOnLoopbackByDefault() throws Exception {
    serve(Map.of());

    assertThat(door.isLocal()).isTrue();
    assertThat(door.endpoint()).hasToString("http://127.0.0.1:" + door.port() + "/mcp");
  }

  @Test
  void challengesARequestWithoutAValidKey() throws Exception {
    serve(Map.of());
    String key = key("ana");
    HttpPeer peer = peer(key, Era.HANDSHAKE);
    URI metadata = door.endpoint().resolve("/.well-known/oauth-protected-resource/mcp");

    HttpResponse<String> bare =
        peer.fetch(
            HttpRequest.newBuilder(door.endpoint())
                .POST(HttpRequest.BodyPublishers.ofString(PING)));
    assertThat(bare.statusCode()).isEqualTo(401);
    assertThat(bare.headers().firstValue("WWW-Authenticate"))
        .contains("Bearer realm=\"Weir\", resource_metadata=\"" + metadata + "\"");
    assertThat(bare.body()).contains("weir key create");
    for (String wrong : List.of("Bearer " + key + "0", "Bearer", "Basic " + key, key)) {
      HttpResponse<String> response = peer.fetch(peer.post(PING).setHeader("Authorization", wrong));
      assertThat(response.statusCode()).isEqualTo(401);
      assertThat(response.body()).doesNotContain(key);
    }
    assertThat(peer.fetch(peer.post(PING).setHeader("Authorization", "bearer " + key)).statusCode())
        .isEqualTo(200);
    for (URI where : List.of(metadata, metadata.resolve("/.well-known/oauth-protected-resource"))) {
      assertThat(
              Json.MAPPER
                  .readTree(peer.fetch(HttpRequest.newBuilder(where)).body())
                  .path("resource")
                  .asString())
          .isEqualTo(door.endpoint().toString());
    }
  }

  @Test
  void aRemovedKeyOrUserStopsAtOnce() throws Exception {
    serve(Map.of());
    String anasKey = key("ana");
    HttpPeer ana = peer(anasKey, Era.HANDSHAKE);
    HttpPeer ben = peer(key("ben"), Era.HANDSHAKE);
    assertThat(List.of(status(ana), status(ben))).containsExactly(200, 200);

    WeirProcess.runHere("key", "remove", anasKey, "-w", folder);
    assertThat(List.of(status(ana), status(ben))).containsExactly(401, 200);

    WeirProcess.runHere("user", "remove", "ben", "-w", folder);
    WeirProcess.runHere("user", "add", "ben", "-w", folder);
    assertThat(status(ben)).isEqualTo(401);
  }

  @Test
  void checksOriginAndHost() throws Exception {
    serve(
        Map.of(
            "public_url",
            "https://Weir.example.com/mcp",
            "allowed_hosts",
            "inner",
            "allowed_origins",
            "app://desk"));
    String key = key("ana");
    String local = "localhost:" + door.port();

    for (String host : List.of(local, "[::1]:1", "WEIR.example.com", "inner:80")) {
      assertThat(rawStatus(key, "Host: " + host)).as(host).isEqualTo(200);
    }
    for (String host :
        List.of("other.example", "localhost.other.example", "weir.example.com.other.example")) {
      assertThat(rawStatus(key, "Host: " + host)).as(host).isEqualTo(403);
    }
    for (String origin : List.of("http://" + local, "https://weir.example.com", "app://desk")) {
      assertThat(rawStatus(key, "Host: " + local, "Origin: " + origin)).as(origin).isEqualTo(200);
    }
    for (String origin :
        List.of("https://other.example", "null", "http://localhost:1", "http://weir.example.com")) {
      assertThat(rawStatus(key, "Host: " + local, "Origin: " + origin)).as(origin).isEqualTo(403);
    }
    assertThat(door.endpoint()).hasToString("https://weir.example.com/mcp");
  }

  @Test
  void takesABodyOfTwoMebibytesAndNoMore() throws Exception {
    serve(Map.of());
    HttpPeer peer = peer(key("ana"), Era.HANDSHAKE);
    String largest = PING + " ".repeat((2 << 20) - PING.length());

    assertThat(peer.fetch(peer.post(largest)).statusCode()).isEqualTo(200);
    for (String excess : List.of(" ", largest)) {
      HttpResponse<String> response = peer.fetch(peer.post(largest + excess));
      assertThat(response.statusCode()).isEqualTo(413);
      assertThat(response.body()).contains("2 MiB");
    }
  }

  @Test
  void usesTheStatusesThatEachEraExpects() throws Exception {
    serve(Map.of());
    String key = key("ana");
    HttpPeer older = peer(key, Era.HANDSHAKE);
    HttpPeer newer = peer(key, Era.STATELESS);

    assertThat(
            older.fetch(older.post(older.request(1, "resources/read", "{uri: 'é'}"))).statusCode())
        .isEqualTo(200);
    assertThat(newer.fetch(newer.post(newer.request(1, "completion/complete", "{}"))).statusCode())
        .isEqualTo(404);
    assertThat(
            newer
                .fetch(
                    newer
                        .post(newer.request(1, "tools/list", "{}"))
                        .setHeader("Mcp-Method", "tools/call"))
                .statusCode())
        .isEqualTo(400);
    String call = newer.request(1, "tools/call", "{name: 'list_tables'}");
    assertThat(
            Stream.of(
                newer.post(call).setHeader("Mcp-Name", "=?base64?bGlzdF90YWJsZXM=?="),
                newer.post(call).setHeader("Mcp-Name", "run_sql"),
                newer.post(call).header("Mcp-Name", "list_tables"),
                newer.post(call).setHeader("MCP-Protocol-Version", "2025-11-25")))
        .map(request -> newer.fetch(request).statusCode())
        .containsExactly(200, 400, 400, 400);
    for (String message :
        List.of(PING, "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}")) {
      HttpResponse<String> unknown =
          older.fetch(older.post(message).header("MCP-Protocol-Version", "1999-01-01"));
      assertThat(unknown.statusCode()).isEqualTo(400);
      assertThat(Json.MAPPER.readTree(unknown.body()).at("/error/data"))
          .hasToString("{\"supported\":[\"2026-07-28\"],\"requested\":\"1999-01-01\"}");
    }
    assertThat(
            older
                .fetch(older.post("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}"))
                .statusCode())
        .isEqualTo(202);
    assertThat(older.fetch(older.post(PING).setHeader("Content-Type", "text/plain")).statusCode())
        .isEqualTo(415);
    assertThat(older.fetch(older.post(PING).GET()).statusCode()).isEqualTo(405);
    assertThat(older.fetch(older.post(PING).DELETE()).statusCode()).isEqualTo(405);
    assertThat(older.fetch(older.post(PING).uri(door.endpoint().resolve("/x/mcp"))).statusCode())
        .isEqualTo(404);
    assertThat(older.fetch(older.post(PING)).headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/json");
  }

  @Test
  void anIdCancelsOnlyACallThatItNamesUniquelyForThatCaller() throws Exception {
    open(Map.of());
    door =
        keep(
            new HttpDoor(
                weir.settings(), probes.service(), new Keys(weir.store())::holder, weir.exports()));
    HttpPeer ana = peer(key("ana"), Era.HANDSHAKE);
    HttpPeer ben = peer(key("ben"), Era.HANDSHAKE);
    ana.hold(1, "first");
    ana.hold(1, "second");
    ana.hold(2, "third");
    for (String name : List.of("first", "second", "third")) {
      probes.await(name + " started");
    }

    ana.cancel(1);
    ben.cancel(2);

    for (String name : List.of("first", "second", "third")) {
      probes.steer(name, 1);
      assertThat(ana.next().at("/result/structuredContent/name").asString()).isEqualTo(name);
    }
  }

  @Test
  void listsAndCallsAsTheHolderOfTheKey() throws Exception {
    open(Map.of());
    door =
        keep(
            new HttpDoor(
                weir.settings(), probes.service(), new Keys(weir.store())::holder, weir.exports()));
    Client ana = keep(Client.overHttp(door.endpoint(), key("ana"), Era.STATELESS));

    assertThat(ana.listTools())
        .map(tool -> tool.path("name").asString())
        .contains("echo")
        .doesNotContain("crash");
    assertThat(ana.answer("echo", Agent.json("{text: 'hi'}")).path("caller").asString())
        .isEqualTo("ana");
    assertThat(ana.answer("stream", Agent.json("{name: 'x'}")))
        .isEqualTo(Agent.json("{streamed: true}"));
  }

  @Test
  void scratchTablesFollowTheUserAcrossConnectionsAndEras() throws Exception {
    serve(Map.of());
    String key = key("ana");
    try (Client ana = Client.overHttp(door.endpoint(), key, Era.HANDSHAKE);
        Client anaAgain = Client.overHttp(door.endpoint(), key, Era.STATELESS);
        Client ben = Client.overHttp(door.endpoint(), key("ben"), Era.STATELESS)) {
      String handle =
          ana.answer("run_sql", Agent.json("{sql: 'SELECT 42 AS n'}"))
              .path("table_handle")
              .asString();
      JsonNode question = Agent.json("{sql: %s}", "FROM " + handle);

      assertThat(anaAgain.answer("run_sql", question).path("rows").toString()).contains("42");
      assertThatThrownBy(() -> ben.answer("run_sql", question)).hasMessageContaining("was refused");
    }
  }

  @Test
  void servesAnExportByItsLinkUntilItExpires() throws Exception {
    serve(Map.of());
    String key = key("ana");
    HttpPeer browser = peer("none", Era.HANDSHAKE);
    try (Client ana = Client.overHttp(door.endpoint(), key, Era.STATELESS)) {
      String handle =
          ana.answer("run_sql", Agent.json("{sql: %s}", "SELECT 'Zürich' AS city"))
              .path("table_handle")
              .asString();
      URI link =
          URI.create(
              ana.answer("export_table", Agent.json("{name: %s}", handle)).path("url").asString());

      HttpResponse<String> file = browser.fetch(HttpRequest.newBuilder(link));
      assertThat(file.body()).containsSubsequence("city", "Zürich");
      assertThat(file.headers().firstValue("Content-Type").orElseThrow()).startsWith("text/csv");
      assertThat(file.headers().firstValue("Content-Disposition"))
          .contains("attachment; filename=\"" + handle + ".csv\"");
      assertThat(file.headers().firstValue("X-Content-Type-Options")).contains("nosniff");
      assertThat(file.headers().firstValue("Cache-Control")).contains("no-store");

      assertThat(browser.fetch(HttpRequest.newBuilder(URI.create(link + "0"))).statusCode())
          .isEqualTo(404);
      now.updateAndGet(time -> time.plus(Duration.ofDays(1)));
      assertThat(browser.fetch(HttpRequest.newBuilder(link)).statusCode()).isEqualTo(404);
    }
  }

  private void open(Map<String, String> given) throws IOException {
    Workspace workspace = new Workspace(folder);
    weir =
        keep(
            new Weir(
                workspace,
                Settings.read(Weir.declaredSettings(), given, Map.of("WEIR_PORT", "0"), workspace),
                now::get));
  }

  private void serve(Map<String, String> settings) throws IOException {
    open(settings);
    door = keep(DoorWiring.serveHttp(weir));
  }

  private <T extends AutoCloseable> T keep(T resource) {
    opened.push(resource);
    return resource;
  }

  private String key(String name) {
    return new Keys(weir.store())
        .create(
            new Users(weir.store())
                .add(new Users.NewUser(name, Role.READER, AccessLevel.MEMBER, false)));
  }

  private HttpPeer peer(String key, Era era) {
    return keep(new HttpPeer(door.endpoint(), key, era));
  }

  private static int status(HttpPeer peer) throws Exception {
    return peer.fetch(peer.post(PING)).statusCode();
  }

  /// The JDK's client will not send a `Host` of our choosing.
  private int rawStatus(String key, String... headers) throws IOException {
    try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), door.port())) {
      String request =
          "POST /mcp HTTP/1.1\r\n%s\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
              .formatted(String.join("\r\n", headers), key, PING.length(), PING);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return Integer.parseInt(
          new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
    }
  }
}
