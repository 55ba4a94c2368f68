package dev.weir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.access.ShareSecrets;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.http.HttpDoor;
import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Reading;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.DoorWiring;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A real HTTP server on a clock that the test moves. Its default team owns the database `shop`,
/// with the tables `retail.sales`, `retail.stores`, `retail.visits` and `hr.private.salaries`, and
/// the model `retail.trade` over the first three.
public final class Company implements AutoCloseable {
  public static final String OWNERS = Membership.DEFAULT_TEAM;

  private static final Map<String, String> TABLES =
      Map.of(
          "retail.sales",
          """
          sale_id,store_id,sold_on,channel,buyer,amount
          1,1,2024-01-10,web,Ada,10
          2,1,2024-02-10,shop,Bo,20
          3,2,2024-02-11,web,Cy,40
          4,3,2024-03-01,phone,Dee,80
          5,,2024-03-02,web,Eli,160
          """,
          "retail.stores",
          """
          store_id,town,region
          1,Assen,north
          2,Breda,south
          3,Emmen,north
          4,Sneek,north
          """,
          "retail.visits",
          """
          page,hits
          home,7
          """,
          "hr.private.salaries",
          """
          person,pay
          Ada,5
          """);

  private static final String MODEL =
      """
      {name: 'trade', description: 'Trade.', ai_context: 'Ask away.',
       datasets: [
         {name: 'SALE', source: 'lakehouse.retail.sales', primary_key: ['sale_id'], fields: [
           {name: 'sold_on', expression: 'sold_on'}, {name: 'channel', expression: 'channel'},
           {name: 'buyer', expression: 'buyer'}]},
         {name: 'STORE', source: 'lakehouse.retail.stores', primary_key: ['store_id'], fields: [
           {name: 'town', expression: 'town', ai_context: {examples: ['Breda']}},
           {name: 'region', expression: 'region'}]},
         {name: 'VISIT', source: 'lakehouse.retail.visits', fields: [{name: 'page', expression: 'page'}]}],
       relationships: [{name: 'sale_store', from: 'SALE', to: 'STORE', from_columns: ['store_id'], to_columns: ['store_id']}],
       metrics: [
         {name: 'revenue', expression: 'SUM(SALE.amount)', description: 'Unit: euro.'},
         {name: 'stores', expression: 'COUNT(STORE.town)', description: 'Unit: stores.'},
         {name: 'hits', expression: 'SUM(VISIT.hits)', description: 'Unit: hits.'},
         {name: 'last_day', expression: 'SUM(SALE.amount)', description: 'Unit: euro.', custom_extensions: [
           {vendor_name: 'WEIR', data: {snapshot: {over: 'SALE.sold_on', take: 'last'}}}]}]}
      """;

  /// Whoever holds a credential, at one MCP endpoint. Arguments are written as for [Agent#json].
  public record Person(Company company, String id, String credential, String endpoint) {
    public Person administering() {
      return new Person(company, id, credential, "/admin/mcp");
    }

    /// The answer. A refusal fails the test.
    @CanIgnoreReturnValue
    public JsonNode ask(String tool, String arguments, Object... values) {
      JsonNode result = call(tool, arguments, values);
      assertThat(result.path("isError").asBoolean()).as(result.toString()).isFalse();
      return result.path("structuredContent");
    }

    /// The refusal's code and message. An answer fails the test.
    public String refusal(String tool, String arguments, Object... values) {
      JsonNode result = call(tool, arguments, values);
      assertThat(result.path("isError").asBoolean()).as(result.toString()).isTrue();
      return result.at("/content/0/text").asString();
    }

    public List<String> tools() {
      return result(post("tools/list", Json.object()))
          .path("tools")
          .valueStream()
          .map(tool -> tool.path("name").asString())
          .toList();
    }

    public boolean isSignedIn() {
      return post("tools/list", Json.object()).statusCode() != 401;
    }

    public HttpResponse<String> post(String method, JsonNode params) {
      return send(
          "POST",
          endpoint,
          Agent.json("{jsonrpc: '2.0', id: 1, method: %s, params: %s}", method, params).toString());
    }

    public HttpResponse<String> send(String method, String path, String body) {
      return send(method, path, Map.of(), body);
    }

