package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.access.audit.AuditRecord;
import dev.weir.access.audit.AuditTable;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.DoorWiring;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;

/// A datasets project behind a real HTTP server, on a clock that the test moves.
final class Site implements AutoCloseable {
  static final String AUTH = "/api/squirrels/v0/auth";

  record Response(HttpResponse<String> raw) {
    int status() {
      return raw.statusCode();
    }

    JsonNode json() {
      return Json.MAPPER.readTree(raw.body());
    }

    /// The body of an answer. Anything else fails the test.
    @CanIgnoreReturnValue
    JsonNode ok() {
      assertThat(status()).as(raw.body()).isEqualTo(200);
      return json();
    }

    /// The status and the code, as in "404 not_found".
    String error() {
      assertThat(json().propertyNames()).containsExactly("error", "error_description");
      return status() + " " + json().path("error").asString();
    }

    String header(String name) {
      return raw.headers().firstValue(name).orElse("none");
    }
  }

  /// Someone whose requests all carry these headers. Bodies are written as for [Agent#json].
  record Visitor(Site site, Map<String, String> headers) {
    Visitor with(String header, String value) {
      Map<String, String> more = new HashMap<>(headers);
      more.put(header, value);
      return new Visitor(site, more);
    }

    Response get(String path) {
      return sendRaw("GET", path, "");
    }

    Response send(String method, String path, String body, Object... values) {
      return sendRaw(method, path, Agent.json(body, values).toString());
    }

    Response mcp(String method, String params, Object... values) {
      return send(
          "POST",
          "/mcp",
          "{jsonrpc: '2.0', id: 1, method: %s, params: %s}",
          method,
          Agent.json(params, values));
    }

    Response sendRaw(String method, String path, String body) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + site.door.port() + path))
              .header("Content-Type", "application/json")
              .method(method, HttpRequest.BodyPublishers.ofString(body));
      headers.forEach(request::setHeader);
      return new Response(
          site.client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join());
    }
  }

  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final TestWeir weir;
  private final HttpDoor door;

  /// Settings go by their names in `weir.yml`.
  Site(Path folder, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("port", "0");
    weir = new TestWeir(folder, all, now::get);
    door = DoorWiring.serveHttp(weir.weir(), now::get);
  }

  /// The audit trail, oldest first.
  List<AuditRecord> trail() {
    return weir.weir()
        .audit()
        .table()
        .find(
            new AuditTable.Search(
                Instant.EPOCH, Optional.empty(), Optional.empty(), Optional.empty(), false, 1000))
        .reversed();
  }

  Store store() {
    return weir.weir().store();
  }

  URI endpoint() {
    return door.endpoint();
  }

  int port() {
    return door.port();
  }

  Instant now() {
    return now.get();
  }

  void pass(Duration time) {
    now.updateAndGet(then -> then.plus(time));
  }

  void build() throws IOException, InterruptedException {
    weir.weir().datasets().orElseThrow().build(Call.by(Caller.OWNER));
  }

  /// The key of a new user.
  String key(String name, AccessLevel level) {
    return key(new Users.NewUser(name, Role.READER, level, false));
  }

  String key(Users.NewUser user) {
    return new Keys(store(), now::get).create(new Users(store()).add(user));
  }

  Visitor guest() {
    return new Visitor(this, Map.of());
  }

  Visitor holding(String key) {
    return guest().with("x-api-key", key);
  }

  @Override
  public void close() {
    client.shutdownNow();
    door.close();
    weir.close();
  }
}
