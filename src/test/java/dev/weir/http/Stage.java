package dev.weir.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.Company;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// A [Company] with a datasets project and grids, and one caller for each of [Who].
final class Stage implements AutoCloseable {
  /// Added to a name, it makes one that nothing has.
  static final String ABSENT = "_absent";

  static final String CONSOLE = "/console/api/";

  private static final Map<String, String> FORM =
      Map.of("Content-Type", "application/x-www-form-urlencoded");
  private static final Path GRIDS = Path.of("src/test/resources/cases/grids/data");
  private static final Pattern PROP = Pattern.compile("\\$(\\w+)");
  private static final Pattern UNSHARED =
      Pattern.compile("\\b(sales|salaries|recent|hr|trade|unshared)\\b");
  private static final Pattern NOT_THEIRS =
      Pattern.compile("(db|team|key)-\\p{XDigit}{32}|readers_own");
  private static final String COLUMNS =
      "schema: {type: 'struct', 'schema-id': 0, fields: [{id: 1, name: 'n', type: 'int', required:"
          + " false}]}";
  private static final String VIEW =
      """
      {name: '%s', %s, properties: {}, 'view-version': {'version-id': 1, 'schema-id': 0, 'timestamp-ms': 1, summary: {}, \
      'default-namespace': ['retail'], representations: [{type: 'sql', dialect: 'spark', sql: 'SELECT 1'}]}}\
      """;
  private static final String MODEL =
      "{kind: 'semantic-model', namespace: ['retail'], name: 'trade'}";
  private static final String OBJECTS =
      "[" + MODEL + ", {kind: 'view', namespace: ['retail'], name: 'recent'}]";
  private static final String ANSWER = "SELECT 42000 AS answer";

  /// @param mark as in a cell of `rights.txt`
  record Answer(String mark, String text) {}

  private final Company company;
  private final Users users;
  private final Map<Who, Company.Person> people = new EnumMap<>(Who.class);
  private final Map<Who, Map<String, String>> cookies = new EnumMap<>(Who.class);
  private final List<String> controlTables;
  private final String recipients;
  private final String outsidersSecret;

  Stage(Path folder) throws IOException, InterruptedException {
    company =
        new Company(
            Bakery.in(folder, "optional", ""),
            Map.of("allow_path", GRIDS.toAbsolutePath().toString()));
    users = new Users(weir().store());
    controlTables = controlTables();
    weir().datasets().orElseThrow().build(Call.by(Caller.OWNER));
    recipients = company.team();
    String governed = company.team();
    List<Teams.Seat> writer = List.of(new Teams.Seat(Company.OWNERS, Role.WRITER));
    people.put(Who.GUEST, company.guest());
    people.put(Who.IN_NO_TEAM, company.user(List.of(), false));
    people.put(Who.READER, company.member(Company.OWNERS, Role.READER));
    people.put(Who.WRITER, company.user(writer, false));
    people.put(Who.TEAM_ADMIN, company.member(Company.OWNERS, Role.ADMIN));
    people.put(Who.OTHER_TEAMS_ADMIN, company.member(company.team(), Role.ADMIN));
    people.put(Who.RECIPIENT, company.member(recipients, Role.ADMIN));
    people.put(Who.GOVERNED_RECIPIENT, company.member(governed, Role.ADMIN));
    people.put(
        Who.SERVICE,
        company.holder(
            users.addService(new Users.NewUser("job", writer, AccessLevel.MEMBER, false))));
    people.put(
        Who.DATASETS_ADMIN,
        company.holder(
            users.add(new Users.NewUser("analyst", List.of(), AccessLevel.ADMIN, false))));
    people.put(Who.PLATFORM_ADMIN, company.user(List.of(), true));

    model("unshared");
    inCatalog("POST", "/retail/views " + VIEW.formatted("recent", COLUMNS));
    JsonNode credentials =
        share("name: 'plain', external: true, recipient_team: %s, objects: " + OBJECTS, recipients)
            .path("credentials");
    outsidersSecret = credentials.path("clientSecret").asString();
    people.put(Who.OUTSIDE_PARTY, company.outsider(credentials).orElseThrow());
    share(
        "name: 'governed', governed_only: true, dimensions: ['STORE.town'], recipient_team: %s,"
            + " objects: ["
            + MODEL
            + "]",
        governed);
    person(Who.READER).ask("run_sql", "{sql: %s}", "CREATE TEMP VIEW readers_own AS " + ANSWER);
    people.keySet().forEach(this::openConsole);
  }

  /// Signs in to the console, whoever can. A new password ends none of these sessions.
  private void openConsole(Who who) {
    signIn(who)
        .headers()
        .firstValue("Set-Cookie")
        .ifPresent(cookie -> cookies.put(who, Map.of("Cookie", cookie.replaceFirst(";.*", ""))));
  }