    public HttpResponse<String> send(
        String method, String path, Map<String, String> headers, String body) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(company.door.endpoint().resolve(path))
              .header("Content-Type", "application/json")
              .method(method, HttpRequest.BodyPublishers.ofString(body));
      headers.forEach(request::setHeader);
      if (!credential.isEmpty()) {
        request.header("Authorization", "Bearer " + credential);
      }
      return company.client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    }

    private JsonNode call(String tool, String arguments, Object... values) {
      return result(
          post(
              "tools/call",
              Agent.json("{name: %s, arguments: %s}", tool, Agent.json(arguments, values))));
    }

    private static JsonNode result(HttpResponse<String> response) {
      assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
      return Json.MAPPER.readTree(response.body()).required("result");
    }
  }

  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
  private final AtomicInteger names = new AtomicInteger();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Path folder;
  private final TestWeir weir;
  private final HttpDoor door;
  private final String database;

  public Company(Path folder) {
    this(folder, Map.of());
  }

  /// Settings go by their names in `weir.yml`.
  public Company(Path folder, Map<String, String> settings) {
    this.folder = folder;
    Map<String, String> all = new HashMap<>(settings);
    all.put("port", "0");
    weir = new TestWeir(folder, all, now::get);
    door = DoorWiring.serveHttp(weir.weir(), now::get);
    TABLES.forEach((table, csv) -> load("shop", table, csv));
    database = weir.weir().lakehouse().named(Caller.OWNER, "shop").id();
    weir.owner().ask("publish_semantic_model", in("name: 'trade', model: %s"), model());
  }

  public static ObjectNode model() {
    return (ObjectNode) Agent.json(MODEL);
  }

  /// Loads a table in place of any earlier one, and returns the database's id.
  @CanIgnoreReturnValue
  public String load(String databaseName, String table, String csv) {
    try {
      Path file = Files.writeString(folder.resolve(table + ".csv"), csv);
      Loader.Request request =
          new Loader.Request(
              file,
              databaseName,
              TableName.parse(table),
              Loader.Mode.REPLACE,
              Reading.withTypes(Map.of()));
      return new Loader(weir.weir().lakehouse(), weir.weir().temp())
          .load(Call.by(Caller.OWNER), request)
          .databaseId();
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  public Weir weir() {
    return weir.weir();
  }

  /// The workspace's owner, who does not come in over HTTP.
  public Agent owner() {
    return weir.owner();
  }

  public String database() {
    return database;
  }

  /// Arguments with the database put first.
  public String at(String arguments) {
    return "{database: '" + database + "'" + (arguments.isEmpty() ? "" : ", ") + arguments + "}";
  }

  /// Arguments with the database and the namespace `retail` put first.
  public String in(String arguments) {
    return at("namespace: ['retail']" + (arguments.isEmpty() ? "" : ", ") + arguments);
  }

  /// One that nothing else has.
  public String newName() {
    return "name" + names.incrementAndGet();
  }

  /// A new team's id.
  public String team() {
    return new Teams(weir().store()).create(newName(), "").id();
  }

  public Person member(String team, Role role) {
    return user(List.of(new Teams.Seat(team, role)), false);
  }

  public Person user(List<Teams.Seat> seats, boolean isPlatformAdmin) {
    return holder(
        new Users(weir().store())
            .add(new Users.NewUser(newName(), seats, AccessLevel.MEMBER, isPlatformAdmin)));
  }

  public Person holder(Caller.User user) {
    return new Person(this, user.id(), new Keys(weir().store()).create(user), "/mcp");
  }

  public Person guest() {
    return new Person(this, "guest", "", "/mcp");
  }

  /// Whoever has traded a share's `credentials` for a token, if they were good.
  public Optional<Person> outsider(JsonNode credentials) {
    String id = credentials.path("clientId").asString();
    return new ShareSecrets(weir().store(), now::get)
        .issue(id, credentials.path("clientSecret").asString())
        .map(issued -> new Person(this, id, issued.token(), "/mcp"));
  }

  public Instant now() {
    return now.get();
  }

  public void pass(Duration time) {
    now.updateAndGet(then -> then.plus(time));
  }

  @Override
  public void close() {
    client.shutdownNow();
    door.close();
    weir.close();
  }
}
