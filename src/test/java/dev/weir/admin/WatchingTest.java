package dev.weir.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.access.AccessLevel;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.access.audit.AuditRecord;
import dev.weir.access.audit.AuditTable;
import dev.weir.config.Workspace;
import dev.weir.testing.Company;
import dev.weir.testing.Company.Person;
import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The audit trail, and the routes for health and metrics.
class WatchingTest {
  @TempDir private static Path folder;
  @AutoClose private static Company company;

  @BeforeAll
  static void open() {
    company = new Company(folder);
  }

  @Test
  void everyCallLeavesWhoWhatAndHowItEndedButNoData() {
    Person ana = company.member(Company.OWNERS, Role.ADMIN);
    ana.ask(
        "query_semantic_model",
        company.in(
            """
            model: 'trade', metrics: ['revenue'], dimensions: [{field: 'SALE.channel'}],
            filters: [{field: 'SALE.buyer', op: '!=', value: 'Dee'}]
            """));
    ana.ask("run_sql", "{sql: \"SELECT 'hunter2' FROM range(3)\"}");
    String secret =
        ana.ask(
                "create_share",
                company.at(
                    "name: 'out', objects: [{kind: 'table', namespace: ['retail'], name:"
                        + " 'sales'}]"))
            .at("/credentials/clientSecret")
            .asString();
    assertThat(
            ana.refusal(
                "describe_dataset", "{uri: 'https://ana:hunter2@127.0.0.1/a.tif?sig=hunter2'}"))
        .isNotEmpty();
    assertThat(ana.refusal("hunter2", "{}")).startsWith("unknown_tool");
    assertThat(ana.administering().refusal("list_users", "{}")).startsWith("forbidden");

    List<AuditRecord> records = recordsOf(ana).reversed();

    assertThat(records)
        .map(
            each ->
                String.join(
                    " ", each.door(), each.action(), each.outcome(), "" + each.rows().orElse(-1)))
        .containsSubsequence(
            "http query_semantic_model ok 2",
            "http run_sql ok 3",
            "http create_share ok -1",
            "http (unknown) unknown_tool -1",
            "http-admin list_users forbidden -1")
        .hasSize(6);
    assertThat(records.getFirst().objects())
        .isEqualTo(
            Map.of(
                "database",
                company.database(),
                "namespace",
                "retail",
                "model",
                "trade",
                "metrics",
                "revenue"));
    assertThat(records.get(3).objects()).containsValue("https://127.0.0.1/a.tif");
    assertThat(records.toString()).doesNotContain("hunter2", "Dee", secret, ana.credential());
  }

  @Test
  void aRecordSaysWhatWasSharedAndWhichRolesWereGiven() {
    Person root = company.user(List.of(), true);
    String team = company.team();

    root.administering()
        .ask(
            "update_user_access",
            "{user: %s, memberships: [{team: %s, role: 'admin'}, {team: %s, role: 'reader'}]}",
            root.id(),
            Company.OWNERS,
            team);
    root.ask(
        "create_share",
        company.at(
            "name: 'pay', objects: [{kind: 'table', namespace: ['hr', 'private'], name:"
                + " 'salaries'}]"));

    List<AuditRecord> records = recordsOf(root);
    assertThat(records.getLast().objects())
        .containsEntry("memberships", Company.OWNERS + " admin," + team + " reader");
    assertThat(records.getFirst().objects()).containsEntry("objects", "table hr.private.salaries");
  }

  @Test
  void sqlOrADocumentInThePlaceOfANameIsNotKept() {
    Person ana = company.member(Company.OWNERS, Role.WRITER);

    assertThat(
            List.of(
                ana.refusal(
                    "zonal_stats",
                    "{grid_uri: 'rain.tif', polygons: %s, metric: 'mean', convention: 'centroid'}",
                    "select geom from plots where owner = 'hunter2'"),
                ana.refusal("export_table", "{name: %s}", "FROM plots WHERE owner = 'hunter2'"),
                ana.refusal(
                    "publish_semantic_model",
                    company.in("name: 'yaml', model: %s"),
                    "name: yaml\ndescription: hunter2"),
                ana.refusal(
                    "zonal_stats", "{grid_uri: 'rain.tif', polygons: 'from the field (2).shp'}"),
                ana.refusal("zonal_stats", "{polygons: 'POLYGON ((4.5 52, 5 52, hunter2))'}")))
        .hasSize(5);

    assertThat(recordsOf(ana).toString())
        .contains("rain.tif", "from the field (2).shp")
        .doesNotContain("hunter2");
  }

  @Test
  void recordsAreWrittenUnaskedAndGoAfterTheirTime() {
    Person ana = company.member(Company.OWNERS, Role.READER);
    ana.ask("list_databases", "{}");
    await().until(() -> !new AuditTable(company.weir().store()).find(search(ana)).isEmpty());

    company.pass(Duration.ofDays(89));
    ana.ask("list_namespaces", company.at(""));
    assertThat(recordsOf(ana)).hasSize(2);
    company.pass(Duration.ofDays(2));
    ana.ask("list_tables", company.in(""));

    assertThat(recordsOf(ana))
        .map(AuditRecord::action)
        .containsExactly("list_tables", "list_namespaces");
  }

  @Test
  void probesNeedNoKeyAndMetricsDo() {
    Person reader = company.member(Company.OWNERS, Role.READER);
    Person scraper =
        company.holder(
            new Users(company.weir().store())
                .addService(new Users.NewUser("prometheus", List.of(), AccessLevel.MEMBER, false)));
    reader.ask("preview_rows", company.in("table: 'stores'"));

    assertThat(company.guest().send("GET", "/health", "").statusCode()).isEqualTo(200);
    assertThat(company.guest().send("GET", "/ready", "").body())
        .isEqualTo("{\"status\":\"ok\",\"controlDatabase\":\"ok\",\"engine\":\"ok\"}");
    assertThat(company.guest().send("GET", "/metrics", "").statusCode()).isEqualTo(401);
    assertThat(reader.send("GET", "/metrics", "").statusCode()).isEqualTo(403);
    String labels = "{door=\"http\",action=\"preview_rows\",outcome=\"ok\"}";
    assertThat(scraper.send("GET", "/metrics", "").body().lines())
        .contains(
            "weir_call_duration_seconds_count" + labels + " 1",
            "weir_rows_total" + labels + " 4",
            "weir_query_slots 2");
  }

  @Test
  void aServerWhoseControlDatabaseIsBrokenIsNotReady(@TempDir Path other) throws IOException {
    Workspace workspace = new Workspace(other);
    workspace.createState();
    Files.writeString(
        workspace.controlDatabase(), "This is no database, and is longer than nothing.");
    try (TestWeir weir = new TestWeir(other)) {
      assertThat(weir.weir().health().report())
          .isEqualTo(new Health.Report("failing", "failing", "ok"));
    }
  }

  private static List<AuditRecord> recordsOf(Person person) {
    return company.weir().audit().table().find(search(person));
  }

  private static AuditTable.Search search(Person person) {
    return new AuditTable.Search(
        Instant.EPOCH, Optional.of(person.id()), Optional.empty(), Optional.empty(), false, 100);
  }
}
