package dev.weir.cli;

import static dev.weir.testing.Agent.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Membership;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Reading;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.DatabaseServer;
import dev.weir.testing.SeaweedFs;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Two `weir serve` processes with folders of their own, on one real PostgreSQL and one real S3.
class ReplicasIT {
  private static final String SALES = "{kind: 'table', namespace: ['retail'], name: 'sales'}";

  @TempDir private static Path folder;
  @AutoClose private static TestWeir operator;
  private static final Map<String, String> settings = new HashMap<>();
  private static final List<Process> processes = new CopyOnWriteArrayList<>();
  private static String database;
  private static String team;
  private static String anasKey;
  private static String bensKey;
  private static Replica first;
  private static Replica second;

  private record Replica(Process process, URI endpoint) {
    JsonNode ask(String key, String tool, String arguments, Object... values)
        throws IOException, InterruptedException {
      try (Client client = Client.overHttp(endpoint, key, Era.STATELESS)) {
        return client.answer(tool, json(arguments, values));
      }
    }

    JsonNode sql(String key, String sql) throws IOException, InterruptedException {
      return ask(key, "run_sql", "{sql: %s}", sql);
    }

    String get(String link) throws IOException {
      try (InputStream body = endpoint.resolve(URI.create(link).getPath()).toURL().openStream()) {
        return new String(body.readAllBytes(), UTF_8);
      }
    }
  }

  @BeforeAll
  static void start() throws Exception {
    settings.putAll(SeaweedFs.shared().settings("replicas"));
    settings.put("control_database", DatabaseServer.controlDatabase(folder));
    settings.put("shared_scratch", "s3://" + SeaweedFs.BUCKET + "/replicas-scratch");
    operator = new TestWeir(Files.createDirectory(folder.resolve("operator")), settings);
    database = load(3);
    team = new Teams(operator.weir().store()).create("finance", "").id();
    anasKey = key("ana", Membership.DEFAULT_TEAM);
    bensKey = key("ben", team);
    first = replica();
    second = replica();
  }

  @AfterAll
  static void stop() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void aCommitAndAPublishOnOneHoldOnTheOtherAtItsNextCall() throws Exception {
    String question = in("model: 'trade', metrics: ['revenue']");
    load(3);
    first.ask(
        anasKey,
        "publish_semantic_model",
        in("name: 'trade', model: %s"),
        model("SUM(SALE.amount)"));
    assertThat(second.ask(anasKey, "query_semantic_model", question).path("rows"))
        .isEqualTo(json("[[3]]"));

    first.ask(
        anasKey,
        "publish_semantic_model",
        in("name: 'trade', model: %s, entity_version: 1"),
        model("MAX(SALE.amount)"));
    assertThat(second.ask(anasKey, "query_semantic_model", question).path("rows"))
        .isEqualTo(json("[[2]]"));

    load(500);
    assertThat(second.ask(anasKey, "query_semantic_model", question).path("rows"))
        .isEqualTo(json("[[499]]"));
    String all =
        first
            .ask(
                anasKey,
                "query_semantic_model",
                in("model: 'trade', metrics: ['revenue'], dimensions: [{field: 'SALE.amount'}]"))
            .path("table_handle")
            .asString();
    assertThat(second.sql(anasKey, "SELECT count(*) AS n FROM " + all).at("/rows/0/n").asInt())
        .isEqualTo(500);
  }

  @Test
  void anAnswerIsGivenThoughAllItsGroupsWouldNotFitTheQuota() throws Exception {
    load(6000);
    Map<String, String> small = new HashMap<>(settings);
    small.put("scratch_disk", "1KB");
    try (TestWeir replica = new TestWeir(Files.createTempDirectory(folder, "small"), small)) {
      Agent cy = replica.user("cy", Role.WRITER);
      cy.ask(
          "publish_semantic_model",
          in("name: 'wide', model: %s"),
          ((ObjectNode) model("MAX(SALE.amount)")).put("name", "wide"));

      JsonNode answer =
          cy.ask(
              "query_semantic_model",
              in("model: 'wide', metrics: ['revenue'], dimensions: [{field: 'SALE.amount'}]"));

      assertThat(answer.path("rows")).hasSize(100);
      assertThat(cy.refusal("run_sql", "{sql: %s}", "FROM " + handle(answer)))
          .startsWith("quota_exceeded");
    }
  }

