package dev.weir.lakehouse;

import static dev.weir.lakehouse.Loader.Mode.APPEND;
import static dev.weir.lakehouse.Loader.Mode.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Passwords;
import dev.weir.access.Role;
import dev.weir.access.Teams;
import dev.weir.access.Users;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.rest.requests.ImmutableCreateViewRequest;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import tools.jackson.databind.JsonNode;

/// Makes the workspace that [FormatVersion1Test] keeps, with something of all that lasts in one.
final class FormatVersion1 {
  private static final Path KEPT = Path.of("src/test/resources/dev/weir/lakehouse/format-1");

  static final Path BACKUP = KEPT.resolve("workspace.zip");
  static final Path KEY = KEPT.resolve("key-of-ana.txt");
  static final Path SHARE_SECRET = KEPT.resolve("secret-of-share.txt");
  static final String PASSWORD = "correct horse battery";

  /// Nothing is ever sent to it.
  static final String OUTSIDE = "http://127.0.0.1:9";

  static final Map<String, String> EMBEDDED = Map.of("control_database", "");

  private final Path folder;
  private final TestWeir weir;
  private final Store store;
  private final Sales sales;

  private FormatVersion1(Path folder, TestWeir weir) {
    this.folder = folder;
    this.weir = weir;
    store = weir.weir().store();
    sales = new Sales(weir, folder, "sales");
  }

  static void make(Path folder) throws IOException, InterruptedException {
    Files.createDirectories(KEPT);
    Files.writeString(folder.resolve("weir.yml"), "audit_days: 36500\n");
    try (TestWeir weir = new TestWeir(folder, EMBEDDED)) {
      FormatVersion1 maker = new FormatVersion1(folder, weir);
      maker.addPeople();
      maker.addTables();
      maker.addView();
      maker.addShares();
      maker.attachCatalog();
    }
    Files.deleteIfExists(BACKUP);
    runIn(folder, "backup", BACKUP);
  }

  @CanIgnoreReturnValue
  static String runIn(Path folder, Object... arguments) {
    WeirProcess.Finished finished =
        WeirProcess.runHere(Stream.concat(Stream.of(arguments), Stream.of("-w", folder)).toArray());
    assertThat(finished.status()).as(finished.err()).isZero();
    return finished.out();
  }

  private void addPeople() throws IOException {
    runIn(folder, "team", "add", "partners");
    runIn(folder, "team", "add", "auditors");
    runIn(folder, "user", "add", "bob", "--role", "writer", "--platform-admin");
    runIn(folder, "user", "add", "ana", "--team", "partners", "--role", "reader");
    runIn(folder, "user", "add", "nightly", "--service", "--team", "auditors", "--role", "reader");
    runIn(folder, "user", "link", "bob", "subject-of-bob", "--oidc-issuer", OUTSIDE);
    Files.writeString(KEY, runIn(folder, "key", "create", "ana"));
    Users users = new Users(store);
    new Passwords(store, InstantSource.system()).set(users.named("bob"), PASSWORD);
    users.amend(users.named("bob"), Optional.empty(), Json.object().put("region", "north"));
    weir.agent(users.named("ana"), Door.HTTP).ask("run_sql", "{sql: 'SELECT 1'}");
  }

  private void addTables() throws IOException, InterruptedException {
    sales.load("orders", CREATE, 1, 3);
    sales.load("orders", APPEND, 3, 5);
    sales.load("hidden", CREATE, 1, 2);
    sales.publish(Caller.OWNER, "orders");
    Path parts = Files.createDirectory(folder.resolve("parts"));
    Files.writeString(parts.resolve("a.csv"), "id,price\n1,2.5\n");
    runIn(
        folder,
        "load",
        parts + "/*.csv",
        "--database=sales",
        "--table=shop.parts",
        "--type=price=decimal(9,2)");
  }

  private void addView() {
    TableName name = TableName.parse("shop.recent");
    IcebergCatalog.open(weir.weir().lakehouse(), Caller.OWNER, sales.open().id(), Role.WRITER)
        .views()
        .create(
            name,
            ImmutableCreateViewRequest.builder()
                .name(name.name())
                .schema(new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())))
                .viewVersion(
                    ImmutableViewVersion.builder()
                        .versionId(1)
                        .schemaId(0)
                        .timestampMillis(1)
                        .defaultNamespace(org.apache.iceberg.catalog.Namespace.of("shop"))
                        .addRepresentations(
                            ImmutableSQLViewRepresentation.builder()
                                .dialect("spark")
                                .sql("SELECT id FROM orders")
                                .build())
                        .build())
                .build());
  }

  private void addShares() throws IOException {
    Agent owner = weir.owner();
    JsonNode outside =
        owner.ask(
            "create_share",
            """
            {database: %s, name: 'orders', recipient_team: %s, external: true,
             objects: [{kind: 'table', namespace: ['shop'], name: 'orders'}]}
            """,
            sales.open().id(),
            new Teams(store).named("partners").id());
    JsonNode credentials = outside.findParent("clientSecret");
    Files.writeString(
        SHARE_SECRET,
        credentials.path("clientId").asString()
            + "\n"
            + credentials.path("clientSecret").asString()
            + "\n");
    owner.ask(
        "create_share",
        """
        {database: %s, name: 'answers', recipient_team: %s, governed_only: true,
         objects: [{kind: 'semantic-model', namespace: ['shop'], name: 'orders'}],
         dimensions: ['sales.id'], row_filters: [{field: 'sales.id', op: 'in', values: [2, 4]}]}
        """,
        sales.open().id(),
        new Teams(store).named("auditors").id());
  }

  /// A catalog that exchanges tokens is not tried when it is attached.
  private void attachCatalog() {
    runIn(
        folder,
        "attach",
        OUTSIDE + "/catalog",
        "--database=lake",
        "--warehouse=main",
        "--header=Realm=ours",
        "--client-id=weir",
        "--secret-variable=PATH",
        "--token-url=" + OUTSIDE + "/token",
        "--scope=all",
        "--exchange",
        "--audience=lake",
        "--writable");
  }
}
