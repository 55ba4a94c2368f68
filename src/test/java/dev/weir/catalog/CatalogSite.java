package dev.weir.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.http.HttpDoor;
import dev.weir.lakehouse.Database;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.DoorWiring;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.MetricsReporter;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import tools.jackson.databind.JsonNode;

/// One database behind a real HTTP server, on a clock that the test moves.
final class CatalogSite implements AutoCloseable {
  static final Schema COLUMNS =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  static final JsonNode COLUMNS_JSON = Json.MAPPER.readTree(SchemaParser.toJson(COLUMNS));

  /// The environment of an engine, in which only vended credentials can work.
  static final Map<String, String> NO_AWS_ACCOUNT =
      Map.of(
          "AWS_EC2_METADATA_DISABLED",
          "true",
          "AWS_REGION",
          "us-east-1",
          "AWS_ACCESS_KEY_ID",
          "dummy",
          "AWS_SECRET_ACCESS_KEY",
          "dummy",
          "AWS_ENDPOINT_URL",
          "http://127.0.0.1:9");

  record Response(int status, String body) {
    JsonNode json() {
      return Json.MAPPER.readTree(body);
    }

    @CanIgnoreReturnValue
    JsonNode ok() {
      assertThat(status).as(body).isIn(200, 204);
      return json();
    }

    /// As in "404 NoSuchTableException: There is no...".
    String error() {
      JsonNode error = json().path("error");
      assertThat(error.path("code").asInt(0)).as(body).isEqualTo(status);
      return status + " " + error.path("type").asString() + ": " + error.path("message").asString();
    }
  }

  /// Paths start after the database's prefix. Bodies are written as for [Agent#json].
  record Visitor(CatalogSite site, String token) {
    Response send(String method, String path) {
      return raw(method, path, "");
    }

    Response get(String path) {
      return send("GET", path);
    }

    Response post(String path, String body, Object... values) {
      return raw("POST", path, Agent.json(body, values).toString());
    }

    Response raw(String method, String path, String body) {
      return site.send(method, "/v1/" + site.database + path, "Bearer " + token, body);
    }

    Response createTable(String namespace, String name, String location) {
      return post(
          "/namespaces/" + namespace + "/tables",
          "{name: %s, schema: %s, location: %s}",
          name,
          COLUMNS_JSON,
          location);
    }
  }

  final TestWeir weir;
  final String database;

  /// The database's location.
  final String root;

  final Visitor writer;
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Map<String, String> settings;
  private final HttpDoor door;
  private final List<RESTCatalog> clients = new ArrayList<>();

  /// Uses the folder's database `lake`, which is made if need be.
  CatalogSite(Path folder, Map<String, String> settings) {
    this.settings = Map.copyOf(settings);
    Map<String, String> all = new HashMap<>(settings);
    all.put("port", "0");
    weir = new TestWeir(folder, all, now::get);
    door = DoorWiring.serveHttp(weir.weir(), now::get);
    if (weir.owner().ask("list_databases", "{}").path("databases").isEmpty()) {
      weir.owner().ask("create_database", "{team: %s, name: 'lake'}", Membership.DEFAULT_TEAM);
    }
    Database lake = weir.weir().lakehouse().named(Caller.OWNER, "lake");
    database = lake.id();
    root = lake.storage().location();
    writer = member("writer-" + door.port(), Role.WRITER);
  }

  String uri() {
    return "http://127.0.0.1:" + door.port() + IcebergApi.PATH;
  }

  void pass(Duration time) {
    now.updateAndGet(then -> then.plus(time));
  }

  /// A new user of the team that owns the database.
  Visitor member(String name, Role role) {
    return member(name, Membership.DEFAULT_TEAM, role);
  }

  Visitor member(String name, String team, Role role) {
    Store store = weir.weir().store();
    Caller.User user =
        new Users(store).add(new Users.NewUser(name, role, AccessLevel.MEMBER, false));
    new Teams(store).seat(user, List.of(new Teams.Seat(team, role)));
    return new Visitor(this, new Keys(store).create(user));
  }

  /// Iceberg's own client, as the writer.
  RESTCatalog client() {
    return client(Map.of("token", writer.token));
  }

  RESTCatalog client(Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.putAll(
        Map.of(
            "uri",
            uri(),
            "warehouse",
            database,
            "io-impl",
            PlainFiles.class.getName(),
            "rest.auth.type",
            "oauth2",
            "oauth2-server-uri",
            uri() + IcebergApi.TOKENS,
            "rest-metrics-reporting-enabled",
            "false",
            "metrics-reporter-impl",
            Silent.class.getName()));
    RESTCatalog client = new RESTCatalog();
    client.initialize("weir", properties);
    clients.add(client);
    return client;
  }

  /// Iceberg's usual reporter logs every commit.
  public static final class Silent implements MetricsReporter {
    @Override
    public void report(MetricsReport report) {}
  }

  /// A file for a table's metadata to list. It is never read as Parquet.
  static DataFile file(Table table, String location) {
    try {
      Files.createDirectories(PlainFiles.path(location).getParent());
      Files.writeString(PlainFiles.path(location), "rows");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return DataFiles.builder(table.spec())
        .withPath(location)
        .withFileSizeInBytes(4)
        .withRecordCount(1)
        .build();
  }

  static DataFile file(Table table) {
    return file(table, table.location() + "/data/" + UUID.randomUUID() + ".parquet");
  }

  Response send(String method, String path, String authorization, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(uri() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (!authorization.isEmpty()) {
      request.header("Authorization", authorization);
    }
    HttpResponse<String> response =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Response(response.statusCode(), response.body());
  }

  /// What `weir connect` prints for an engine.
  String setup(String engine) {
    List<Object> words =
        new ArrayList<>(
            List.of(
                "connect", engine, "-w", weir.weir().workspace().root(), "--port", door.port()));
    settings.forEach((name, value) -> words.add("--" + name.replace('_', '-') + "=" + value));
    WeirProcess.Finished connect = WeirProcess.runHere(words.toArray());
    assertThat(connect.status()).as(connect.err()).isZero();
    return connect.out();
  }

  /// A table's rows as Weir reads them, with `|` between the cells.
  List<String> rows(String namespace, String table) {
    return weir.owner()
        .ask(
            "preview_rows",
            "{database: %s, namespace: %s, table: %s, limit: 100}",
            database,
            namespace.split("\\.", -1),
            table)
        .path("rows")
        .valueStream()
        .map(
            row ->
                row.valueStream()
                    .map(cell -> cell.isNull() ? "NULL" : cell.asString())
                    .collect(Collectors.joining("|")))
        .toList();
  }

  @Override
  public void close() throws IOException {
    for (RESTCatalog client : clients) {
      client.close();
    }
    http.shutdownNow();
    door.close();
    weir.close();
  }
}
