package dev.weir.lakehouse;

import static dev.weir.lakehouse.FormatVersion1.BACKUP;
import static dev.weir.lakehouse.FormatVersion1.EMBEDDED;
import static dev.weir.lakehouse.FormatVersion1.OUTSIDE;
import static dev.weir.lakehouse.FormatVersion1.runIn;
import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Keys;
import dev.weir.access.Passwords;
import dev.weir.access.ShareSecrets;
import dev.weir.access.Users;
import dev.weir.access.audit.Audit;
import dev.weir.config.Workspace;
import dev.weir.lakehouse.attached.Attachment;
import dev.weir.lakehouse.attached.Credential;
import dev.weir.lakehouse.attached.Secret;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.wiring.Door;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Every release must open a workspace of format version 1, kept here as its backup.
///
/// Until that version is released, `mvn test -Dtest=FormatVersion1Test -Dformat1.update` makes it
/// anew. After that it must never change.
class FormatVersion1Test {
  @TempDir private static Path folder;
  private static TestWeir weir;
  private static Store store;
  private static Sales sales;

  @BeforeAll
  static void restore(@TempDir Path original) throws Exception {
    if (System.getProperty("format1.update") != null) {
      FormatVersion1.make(original);
    }
    runIn(folder, "restore", BACKUP);
    weir = new TestWeir(folder, EMBEDDED);
    store = weir.weir().store();
    sales = new Sales(weir, folder, "sales");
  }

  @AfterAll
  static void close() {
    weir.close();
  }

  /// This fails once a released script is changed, instead of followed by another.
  @Test
  void itsControlDatabaseBecomesTheSameAsANewOne(@TempDir Path empty) {
    try (Store fresh = new Store(new Workspace(empty))) {
      assertThat(texts(store, "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name"))
          .isEqualTo(
              texts(fresh, "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name"));
    }
  }

  @Test
  void itHasRowsInEveryTableButThoseThatFillThemselvesAgain(@TempDir Path copy) {
    runIn(copy, "restore", BACKUP);
    try (Store kept = new Store(new Workspace(copy))) {
      assertThat(texts(kept, "SELECT name FROM sqlite_master WHERE type = 'table'"))
          .filteredOn(table -> texts(kept, "SELECT 'row' FROM " + table).isEmpty())
          .containsExactlyInAnyOrder(
              "sessions",
              "browser_sessions",
              "invitations",
              "share_tokens",
              "group_roles",
              "stray_folders",
              "scratch_items");
    }
  }

  @Test
  void itsPeopleAndSettingsAreAsTheyWere() throws Exception {
    Caller.User bob =
        new Passwords(store, InstantSource.system()).check("bob", FormatVersion1.PASSWORD).user();

    assertThat(new Users(store).withId(bob.id()).orElseThrow().profile().customFields())
        .isEqualTo(Agent.json("{region: 'north'}"));
    assertThat(runIn(folder, "user", "list"))
        .containsPattern("ana.*partners")
        .containsPattern("bob.*writer")
        .containsPattern("nightly.*auditors");
    assertThat(
            WeirProcess.runHere(
                    "user", "link", "ana", "subject-of-bob", "--oidc-issuer", OUTSIDE, "-w", folder)
                .err())
        .contains("bob");
    assertThat(runIn(folder, "audit", "--since=36500d", "--user=ana")).contains("run_sql");
    assertThat(weir.weir().settings().get(Audit.DAYS)).isEqualTo(36_500);
  }

  @Test
  void itsSharesGrantWhatTheyDid() throws Exception {
    Agent ana =
        weir.agent(
            new Keys(store).holder(Files.readString(FormatVersion1.KEY).strip()).orElseThrow(),
            Door.HTTP);
    List<String> secret = Files.readAllLines(FormatVersion1.SHARE_SECRET);
    Agent outsider =
        weir.agent(
            new ShareSecrets(store, InstantSource.system())
                .issue(secret.getFirst(), secret.getLast())
                .orElseThrow()
                .holder(),
            Door.HTTP);
    Agent auditor = weir.agent(new Users(store).named("nightly"), Door.HTTP);

    for (Agent recipient : List.of(ana, outsider)) {
      assertThat(sales.preview(recipient, "orders")).containsExactly("1|2", "2|4", "3|6", "4|8");
      assertThat(recipient.refusal("preview_rows", sales.in("table: 'hidden'")))
          .contains("not shared");
    }
    assertThat(sales.total(auditor, "orders")).isEqualTo(4 + 8);
    assertThat(ana.ask("run_sql", "{sql: 'SELECT 1'}").path("table_handle").asString())
        .matches("mcp_result_\\d{9}");
  }

  @Test
  void itsTablesGiveTheSameAnswersAndCanBeChanged() throws Exception {
    LakeTable orders = sales.open().table(TableName.parse("shop.orders")).orElseThrow();

    assertThat(sales.total(weir.owner(), "orders")).isEqualTo(2 + 4 + 6 + 8);
    assertThat(orders.metadata().snapshots())
        .map(snapshot -> orders.at(snapshot.snapshotId()).rowCount())
        .containsExactly(2L, 4L);
    assertThat(weir.owner().ask("describe_view", sales.in("view: 'recent'")).toString())
        .contains("SELECT id FROM orders");
    assertThat(sales.preview(weir.owner(), "parts")).containsExactly("1|2.50");
    assertThat(runIn(folder, "refresh", "--list"))
        .containsPattern("shop.parts.*\\*\\.csv")
        .containsPattern("shop.hidden.*rows\\d+\\.csv");

    sales.load("hidden", APPEND, 5, 6);
    runIn(folder, "maintain", "shop.hidden", "--history=0m", "--grace=0m", "--idle");
    assertThat(sales.preview(weir.owner(), "hidden")).containsExactly("1|2", "5|10");
  }

  @Test
  void itsAttachedCatalogIsReachedAsBefore() {
    Credential.Client client =
        new Credential.Client(
            URI.create(OUTSIDE + "/token"),
            "weir",
            new Secret(Secret.Source.VARIABLE, "PATH"),
            Optional.of("all"));

    assertThat(texts(store, "SELECT attachment FROM databases WHERE name = 'lake'"))
        .map(Attachment::parse)
        .containsExactly(
            new Attachment(
                URI.create(OUTSIDE + "/catalog"),
                Optional.of("main"),
                Map.of("Realm", "ours"),
                new Credential.Exchange(client, Optional.of("lake")),
                true,
                Optional.empty()));
  }

  private static List<String> texts(Store store, String query) {
    return store.read(control -> control.list(row -> row.getString(1), query));
  }
}
