package dev.weir.lakehouse;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Role;
import dev.weir.store.Ids;
import dev.weir.testing.Company;
import dev.weir.testing.Company.Person;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SharesTest {
  private static final String SALES = "{kind: 'table', namespace: ['retail'], name: 'sales'}";
  private static final String STORES = "{kind: 'table', namespace: ['retail'], name: 'stores'}";
  private static final String TRADE =
      "{kind: 'semantic-model', namespace: ['retail'], name: 'trade'}";

  @TempDir private static Path folder;
  @AutoClose private static Company company;
  private static Person admin;

  private String team;
  private Person recipient;

  @BeforeAll
  static void open() {
    company = new Company(folder);
    admin = company.member(Company.OWNERS, Role.ADMIN);
  }

  @BeforeEach
  void startWithoutShares() {
    admin.ask("list_shares", company.at("")).path("shares").forEach(SharesTest::delete);
    team = company.team();
    recipient = company.member(team, Role.ADMIN);
  }

  @Test
  void aRecipientSeesOnlyTheSharedObjectsAndTheNamespacesAboveThem() {
    JsonNode made =
        toTeam(
            "objects: [{kind: 'table', namespace: ['hr', 'private'], name: 'salaries'}, "
                + STORES
                + "]");

    assertThat(made.propertyNames()).containsExactly("share", "addedTables", "warnings");
    assertThat(made.at("/share/external").asBoolean()).isFalse();
    assertThat(recipient.ask("list_databases", "{}").path("sharedDatabases"))
        .containsExactly(
            json(
                """
                {id: %s, name: 'shop', team: %s, environment: 'development', description: '',
                 ownerTeamName: 'default', sharedWithTeam: %s, shared: true, readOnly: true}
                """,
                company.database(), Company.OWNERS, team));
    assertThat(recipient.ask("list_namespaces", company.at("namespace: ['hr']")).path("namespaces"))
        .isEqualTo(json("[['hr', 'private']]"));
    assertThat(
            recipient.ask("list_tables", company.in("")).path("tables").findValuesAsString("name"))
        .containsExactly("stores");
    assertThat(recipient.ask("list_semantic_models", company.in("")).path("semanticModels"))
        .isEmpty();
    assertThat(recipient.ask("preview_rows", company.in("table: 'stores'")).path("rows"))
        .hasSize(4);
    assertThat(recipient.ask("list_received_shares", "{}").at("/shares/0/databaseName").asString())
        .isEqualTo("shop");
    assertThat(recipient.refusal("rename_database", company.at("name: 'mine'")))
        .contains("read-only", "'default'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          describe_table          | namespace: ['retail'], table: 'sales'                     | namespace: ['retail'], table: 'sale'
          preview_rows            | namespace: ['retail'], table: 'sales'                     | namespace: ['retail'], table: 'storez'
          describe_view           | namespace: ['retail'], view: 'sales'                      | namespace: ['retail'], view: 'sale'
          list_tables             | namespace: ['hr', 'private']                              | namespace: ['hr', 'privat']
          list_namespaces         | namespace: ['hr']                                         | namespace: ['h']
          list_semantic_models    | namespace: ['hr']                                         | namespace: ['h']
          describe_semantic_model | namespace: ['retail'], model: 'trade'                     | namespace: ['retail'], model: 'trad'
          query_semantic_model    | namespace: ['retail'], model: 'trade', metrics: ['hits'] | namespace: ['x'], model: 'y', metrics: ['hits']
          """)
  void whatIsHiddenAndWhatIsAbsentGetOneAnswer(String tool, String hidden, String absent) {
    Person stranger = company.member(company.team(), Role.ADMIN);
    toTeam("objects: [" + STORES + "]");

    assertThat(recipient.refusal(tool, company.at(hidden)))
        .contains("not shared")
        .isEqualTo(recipient.refusal(tool, company.at(absent)));
    assertThat(stranger.refusal(tool, company.at(hidden)))
        .contains("list_databases")
        .isEqualTo(stranger.refusal(tool, "{database: %s, " + hidden + "}", Ids.next("db")));
  }

  @Test
  void aModelBringsItsTablesUnlessToldNotTo() {
    JsonNode partial =
        toTeam("objects: [" + TRADE + ", " + SALES + "], include_model_tables: false");

    assertThat(partial.path("warnings").toString())
        .contains("retail.trade", "retail.stores", "retail.visits");
    assertThat(recipient.ask("query_semantic_model", revenue("")).path("rows"))
        .isEqualTo(json("[[310]]"));
    assertThat(
            recipient.refusal(
                "query_semantic_model", revenue(", dimensions: [{field: 'STORE.town'}]")))
        .startsWith("table_not_readable");
    assertThat(
            recipient.refusal(
                "list_dimension_values", company.in("model: 'trade', field: 'STORE.town'")))
        .startsWith("table_not_readable");

    JsonNode whole = update(partial, "objects: [" + TRADE + "]");

    assertThat(whole.path("addedTables").findValuesAsString("name"))
        .containsExactly("sales", "stores", "visits");
    assertThat(
            recipient
                .ask("query_semantic_model", revenue(", dimensions: [{field: 'STORE.region'}]"))
                .path("rows"))
        .isEqualTo(json("[['north', 110], ['south', 40], [null, 160]]"));
  }

  @Test
  void aModelThatIsPublishedAnewOpensNoFurtherTableAndLosesItsGrantWhenDeleted() {
    ObjectNode model = Company.model();
    admin.ask("publish_semantic_model", company.in("name: 'copy', model: %s"), model);
    JsonNode share = toTeam("objects: [" + TRADE.replace("trade", "copy") + "]");
    model
        .withObject("/datasets/2")
        .put("source", "lakehouse.hr.private.salaries")
        .set("fields", json("[{name: 'hits', expression: 'pay'}]"));
    admin.ask(
        "publish_semantic_model", company.in("name: 'copy', model: %s, entity_version: 1"), model);

    recipient.ask("query_semantic_model", company.in("model: 'copy', metrics: ['revenue']"));
    assertThat(
            recipient.refusal(
                "query_semantic_model", company.in("model: 'copy', metrics: ['hits']")))
        .startsWith("table_not_readable");

    admin.ask("delete_semantic_model", company.in("name: 'copy', confirm_name: 'copy'"));
    admin.ask("publish_semantic_model", company.in("name: 'copy', model: %s"), Company.model());

    assertThat(recipient.refusal("describe_semantic_model", company.in("model: 'copy'")))
        .contains("not shared");
    assertThat(update(share, "contact: 'ana'").at("/share/objects/0/granted").asBoolean())
        .isFalse();
    assertThat(
            update(share, "objects: [" + TRADE.replace("trade", "copy") + "]")
                .at("/share/objects/0/granted")
                .asBoolean())
        .isTrue();
  }

  @Test
  void handlesAndExportsEndWithTheShareTheyWereMadeUnderAndNoOther() {
    JsonNode sales = toTeam("objects: [" + SALES + "]");
    toTeam("objects: [" + STORES + "]");
    String ofSales = preview(recipient, "sales");
    String ofStores = preview(recipient, "stores");
    String derived =
        recipient.ask("run_sql", "{sql: %s}", "FROM " + ofSales).path("table_handle").asString();
    String link = recipient.ask("export_table", "{name: %s}", derived).path("url").asString();
    assertThat(company.guest().send("GET", link, "").body()).contains("Ada");

    delete(sales.path("share"));
    toTeam("objects: [" + SALES + "]");

    assertThat(recipient.refusal("run_sql", "{sql: %s}", "FROM " + ofSales)).contains(ofSales);
    assertThat(recipient.refusal("run_sql", "{sql: %s}", "FROM " + derived)).contains(derived);
    assertThat(company.guest().send("GET", link, "").statusCode()).isEqualTo(404);
    assertThat(recipient.ask("run_sql", "{sql: %s}", "FROM " + ofStores).toString())
        .contains("Breda");
  }

  @Test
  void aHandleEndsWhenItsTableLeavesTheShare() {
    JsonNode share = toTeam("objects: [" + SALES + ", " + STORES + "]");
    String handle = preview(recipient, "sales");

    update(share, "objects: [" + STORES + "]");

    assertThat(recipient.refusal("run_sql", "{sql: %s}", "FROM " + handle)).contains(handle);
  }

  @Test
  void anOutsidePartyReadsItsShareAndNothingElseUntilRotationOrDeletion() {
    JsonNode made = create("objects: [" + SALES + "]");
    JsonNode credentials = made.path("credentials");
    Person outsider = company.outsider(credentials).orElseThrow();

    assertThat(made.at("/connection/credential").asString())
        .isEqualTo(
            credentials.path("clientId").asString()
                + ":"
                + credentials.path("clientSecret").asString());
    assertThat(made.at("/connection/uri").asString())
        .isEqualTo(company.weir().address() + "/iceberg");
    assertThat(made.at("/connection/identifiers"))
        .isEqualTo(json("[{kind: 'table', identifier: 'retail.sales'}]"));
    assertThat(made.at("/connection/note").asString()).contains("/mcp");
    assertThat(admin.ask("list_shares", company.at("")).toString())
        .doesNotContain(credentials.path("clientSecret").asString());
    assertThat(
            outsider
                .ask(
                    "run_sql",
                    "{sql: %s}",
                    "SELECT sum(amount) AS total FROM " + preview(outsider, "sales"))
                .toString())
        .contains("310");
    assertThat(outsider.tools())
        .contains("preview_rows", "query_semantic_model")
        .doesNotContain("list_files", "list_shares");
    assertThat(outsider.refusal("run_sql", "{sql: \"FROM ST_Read('a.geojson')\"}"))
        .startsWith("forbidden");

    JsonNode rotated =
        admin
            .ask("rotate_share_credential", company.at("share: %s"), made.at("/share/id"))
            .path("credentials");

    assertThat(rotated.path("clientId")).isEqualTo(credentials.path("clientId"));
    assertThat(outsider.isSignedIn()).isFalse();
    assertThat(company.outsider(credentials)).isEmpty();
    Person again = company.outsider(rotated).orElseThrow();
    assertThat(again.isSignedIn()).isTrue();

    delete(made.path("share"));

    assertThat(again.isSignedIn()).isFalse();
    assertThat(company.outsider(rotated)).isEmpty();
  }

  @Test
  void anOutsidePartyWhoseTokenHasEndedIsToldHowToGetAnother() {
    Person party =
        company
            .outsider(
                admin
                    .ask("create_share", company.at("name: 'hourly', objects: [" + SALES + "]"))
                    .path("credentials"))
            .orElseThrow();

    company.pass(Duration.ofHours(1));

    assertThat(party.post("tools/list", Json.object()).body())
        .contains("client id and secret")
        .doesNotContain("weir key create");
  }

  @Test
  void anExpiredShareVanishesAndFreesItsName() {
    Instant end = company.now().plusSeconds(600).truncatedTo(ChronoUnit.SECONDS);
    String arguments =
        company.at(
            "name: 'brief', objects: ["
                + SALES
                + "], external: true, recipient_team: %s, expires_at: %s");
    JsonNode made =
        admin.ask(
            "create_share",
            arguments,
            team,
            end.atOffset(ZoneOffset.ofHours(2)).format(DateTimeFormatter.ISO_OFFSET_DATE_TIME));
    Person outsider = company.outsider(made.path("credentials")).orElseThrow();
    String handle = preview(recipient, "sales");
    assertThat(made.at("/share/expiresAt").asString()).isEqualTo(end.toString());

    company.pass(Duration.ofMinutes(10));

    assertThat(outsider.isSignedIn()).isFalse();
    assertThat(recipient.refusal("run_sql", "{sql: %s}", "FROM " + handle)).contains(handle);
    assertThat(recipient.ask("list_databases", "{}").path("sharedDatabases")).isEmpty();
    assertThat(admin.ask("list_shares", company.at("")).path("shares")).isEmpty();
    admin.ask("create_share", arguments, team, end.plusSeconds(60).toString());
  }

  @Test
  void aListedShareGrantsNothingAndIssuesNoSecret() {
    JsonNode made = create("objects: [" + SALES + "], listed: true");

    assertThat(made.has("credentials")).isFalse();
    assertThat(recipient.ask("list_databases", "{}").path("sharedDatabases")).isEmpty();
    assertThat(
            admin.refusal("rotate_share_credential", company.at("share: %s"), made.at("/share/id")))
        .contains("not external");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          objects: [SALES], external: false                           | no recipient
          objects: [SALES, SALES]                                     | twice
          objects: [{kind: 'view', namespace: ['retail'], name: 'sales'}] | at least one table
          objects: [SALES, {kind: 'view', namespace: ['retail'], name: 'stores'}] | view 'retail.stores'
          objects: [{kind: 'table', namespace: ['hr.private'], name: 'salaries'}] | dot
          objects: [SALES], expires_at: '2020-01-01T00:00:00Z'        | expires_at
          objects: [SALES], expires_at: '2999-01-01T00:00:00'         | with a zone
          objects: [SALES], recipient_team: 'team-00000000000000000000000000000000' | other than the owner
          objects: [SALES], recipient_team: 'sales'                   | list_share_teams
          objects: [SALES], row_filters: [{field: 'SALE.channel', op: '=', value: 'web'}] | only in a governed_only
          """)
  void aBadShareIsRefusedAndLeavesNothing(String arguments, String cause) {
    assertThat(
            admin.refusal(
                "create_share", company.at("name: 'bad', " + arguments.replace("SALES", SALES))))
        .contains(cause);
    assertThat(admin.ask("list_shares", company.at("")).path("shares")).isEmpty();
  }

  @Test
  void namesAndTheLimitHoldAmongCallsAtOnce() throws Exception {
    List<Callable<Outcome>> calls =
        IntStream.range(0, 44)
            .<Callable<Outcome>>mapToObj(
                number ->
                    () ->
                        company
                            .owner()
                            .attempt(
                                "create_share",
                                company.at("name: %s, objects: [" + SALES + "]"),
                                "share" + number / 2))
            .toList();
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      assertThat(threads.invokeAll(calls))
          .map(Future::resultNow)
          .filteredOn(Outcome.Answer.class::isInstance)
          .hasSize(20);
    }
    assertThat(admin.ask("list_shares", company.at("")).path("shares").findValuesAsString("id"))
        .hasSize(20);
  }

  @Test
  void aChangeNamesWhatItNeeds() {
    JsonNode id = toTeam("objects: [" + SALES + "]").at("/share/id");
    String other = company.load("other", "main.notes", "id\n1\n");

    assertThat(admin.refusal("update_share", company.at("share: %s"), id))
        .contains("nothing to change");
    assertThat(
            admin.refusal(
                "update_share",
                company.at("share: %s, remove_expiry: true, expires_at: '2999-01-01T00:00Z'"),
                id))
        .contains("not both");
    assertThat(admin.refusal("delete_share", company.at("share: %s, confirm_name: 'x'"), id))
        .contains("exact name");
    assertThat(
            admin.refusal(
                "delete_share", "{database: %s, share: %s, confirm_name: 'x'}", other, id))
        .contains("list_shares");
    assertThat(preview(recipient, "sales")).startsWith("mcp_result_");
  }

  private JsonNode toTeam(String arguments) {
    return create("recipient_team: '" + team + "', " + arguments);
  }

  private static JsonNode create(String arguments) {
    return admin.ask("create_share", company.at("name: %s, " + arguments), company.newName());
  }

  @CanIgnoreReturnValue
  private static JsonNode update(JsonNode made, String arguments) {
    return admin.ask("update_share", company.at("share: %s, " + arguments), made.at("/share/id"));
  }

  private static void delete(JsonNode share) {
    admin.ask(
        "delete_share",
        company.at("share: %s, confirm_name: %s"),
        share.path("id"),
        share.path("name"));
  }

  private static String preview(Person person, String table) {
    return person
        .ask("preview_rows", company.in("table: %s"), table)
        .path("table_handle")
        .asString();
  }

  private static String revenue(String more) {
    return company.in("model: 'trade', metrics: ['revenue']" + more);
  }
}
