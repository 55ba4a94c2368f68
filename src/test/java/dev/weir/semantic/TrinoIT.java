package dev.weir.semantic;

import static dev.weir.semantic.Shop.dataset;
import static dev.weir.semantic.Shop.formulas;
import static dev.weir.semantic.Shop.model;
import static dev.weir.semantic.TwoEngines.QUERY;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Lists;
import dev.weir.access.AccessLevel;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.Relay;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.tool.Outcome;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Weir on a real Trino, which reads the tables through Weir's own catalog. DuckDB's answers, which
/// other tests hold to independent ones, are what Trino has to give.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TrinoIT {
  private static final List<String> ZONES =
      List.of("Europe/Amsterdam", "America/New_York", "Asia/Kolkata", "UTC");
  private static final List<String> GRAINS =
      List.of("hour", "day", "week", "month", "day", "quarter", "year");
  private static final List<String> KINDS =
      List.of("previous_period", "running_total", "previous_year", "rolling", "share_of_total");
  private static final List<String> CLOCK_CHANGES =
      List.of("2024-03-30", "2024-10-26", "2025-03-08", "2025-03-29", "2025-10-25", "2025-11-01");

  /// Where Trino's own function of the same name gives something else.
  private static final String TRAPS =
      """
      CONCAT(n // 2, ' ', n % -4, ' ', price % 0.7, ' ', price * n, ' ', nothing)
      price / 3 + n / 2
      CONCAT(CAST(real AS INT), ' ', CAST(price AS INT), ' ', CAST(real * 0.402 AS DECIMAL(9,2)))
      ROUND(real * 10.1, -1) + TRUNC(real * 1.234, 2) + TRUNC(n * 17, -1) + SIGN(real)
      CONCAT(real / real > 5, NULLIF(real, 2.5) = real, real * 'NaN'::DOUBLE > 5, real + 'NaN'::DOUBLE = 'NaN'::DOUBLE)
      CONCAT(GREATEST(n, nothing), LEAST(word, NULL, 'b'))
      CONCAT(UPPER(word), LOWER(word), '[', TRIM(word), ']', LTRIM(word, 'Z '), word < 'a', word > '\uFFFD')
      CONCAT(LEFT(word, n), '|', RIGHT(word, n), '|', SUBSTRING(word, n), '|', SUBSTRING(word, 2, n), '|', SUBSTRING(word, 0, 2))
      SPLIT_PART(word, ' ', n)
      REPLACE(word, '', 'x') || REGEXP_EXTRACT(word, '\\w+$') || REGEXP_REPLACE(word, '([a-z])\\S', '\\10$') || REGEXP_COUNT(word, '[\\d\\w]')
      CONCAT(seen, ' ', CAST(seen AS TIME), ' ', CAST(seen AS TIMESTAMPTZ), ' ', born + n, ' ', born - DATE '2024-01-01')
      CONCAT(DATEDIFF(week, born, seen), ' ', DATEDIFF(quarter, born, seen), ' ', DATEDIFF(hour, born, seen), ' ', DATEDIFF(year, seen, born))
      STRFTIME(seen, '%a %d %B %Y %H:%M:%S %%') || EXTRACT(ISODOW FROM born) || EXTRACT(DOW FROM born) || EXTRACT(ISOYEAR FROM born)
      EPOCH(seen) % 1000 + EPOCH(seen - TIMESTAMP '2024-05-15 00:00:00') % 1000
      seen - INTERVAL '1 month 2 days 3 hours' + INTERVAL (n) DAY
      seen AT TIME ZONE 'Europe/Amsterdam'
      born > '2024-01-01' AND n IN ('7', 8) AND word <> 'x'
      CASE WHEN n > 1 THEN NULL END
      EPOCH(CAST(seen AS TIME))
      CONCAT(SQRT(n) IS NULL, LN(n) IS NULL, DATEDIFF(millisecond, born, seen), SUBSTRING(word, -9, 5))
      """;

  private static final String AGGREGATE_TRAPS =
      """
      AVG(pay)
      SUM(id * 2000000000000000000) // 7
      COUNT_IF(id > 9)
      COUNT_IF(pay > 9) FILTER (WHERE id = 3)
      MAX(IF(id = 2, 'NaN'::DOUBLE, id)) > 9
      MEDIAN(pay) FILTER (WHERE id = 3)
      SUM(id) / COUNT(*)
      """;

  @AutoClose private TwoEngines both;
  private Shop shop;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    both = new TwoEngines(folder);
    shop = both.shop;
    shop.load(
        "samples",
        """
        id:int, n:int, price:decimal(6,3), real:double, word:string, born:date, seen:timestamp, nothing:int
        1,7,-2.125,2.5,Zoë Li,2024-02-29,2024-05-15 13:45:30.25,
        2,2,0.500,3.5,"\tstraße é ",2024-12-29,2024-10-27 02:30:00,4
        3,0,12.345,0.25,😀 a b,2021-01-03,2024-03-31 02:30:00.000001,
        4,-1,1.005,1.5,ab,1969-12-31,1969-12-31 23:59:59.5,
        5,,,,,,,
        """);
    shop.load("four", "id:int, team:string, pay:decimal(6,2)\n1,a,1.01\n2,a,1.02\n3,b,\n4,b,1.02");
  }

  @TestFactory
  Stream<DynamicTest> everySemanticCase() throws IOException {
    return RetailTest.casesAskedOf(both.onTrino.owner(), shop.database());
  }

  @TestFactory
  Stream<DynamicTest> rowFunctionsAgree() throws Exception {
    return inBatches(
        Stream.concat(required("aRowFunction"), TRAPS.lines()),
        4,
        batch -> {
          shop.publish(
              model(
                  "datasets: [%s], metrics: %s",
                  dataset("T", "samples", List.of("id"), named("x", batch, "id")),
                  formulas("rows = COUNT(T.id)")));
          both.assertAgree(
              batch.toString(), "model: 'm', metrics: ['rows'], dimensions: %s", dimensions(batch));
        });
  }

  @TestFactory
  Stream<DynamicTest> aggregatesAgree() throws Exception {
    return inBatches(
        Stream.concat(required("anAggregateAloneAndOverAWindow"), AGGREGATE_TRAPS.lines()),
        5,
        batch -> {
          shop.publish(
              model(
                  "datasets: [%s], metrics: %s",
                  dataset("T", "four", List.of("id"), "id"), formulas(named("y", batch))));
          both.assertAgree(batch.toString(), "model: 'm', metrics: %s", names("y", batch));
        });
  }

  @TestFactory
  Stream<DynamicTest> windowsAgreeOverRowsAndOverGroups() throws Exception {
    return inBatches(
        Stream.concat(
            required("aWindowOverRowsAndOverGroups"),
            required("anAggregateAloneAndOverAWindow").map(each -> each + " OVER ()")),
        4,
        batch -> {
          List<String> overGroups =
              batch.stream()
                  .map(
                      each ->
                          each.replace("(*)", "(id)")
                              .replaceAll("\\b(id|team|pay)\\b", "MAX(T.$1)"))
                  .toList();
          shop.publish(
              model(
                  "datasets: [%s], metrics: %s",
                  dataset("T", "four", List.of("id"), named("x", batch, "id")),
                  formulas(named("y", overGroups))));
          both.assertAgree(
              batch.toString(),
              "model: 'm', metrics: %s, dimensions: %s",
              names("y", batch),
              dimensions(batch));
        });
  }

  @TestFactory
  Stream<DynamicTest> generatedCalculationsAgreeAroundChangesOfTheClocks() throws Exception {
    Random random = new Random(11);
    shop.load(
        "facts",
        "shop:string, at:timestamptz, units:int, price:decimal(6,2)\n"
            + Stream.generate(
                    () ->
                        Stream.of(
                                "s" + random.nextInt(2),
                                Instant.parse(
                                        CLOCK_CHANGES.get(random.nextInt(CLOCK_CHANGES.size()))
                                            + "T18:00:00.000001Z")
                                    .plusSeconds(2700L * random.nextInt(24)),
                                random.nextInt(6),
                                random.nextInt(900) / 100.0)
                            .map(cell -> random.nextInt(12) == 0 ? "" : cell.toString())
                            .collect(Collectors.joining(",")))
                .limit(400)
                .collect(Collectors.joining("\n")));
    List<JsonNode> metrics =
        formulas(
            "units = SUM(F.units)",
            "kinds = COUNT(DISTINCT F.units) + COUNT(*) // 2",
            "mean = AVG(F.price)",
            "middle = MEDIAN(F.price)",
            "ratio = SUM(F.price) / COUNT(*)",
            "stock = SUM(F.units)");
    ((ObjectNode) metrics.getLast())
        .set(
            "custom_extensions",
            json("[{vendor_name: 'WEIR', data: {snapshot: {over: 'F.at', take: 'last'}}}]"));
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("F", "facts", List.of(), "at", "shop"), metrics));
    return IntStream.range(0, 22)
        .mapToObj(
            number -> {
              String metric = metrics.get(number % metrics.size()).get("name").asString();
              String grain = GRAINS.get(number % GRAINS.size());
              String kind = KINDS.get(number % KINDS.size());
              LocalDate from = LocalDate.parse(CLOCK_CHANGES.get(2 + random.nextInt(4)));
              String question =
                  "model: 'm', metrics: ['%s'], time_zone: '%s', dimensions: [{field: 'F.at', grain: '%s'}%s], fill_gaps: %s, calculations: [{metric: '%1$s', kind: '%s', periods: %d}], filters: [%s], limit: 200"
                      .formatted(
                          metric,
                          ZONES.get(random.nextInt(ZONES.size())),
                          grain,
                          random.nextBoolean() ? ", {field: 'F.shop'}" : "",
                          random.nextInt(3) == 0,
                          kind,
                          kind.equals("rolling") ? 3 : 1,
                          grain.equals("hour")
                              ? "{field: 'F.at', op: 'between', values: ['%s', '%s']}"
                                  .formatted(from, from.plusDays(2))
                              : "");
              return dynamicTest(
                  question,
                  () -> assertThat(both.assertAgree(question, question).get("rows")).isNotEmpty());
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          APPROX_COUNT_DISTINCT(id) ; APPROX_COUNT_DISTINCT
          MAX(TRY_CAST(team AS INT)) ; TRY_CAST from text
          MAX(CAST(id / 2 AS VARCHAR)) ; CAST from double to string
          COUNT_IF(REGEXP_LIKE(team, '\\bx')) ; REGEXP_LIKE with '\\b'
          """)
  void aFunctionWithNoExactEquivalentIsRefusedByName(String formula, String name) throws Exception {
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("T", "four", List.of("id"), "id"), formulas("y = " + formula)));
    assertThat(both.refusal("model: 'm', metrics: ['y']"))
        .startsWith("unsupported_on_trino")
        .contains(name);
  }

  @Test
  void aHandleHasAllGroupsOfTheSnapshotThatItsAnswerNamed() throws Exception {
    shop.load(
        "many",
        "id:int\n"
            + IntStream.rangeClosed(1, 6000)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining("\n")));
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("T", "many", List.of("id"), "id"), formulas("total = SUM(T.id)")));
    String question = "model: 'm', metrics: ['total'], dimensions: [{field: 'T.id'}], limit: 2";
    JsonNode all = both.assertAgree("all", question);
    JsonNode few =
        both.assertAgree("few", question + ", filters: [{field: 'T.id', op: '<=', value: 10}]");
    assertThat(both.ask(QUERY, question).get("rows")).isEqualTo(all.get("rows"));
    assertThat(
            both.cluster.rows(
                "SELECT 1 FROM system.runtime.queries WHERE source = 'weir:owner' AND query LIKE"
                    + " 'SELECT%"
                    + both.catalog
                    + "%many%'"))
        .as("the second answer came from the cache")
        .hasSize(1);
    shop.load("many", "id:int\n7");

    assertThat(
            both.onTrino
                .owner()
                .ask(
                    "run_sql",
                    "{sql: %s}",
                    "SELECT count(*) AS groups, sum(total) AS total, (SELECT sum(total) FROM %s) AS few FROM %s"
                        .formatted(
                            few.get("table_handle").asString(), all.get("table_handle").asString()))
                .get("rows"))
        .isEqualTo(json("[{groups: 6000, total: 18003000, few: 55}]"));
    assertThat(both.ask(QUERY, question).get("rows")).isEqualTo(json("[[7, 7]]"));
  }

  @Test
  void previewsAgreeOnEveryTypeAlsoAfterColumnsHaveSwappedNames() throws Exception {
    String table = both.catalogFor("loader", Role.WRITER) + ".retail.kinds";
    for (String statement :
        List.of(
            """
            CREATE TABLE # AS SELECT 1 a, 2 b, true yes, REAL '0.1' f, 1e300 d, DECIMAL '-1.50' money, X'00ff' bytes, TIME '01:02:03.000004' t,
              TIMESTAMP '2025-03-30 02:30:00.123456 Asia/Kolkata' moment, UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' u, ARRAY['x', NULL] items,
              MAP(ARRAY[3], ARRAY[DATE '2025-01-01']) pairs, CAST(ROW(1, 'é') AS ROW(x int, y varchar)) nested\
            """,
            "ALTER TABLE # RENAME COLUMN a TO c",
            "ALTER TABLE # RENAME COLUMN b TO a",
            "ALTER TABLE # ADD COLUMN b date")) {
      List<JsonNode> _ = both.cluster.rows(statement.replace("#", table));
    }
    JsonNode preview = both.ask("preview_rows", "table: 'kinds'");
    assertThat(preview.get("rows"))
        .isEqualTo(shop.ask("preview_rows", "table: 'kinds'").get("rows"))
        .hasSize(1);
    assertThat(
            both.onTrino
                .owner()
                .ask(
                    "run_sql",
                    "{sql: %s}",
                    "SELECT a, b, nested.y FROM " + preview.get("table_handle").asString())
                .get("rows"))
        .isEqualTo(json("[{a: 2, b: null, y: 'é'}]"));
    assertThatThrownBy(() -> both.cluster.rows("DELETE FROM " + both.catalog + ".retail.kinds"))
        .as("Weir's own account only reads")
        .isInstanceOf(IOException.class);
    assertThat(shop.ask("preview_rows", "table: 'kinds'").get("rows")).hasSize(1);
  }

  @Test
  void aCallersTextStaysTextAndIsCheckedForItsSpelling() {
    String question =
        "model: 'retail', metrics: ['lines'], filters: [{field: 'STORE.name', op: 'in', values:"
            + " %s}]";
    List<String> names = List.of("Brinck", "') OR 1=1 -- ? \\");
    assertThat(both.assertAgree("text", question, names).get("warnings"))
        .isEqualTo(shop.ask(QUERY, question, names).get("warnings"))
        .hasSize(2);
  }

  @Test
  void rightsAreCheckedFirstAndTrinoLogsTheCaller() throws Exception {
    Agent admin = both.onTrino.owner();
    Store store = both.onTrino.weir().store();
    String team =
        new Agent(both.onTrino.weir().adminToolbox(Door.COMMAND_LINE), admin.call())
            .ask("create_team", "{name: 'partners'}")
            .findValue("id")
            .asString();
    Caller.User ana =
        new Users(store).add(new Users.NewUser("ana", Role.READER, AccessLevel.MEMBER, false));
    new Teams(store).seat(ana, List.of(new Teams.Seat(team, Role.READER)));
    Agent recipient = both.onTrino.agent(ana, Door.HTTP);
    String question = "model: 'retail', metrics: ['revenue']";
    String logged =
        "SELECT query FROM system.runtime.queries WHERE source = 'weir:ana' AND \"user\" = 'weir'"
            + " AND query LIKE '%"
            + both.catalog
            + "%'";
    String brink = "[{field: 'STORE.name', op: '=', value: 'Brink'}]";

    assertThat(recipient.refusal(QUERY, shop.in(question))).startsWith("not_found");
    admin.ask(
        "create_share",
        "{database: %s, name: 'brink', recipient_team: %s, governed_only: true, objects: [{kind:"
            + " 'semantic-model', namespace: ['retail'], name: 'retail'}], dimensions:"
            + " ['SALE.channel'], row_filters: "
            + brink
            + "}",
        shop.database(),
        team);
    assertThat(recipient.refusal("preview_rows", shop.in("table: 'sales'"))).contains("not shared");
    assertThat(both.cluster.rows(logged)).isEmpty();

    JsonNode answer = recipient.ask(QUERY, shop.in(question));
    assertThat(answer.get("rows"))
        .isEqualTo(shop.ask(QUERY, question + ", filters: " + brink).get("rows"))
        .isNotEqualTo(shop.ask(QUERY, question).get("rows"));
    assertThat(answer.toString()).doesNotContain("Brink", both.catalog);
    assertThat(both.cluster.rows(logged)).isNotEmpty();
  }

  @Test
  void theSizeOfTheScanChoosesTheEngine() throws Exception {
    shop.load("parts", "id:int\n1\n2");
    shop.append("parts", "id:int\n3\n4");
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("T", "parts", List.of("id"), "id"),
            formulas("total = SUM(T.id)", "about = APPROX_COUNT_DISTINCT(T.id)")));
    try (TestWeir weir = both.weir("", Map.of("trino_scan_rows", "3"))) {
      Function<String, String> sql =
          question ->
              weir.owner().ask(QUERY, shop.in("model: 'm', " + question)).get("sql").asString();
      assertThat(sql.apply("metrics: ['total']")).contains(both.catalog);
      assertThat(sql.apply("metrics: ['total'], filters: [{field: 'T.id', op: '>', value: 2}]"))
          .doesNotContain(both.catalog);
      assertThat(sql.apply("metrics: ['about']"))
          .as("what only DuckDB can work out")
          .doesNotContain(both.catalog);
    }
  }

  @Test
  void aFailureIsNeverQuoted() throws Exception {
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("T", "samples", List.of("id"), "id"), formulas("y = SUM(CAST(word AS INT))")));
    assertThat(both.refusal("model: 'm', metrics: ['y']"))
        .contains("query_failed", "could not be converted")
        .doesNotContain("Zoë", "Cannot cast");
  }

  @Test
  void aQueryHoldsASlotReportsProgressAndStopsInTrinoWhenCancelled() throws Exception {
    shop.load(
        "slow",
        "id:int\n"
            + IntStream.range(0, 40_000)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining("\n")));
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("T", "slow", List.of("id"), "id", "x = MEDIAN(id) OVER (ORDER BY id)"),
            formulas("y = SUM(T.x)")));
    String logged =
        "SELECT coalesce(error_code, state) FROM system.runtime.queries WHERE source = 'weir:owner'"
            + " AND query LIKE '%"
            + both.catalog
            + "%slow%'";
    try (TestWeir weir =
        both.weir(":always", Map.of("trino_slots", "1", "query_wait_seconds", "0"))) {
      CountDownLatch reported = new CountDownLatch(1);
      CompletableFuture<String> refusal = new CompletableFuture<>();
      Thread caller =
          Thread.ofPlatform()
              .start(
                  () ->
                      refusal.complete(
                          weir.owner()
                              .watching(_ -> reported.countDown())
                              .refusal(QUERY, shop.in("model: 'm', metrics: ['y']"))));
      assertThat(reported.await(2, TimeUnit.MINUTES)).isTrue();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> both.cluster.rows(logged).equals(List.of(json("['RUNNING']"))));
      assertThat(weir.owner().refusal("preview_rows", shop.in("table: 'four'"))).startsWith("busy");

      caller.interrupt();
      assertThat(refusal.get(1, TimeUnit.MINUTES)).startsWith("cancelled");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> both.cluster.rows(logged).equals(List.of(json("['USER_CANCELED']"))));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  !(weir.owner().attempt("preview_rows", shop.in("table: 'four'"))
                      instanceof Outcome.Refused));
    }
  }

  @Test
  void whenTrinoIsDownTheCallerIsToldSo() throws Exception {
    try (Relay relay = new Relay(both.cluster.address());
        TestWeir weir =
            both.weir(
                ":always",
                Map.of("trino_url", relay.address().toString(), "trino_timeout_seconds", "2"))) {
      for (Relay.Line line : List.of(Relay.Line.CUT, Relay.Line.SILENT)) {
        relay.set(line);
        assertThat(weir.owner().refusal(QUERY, shop.in("model: 'retail', metrics: ['lines']")))
            .startsWith("trino_unavailable")
            .contains("Trino", "down")
            .doesNotContain("127.0.0.1");
      }
    }
  }

  private interface Check {
    void run(List<String> batch) throws Exception;
  }

  /// A query costs Trino about as much for five formulas as for one.
  private static Stream<DynamicTest> inBatches(Stream<String> formulas, int size, Check check) {
    return Lists.partition(formulas.toList(), size).stream()
        .map(batch -> dynamicTest(batch.toString(), () -> check.run(batch)));
  }

  /// The formulas of one of [RequiredFunctionsTest]'s tables.
  private static Stream<String> required(String test) throws NoSuchMethodException {
    return RequiredFunctionsTest.class
        .getDeclaredMethod(test, String.class, String.class)
        .getAnnotation(CsvSource.class)
        .textBlock()
        .lines()
        .map(line -> line.substring(0, line.lastIndexOf(';')).strip());
  }

  private static List<String> names(String prefix, List<String> batch) {
    return IntStream.range(0, batch.size()).mapToObj(index -> prefix + index).toList();
  }

  private static String[] named(String prefix, List<String> batch, String... others) {
    return Stream.concat(
            Stream.of(others),
            IntStream.range(0, batch.size())
                .mapToObj(index -> prefix + index + " = " + batch.get(index)))
        .toArray(String[]::new);
  }

  private static List<JsonNode> dimensions(List<String> batch) {
    return Stream.concat(Stream.of("id"), names("x", batch).stream())
        .map(name -> json("{field: %s}", "T." + name))
        .toList();
  }
}