  private HttpResponse<String> signIn(Who who) {
    return person(who)
        .send(
            "POST",
            CONSOLE + "session/key",
            Agent.json("{key: %s}", person(who).credential()).toString());
  }

  /// Those that only the console has.
  Collection<String> accountTools() {
    return Json.MAPPER
        .readTree(signIn(Who.PLATFORM_ADMIN).body())
        .requiredAt("/tools/account")
        .propertyNames();
  }

  Weir weir() {
    return company.weir();
  }

  /// Gives each `$word` its value, and makes what that stands for. `props` holds what has been
  /// made, for other callers to name too.
  String fill(String request, Who who, Map<String, String> props) {
    String name = props.computeIfAbsent("name", _ -> company.newName());
    return PROP.matcher(request)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1).startsWith("my")
                        ? own(found.group(1), who)
                        : props.computeIfAbsent(found.group(1), word -> prop(word, name))));
  }

  /// Whatever is made is called `name`.
  private String prop(String word, String name) {
    return switch (word) {
      case "db" -> company.database();
      case "team" -> Company.OWNERS;
      case "retail" -> "database: '%s', namespace: ['retail']".formatted(company.database());
      case "private" ->
          "database: '%s', namespace: ['hr', 'private']".formatted(company.database());
      case "grid" -> "geozarr_affine.zarr";
      case "objects" -> OBJECTS;
      case "document" -> Company.model().toString();
      case "change" ->
          "requirements: [], updates: [{action: 'set-properties', updates: {note: '%s'}}]"
              .formatted(name);
      case "newTable" -> "{name: '%s', %s}".formatted(name, COLUMNS);
      case "newView" -> VIEW.formatted(name, COLUMNS);
      case "spareTeam" -> company.team();
      case "spareUser" -> users.add(newUser(name)).id();
      case "spareUserName" -> users.add(newUser(name)).name();
      case "spareService" -> users.addService(newUser(name)).id();
      case "spareDb" ->
          company
              .owner()
              .ask("create_database", "{team: %s, name: %s}", Company.OWNERS, name)
              .path("id")
              .asString();
      case "sharedDb" -> sharedDatabase(name);
      case "spareShare" -> share("name: %s, objects: " + OBJECTS, name).at("/share/id").asString();
      case "spareModel" -> model(name);
      case "spareNamespace" ->
          inCatalog("POST", " {namespace: ['%s']}".formatted(name)).at("/namespace/0").asString();
      case "spareTable" -> made("/retail/tables " + prop("newTable", name), name);
      case "spareView" -> made("/retail/views " + prop("newView", name), name);
      case "droppedTable" -> dropped("/retail/tables/" + prop("spareTable", name));
      case "droppedView" -> dropped("/retail/views/" + prop("spareView", name));
      case "readersKey" -> own("myKey", Who.READER);
      case "link" -> link();
      default -> throw new AssertionError("$" + word + " means nothing");
    };
  }

  /// Who is no user, and so cannot have such a thing, sends a made-up one, or someone else's name.
  private String own(String word, Who who) {
    Company.Person person = person(who);
    Optional<Caller.User> user = users.withId(person.id()).map(Users.Account::user);
    return switch (word) {
      case "myId" -> person.id();
      case "mySecret" -> who == Who.OUTSIDE_PARTY ? outsidersSecret : person.credential();
      case "myName" -> user.map(Caller::name).orElseGet(this::someoneElse);
      case "myPassword" -> user.map(this::password).orElse("none");
      case "myKey" -> user.map(this::keyId).orElse("none");
      case "myHandle" ->
          who == Who.GUEST
              ? "none"
              : person.ask("run_sql", "{sql: %s}", ANSWER).path("table_handle").asString();
      default -> throw new AssertionError("$" + word + " means nothing");
    };
  }

  /// The same request, but that what is hidden from the caller is replaced by what does not exist.
  String aboutWhatIsAbsent(String request, Who who) {
    return (who.hasShare() && request.contains(company.database()) ? UNSHARED : NOT_THEIRS)
        .matcher(request)
        .replaceAll("$0" + ABSENT);
  }

  /// `request` is an endpoint, a tool and its arguments, or a method, a path and any body.
  Answer send(Who who, String request) {
    List<String> parts = Splitter.on(' ').limit(3).splitToList(request);
    String body = Iterables.get(parts, 2, "");
    if (request.startsWith("/")) {
      JsonNode call = Agent.json("{name: %s, arguments: %s}", parts.get(1), Agent.json(body));
      return ofTool(
          new Company.Person(company, "", person(who).credential(), parts.getFirst())
              .post("tools/call", call));
    }
    if (!body.startsWith("{")) {
      return of(person(who).send(parts.getFirst(), parts.get(1), FORM, body));
    }
    Map<String, String> headers =
        parts.get(1).startsWith(CONSOLE) && !parts.get(1).contains("/session/")
            ? cookies.getOrDefault(who, Map.of())
            : Map.of();
    return of(
        person(who).send(parts.getFirst(), parts.get(1), headers, Agent.json(body).toString()));
  }

  private static Answer of(HttpResponse<String> response) {
    return new Answer(
        response.statusCode() / 100 == 2 ? "ok" : String.valueOf(response.statusCode()),
        response.body());
  }

  private static Answer ofTool(HttpResponse<String> response) {
    if (response.statusCode() != 200) {
      return of(response);
    }
    JsonNode reply = Json.MAPPER.readTree(response.body());
    String text = reply.at("/result/content/0/text").asString(response.body());
    if (reply.has("result") && !reply.at("/result/isError").asBoolean()) {
      return new Answer("ok", text);
    }
    return new Answer(
        switch (text.replaceFirst("(?s):.*", "")) {
          case "unknown_tool" -> "-";
          case "forbidden", "unauthorized_access_to_dataset" -> "403";
          case "not_found", "unknown_table" -> "404";
          default -> "refused for another reason";
        },
        text);
  }

  /// The rows of the control database, but for those that every call adds, and the files of tables
  /// and builds.
  Set<String> stored() {
    Set<String> stored = new HashSet<>();
    for (String table : controlTables) {
      stored.addAll(
          weir()
              .store()
              .read(control -> control.list(row -> table + cells(row), "SELECT * FROM " + table)));
    }
    Stream.of(weir().workspace().warehouse(), weir().workspace().builds())
        .forEach(
            folder ->
                MoreFiles.fileTraverser()
                    .breadthFirst(folder)
                    .forEach(file -> stored.add(file.toString())));
    return stored;
  }

  private static List<String> cells(ResultSet row) throws SQLException {
    List<String> cells = new ArrayList<>();
    for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
      cells.add(String.valueOf(row.getString(column)));
    }
    return cells;
  }

  private static List<String> controlTables() throws IOException {
    return Pattern.compile("CREATE TABLE (?!audit|handle_numbers)(\\w+)")
        .matcher(
            Resources.toString(
                Resources.getResource(Store.class, "v1.sql"), StandardCharsets.UTF_8))
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  private Company.Person person(Who who) {
    return Objects.requireNonNull(people.get(who));
  }

  private static Users.NewUser newUser(String name) {
    return new Users.NewUser(name, List.of(), AccessLevel.MEMBER, false);
  }

  @CanIgnoreReturnValue
  private String model(String name) {
    company
        .owner()
        .ask("publish_semantic_model", company.in("name: %s, model: %s"), name, Company.model());
    return name;
  }

  @CanIgnoreReturnValue
  private JsonNode share(String arguments, Object... values) {
    return company.owner().ask("create_share", company.at(arguments), values);
  }

  private String sharedDatabase(String name) {
    String id = company.load(name, "main.numbers", "n\n1\n");
    company
        .owner()
        .ask(
            "create_share",
            "{database: %s, name: 'all', recipient_team: %s, objects: [{kind: 'table', namespace:"
                + " ['main'], name: 'numbers'}]}",
            id,
            recipients);
    return id;
  }

  /// `rest` follows the path of the namespaces.
  @CanIgnoreReturnValue
  private JsonNode inCatalog(String method, String rest) {
    Answer answer =
        send(
            Who.WRITER,
            "%s /iceberg/v1/%s/namespaces%s".formatted(method, company.database(), rest));
    assertThat(answer.mark).as(answer.text).isEqualTo("ok");
    return Json.MAPPER.readTree(answer.text);
  }

  private String made(String request, String name) {
    inCatalog("POST", request);
    return name;
  }

  /// Returns the metadata file that is left.
  private String dropped(String path) {
    String file = inCatalog("GET", path).path("metadata-location").asString();
    inCatalog("DELETE", path);
    return file;
  }

  private String link() {
    return person(Who.READER)
        .ask("export_table", "{name: 'readers_own'}")
        .path("url")
        .asString()
        .replaceFirst(".*/exports/", "");
  }

  private String keyId(Caller.User user) {
    Keys keys = new Keys(weir().store());
    List<Keys.Key> earlier = keys.list(user);
    String _ = keys.create(user);
    return keys.list(user).stream()
        .filter(key -> !earlier.contains(key))
        .findAny()
        .orElseThrow()
        .id();
  }

  private String someoneElse() {
    Caller.User user = users.add(newUser(company.newName()));
    String _ = password(user);
    return user.name();
  }

  /// Sets one whose hash took a single round, so that it is checked in no time.
  private String password(Caller.User user) {
    weir()
        .store()
        .write(
            control ->
                control.update(
                    "UPDATE users SET password_hash = ? WHERE id = ?",
                    "pbkdf2-sha256$1$salt$120fb6cffcf8b32c43e7225256c4f837a86548c92ccc35480805987cb70be17b",
                    user.id()));
    return "password";
  }

  @Override
  public void close() {
    company.close();
  }
}