  @Test
  void tablesViewsVariablesAndExportsMadeOnOneWorkOnTheOther() throws Exception {
    String large =
        handle(
            first.sql(
                anasKey, "SELECT range AS n, md5(range::VARCHAR) AS text FROM range(100000)"));
    first.sql(
        anasKey,
        "CREATE TEMP TABLE limits AS SELECT 170141183460469231731687303715884105727 AS huge, 10 AS"
            + " most");
    first.sql(anasKey, "SET VARIABLE step = 2");
    first.sql(
        anasKey,
        "CREATE TEMP VIEW few AS SELECT n FROM "
            + large
            + ", limits WHERE n < most AND n % getvariable('step') = 0");
    String link = first.ask(anasKey, "export_table", "{name: %s}", large).path("url").asString();

    assertThat(second.sql(anasKey, "SELECT sum(n) AS total FROM few").at("/rows/0/total").asInt())
        .isEqualTo(20);
    assertThat(second.sql(anasKey, "FROM limits").at("/rows/0/huge").asString()).endsWith("105727");
    assertThat(second.ask(anasKey, "list_tables", "{}").findValuesAsString("table_name"))
        .contains(large, "few", "limits");
    assertThat(second.get(link).lines()).hasSize(100_001);
    assertThatThrownBy(() -> second.sql(anasKey, "CREATE TEMP TABLE limits AS SELECT 1"))
        .hasMessageContaining("limits");
    assertThatThrownBy(() -> second.sql(bensKey, "FROM few"))
        .hasMessageContaining("no scratch table");

    second.sql(anasKey, "CREATE OR REPLACE TEMP TABLE limits AS SELECT 4 AS most");

    assertThat(first.sql(anasKey, "SELECT sum(n) AS total FROM few").at("/rows/0/total").asInt())
        .isEqualTo(2);
  }

  @Test
  void aRevocationOnOneEndsHandlesAndLinksOnBoth() throws Exception {
    JsonNode share =
        first.ask(
            anasKey,
            "create_share",
            "{database: %s, name: 'for-finance', recipient_team: %s, objects: [" + SALES + "]}",
            database,
            team);
    String read = handle(second.ask(bensKey, "preview_rows", in("table: 'sales'")));
    String derived = handle(first.sql(bensKey, "FROM " + read));
    String link = second.ask(bensKey, "export_table", "{name: %s}", derived).path("url").asString();
    assertThat(first.get(link)).startsWith("amount");

    first.ask(
        anasKey,
        "delete_share",
        "{database: %s, share: %s, confirm_name: 'for-finance'}",
        database,
        share.at("/share/id"));

    for (Replica replica : List.of(second, first)) {
      assertThatThrownBy(() -> replica.sql(bensKey, "FROM " + derived))
          .hasMessageContaining("expired");
      assertThatThrownBy(() -> replica.ask(bensKey, "preview_rows", in("table: 'sales'")))
          .hasMessageContaining("list_databases");
      assertThatThrownBy(() -> replica.get(link)).isInstanceOf(FileNotFoundException.class);
    }
  }

  @Test
  void aKillUnderLoadLosesNothingThatWasAcknowledged() throws Exception {
    Replica doomed = replica();
    Map<String, Integer> handles = new ConcurrentHashMap<>();
    Queue<String> databases = new ConcurrentLinkedQueue<>();
    AtomicInteger numbers = new AtomicInteger();
    AtomicInteger byDoomed = new AtomicInteger();
    Function<Replica, Callable<Void>> work =
        replica ->
            () -> {
              while (doomed.process().isAlive()) {
                int number = numbers.incrementAndGet();
                assertThat(
                        handles.put(
                            handle(replica.sql(anasKey, "SELECT " + number + " AS n")), number))
                    .isNull();
                databases.add(
                    replica
                        .ask(
                            anasKey,
                            "create_database",
                            "{team: %s, name: %s}",
                            Membership.DEFAULT_TEAM,
                            "db-" + number)
                        .path("id")
                        .asString());
                if (replica.equals(doomed) && byDoomed.incrementAndGet() == 20) {
                  doomed.process().destroyForcibly();
                }
              }
              return null;
            };
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<Future<Void>> callers =
          threads.invokeAll(
              Stream.of(second, second, doomed, doomed, doomed, doomed).map(work).toList());
      callers.get(0).get();
      callers.get(1).get();
    }

    assertThat(byDoomed).hasValueGreaterThanOrEqualTo(20);
    assertThat(first.ask(anasKey, "list_databases", "{}").findValuesAsString("id"))
        .containsAll(databases);
    for (Map.Entry<String, Integer> made : handles.entrySet()) {
      assertThat(first.sql(anasKey, "FROM " + made.getKey()).at("/rows/0/n").asInt())
          .isEqualTo(made.getValue());
    }
  }

  /// The call waits for a lock of the test's, so it is certain to be running when the signal comes.
  @Test
  void aStoppedReplicaTurnsNewRequestsAwayAndFinishesThoseThatRun() throws Exception {
    Replica leaving = replica();
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<JsonNode> running =
          operator
              .weir()
              .store()
              .write(
                  _ -> {
                    Future<JsonNode> call =
                        threads.submit(
                            () ->
                                leaving.ask(
                                    anasKey,
                                    "create_database",
                                    "{team: %s, name: 'last'}",
                                    Membership.DEFAULT_TEAM));
                    await()
                        .atMost(Duration.ofMinutes(1))
                        .until(
                            () ->
                                DatabaseServer.shared()
                                        .number("SELECT count(*) FROM pg_locks WHERE NOT granted")
                                    > 0);
                    leaving.process().toHandle().destroy();
                    await()
                        .atMost(Duration.ofMinutes(1))
                        .untilAsserted(
                            () ->
                                assertThatThrownBy(() -> leaving.get("/health"))
                                    .hasMessageContaining("503"));
                    return call;
                  });

      assertThat(running.get().path("name").asString()).isEqualTo("last");
      assertThat(leaving.process().waitFor()).isEqualTo(143);
    }
  }

  private static Replica replica() throws IOException {
    Path own = Files.createTempDirectory(folder, "replica");
    ProcessBuilder builder =
        new ProcessBuilder(
                WeirProcess.command(
                    "serve",
                    "--port",
                    0,
                    "-w",
                    own,
                    "--temp-folder",
                    Files.createTempDirectory(folder, "temp")))
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(SeaweedFs.ENVIRONMENT);
    settings.forEach(
        (name, value) -> builder.environment().put("WEIR_" + name.toUpperCase(Locale.ROOT), value));
    Process process = builder.start();
    processes.add(process);
    return new Replica(
        process,
        URI.create(process.inputReader(UTF_8).readLine().replace("Weir serves MCP at ", "")));
  }

  /// The amounts from 0, in place of any earlier ones.
  @CanIgnoreReturnValue
  private static String load(int rows) throws IOException, InterruptedException {
    Path file =
        Files.writeString(
            folder.resolve("sales.csv"),
            IntStream.range(0, rows)
                .mapToObj(Integer::toString)
                .collect(joining("\n", "amount\n", "\n")));
    return new Loader(operator.weir().lakehouse(), operator.weir().temp())
        .load(
            Call.by(Caller.OWNER),
            new Loader.Request(
                file,
                "shop",
                TableName.parse("retail.sales"),
                Loader.Mode.REPLACE,
                Reading.withTypes(Map.of())))
        .databaseId();
  }

  private static String key(String name, String ofTeam) {
    Store store = operator.weir().store();
    return new Keys(store)
        .create(
            new Users(store)
                .add(
                    new Users.NewUser(
                        name,
                        List.of(new Teams.Seat(ofTeam, Role.ADMIN)),
                        AccessLevel.MEMBER,
                        true)));
  }

  private static JsonNode model(String revenue) {
    return json(
        """
        {name: 'trade', description: 'Trade.', ai_context: 'Ask.',
         datasets: [{name: 'SALE', source: 'l.retail.sales', fields: [{name: 'amount', expression: 'amount'}]}],
         metrics: [{name: 'revenue', description: 'Unit: euro.', expression: %s}]}
        """,
        revenue);
  }

  private static String in(String arguments) {
    return "{database: '" + database + "', namespace: ['retail'], " + arguments + "}";
  }

  private static String handle(JsonNode answer) {
    return answer.required("table_handle").asString();
  }
}
