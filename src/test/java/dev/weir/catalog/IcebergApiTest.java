package dev.weir.catalog;

import static dev.weir.catalog.CatalogSite.COLUMNS;
import static dev.weir.catalog.CatalogSite.COLUMNS_JSON;
import static dev.weir.catalog.CatalogSite.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import dev.weir.testing.Agent;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.View;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// The protocol, mostly as Iceberg's own client speaks it.
class IcebergApiTest extends CatalogFixture {
  @Test
  void theConfigurationGivesThePrefixAndOnlyOperationsThatIcebergKnows() throws Exception {
    JsonNode configuration =
        site.send("GET", "/v1/config?warehouse=" + site.database, "Bearer " + writer.token(), "")
            .ok();
    List<String> known = new ArrayList<>();
    for (Field field : Endpoint.class.getFields()) {
      known.add(field.get(null).toString());
    }

    assertThat(configuration.at("/overrides/prefix").asString()).isEqualTo(site.database);
    assertThat(configuration.path("endpoints").valueStream().map(JsonNode::asString))
        .containsExactlyInAnyOrderElementsOf(
            known.stream()
                .filter(endpoint -> !endpoint.matches(".*/(plan.*|tasks|sign)"))
                .toList());
    assertThat(site.send("GET", "/v1/config", "Bearer " + writer.token(), "").error())
        .contains("400", "'warehouse'");
  }

  @Test
  void namespacesNestKeepPropertiesAndGoOnlyWhenEmpty() {
    Namespace outer = Namespace.of("outer");
    Namespace inner = Namespace.of("outer", "inner");
    client.createNamespace(inner, ImmutableMap.of("owner", "ana", "tier", "gold"));

    assertThat(client.listNamespaces(outer)).containsExactly(inner);
    assertThatThrownBy(() -> client.createNamespace(outer))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> client.dropNamespace(outer))
        .isInstanceOf(NamespaceNotEmptyException.class);
    assertThat(
            writer
                .post(
                    "/namespaces/outer%1Finner/properties",
                    "{updates: {owner: 'bo'}, removals: ['tier', 'none']}")
                .ok())
        .isEqualTo(Agent.json("{updated: ['owner'], removed: ['tier'], missing: ['none']}"));
    assertThat(
            writer
                .post("/namespaces/outer/properties", "{updates: {a: 'b'}, removals: ['a']}")
                .error())
        .startsWith("422");
    assertThat(client.loadNamespaceMetadata(inner))
        .isEqualTo(Map.of("owner", "bo", "location", site.root));

    assertThat(client.dropNamespace(inner)).isTrue();
    assertThat(client.namespaceExists(inner)).isFalse();
    assertThat(client.dropNamespace(outer)).isTrue();
    assertThatThrownBy(() -> client.listTables(outer)).isInstanceOf(NoSuchNamespaceException.class);
    assertThatThrownBy(() -> client.createTable(TableIdentifier.of(outer, "t"), COLUMNS))
        .isInstanceOf(NoSuchNamespaceException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a b", "a+b", "a/b", "100%", "a%2Fb", "a\\b", "Zoë;x=1", "a?b#c", "it's", "/", "日本"
      })
  void anyNameSurvivesThePath(String name) {
    TableIdentifier table = TableIdentifier.of("names", name, name + ".x");
    client.createNamespace(table.namespace());
    client.createTable(table, COLUMNS);

    assertThat(client.tableExists(table)).isTrue();
    assertThat(client.listTables(table.namespace())).containsExactly(table);
    assertThat(client.listNamespaces(table.namespace())).isEmpty();
  }

  @Test
  void pagesNeitherRepeatNorSkipWhenTablesGoMeanwhile() {
    client.createNamespace(Namespace.of("paged"));
    Stream.of("a", "b", "c", "d", "e")
        .forEach(name -> client.createTable(TableIdentifier.of("paged", name), COLUMNS));

    assertThat(
            site.client(Map.of("token", writer.token(), "rest-page-size", "2"))
                .listTables(Namespace.of("paged")))
        .hasSize(5);
    assertThat(writer.get("/namespaces/paged/tables?pageSize=2").ok().path("identifiers"))
        .hasSize(5);
    JsonNode first = writer.get("/namespaces/paged/tables?pageSize=3&pageToken=").ok();
    client.dropTable(TableIdentifier.of("paged", "a"));
    assertThat(
            writer
                .get(
                    "/namespaces/paged/tables?pageSize=3&pageToken="
                        + first.path("next-page-token").asString())
                .ok())
        .isEqualTo(
            Agent.json(
                "{identifiers: [{namespace: ['paged'], name: 'd'}, {namespace: ['paged'], name:"
                    + " 'e'}], 'next-page-token': null}"));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aStagedTableExistsOnceItIsCommitted(int version) throws IOException {
    String name = "staged" + version;
    Supplier<Transaction> staging =
        () ->
            client
                .buildTable(id(name), COLUMNS)
                .withProperty("format-version", String.valueOf(version))
                .createTransaction();
    Transaction winner = staging.get();
    Transaction loser = staging.get();
    DataFile file = file(winner.table());
    winner.newAppend().appendFile(file).commit();

    assertThat(client.tableExists(id(name))).isFalse();
    winner.commitTransaction();
    assertThatThrownBy(loser::commitTransaction).isInstanceOf(AlreadyExistsException.class);
    assertThat(files(name)).containsExactly(file.location());
    assertThat(((BaseTable) client.loadTable(id(name))).operations().current().formatVersion())
        .isEqualTo(version);
  }

  @Test
  void aDroppedTableCanBeRegisteredAgainAndAPurgedOneIsGone() throws IOException {
    Table table = client.createTable(id("first"), COLUMNS);
    DataFile file = file(table);
    table.newAppend().appendFile(file).commit();
    String earlier = metadataFile(table);
    table.newAppend().appendFile(file(table)).commit();

    client.renameTable(id("first"), id("second"));
    assertThatThrownBy(() -> client.loadTable(id("first")))
        .isInstanceOf(NoSuchTableException.class);
    assertThat(client.dropTable(id("second"), false)).isTrue();
    client.registerTable(id("third"), metadataFile(table));
    assertThat(files("third")).hasSize(2);
    assertThatThrownBy(() -> client.registerTable(id("third"), earlier))
        .isInstanceOf(AlreadyExistsException.class);
    client.registerTable(id("third"), earlier, true);
    assertThat(files("third")).containsExactly(file.location());

    client.loadTable(id("third")).updateProperties().set("gc.enabled", "false").commit();
    assertThatThrownBy(() -> client.dropTable(id("third"), true))
        .hasMessageContaining("gc.enabled");
    client.loadTable(id("third")).updateProperties().remove("gc.enabled").commit();
    writer.send("DELETE", "/namespaces/main/tables/third?purgeRequested=True").ok();
    assertThat(PlainFiles.path(table.location())).doesNotExist();
    assertThat(client.dropTable(id("third"))).isFalse();
  }

  @Test
  void onlyTheSnapshotsOfBranchesAreSentWhenAsked() {
    Table table =
        client.createTable(
            id("history"),
            COLUMNS,
            PartitionSpec.unpartitioned(),
            Map.of(
                "write.metadata.delete-after-commit.enabled",
                "true",
                "write.metadata.previous-versions-max",
                "1"));
    String first = metadataFile(table);
    table.newAppend().appendFile(file(table)).commit();
    table.newAppend().appendFile(file(table)).commit();

    assertThat(writer.get("/namespaces/main/tables/history").ok().at("/metadata/snapshots"))
        .hasSize(2);
    assertThat(
            writer
                .get("/namespaces/main/tables/history?snapshots=refs")
                .ok()
                .at("/metadata/snapshots"))
        .hasSize(1);
    assertThat(metadataFile(table)).contains("/metadata/00002-");
    assertThat(PlainFiles.path(first)).doesNotExist();
  }

  @Test
  void aTransactionChangesAllOfItsTablesOrNone() {
    Table left = client.createTable(id("left"), COLUMNS);
    Table right = client.createTable(id("right"), COLUMNS);
    TableCommit both = addColumn("left", left, "a");
    TableCommit stale = addColumn("right", right, "a");
    right.updateSchema().addColumn("b", Types.StringType.get()).commit();

    assertThatThrownBy(() -> client.commitTransaction(both, stale))
        .isInstanceOf(CommitFailedException.class);
    assertThat(client.loadTable(id("left")).schema().columns()).hasSize(1);
    assertThat(PlainFiles.path(left.location()).resolve("metadata").toFile().list()).hasSize(1);

    client.commitTransaction(both, addColumn("right", right, "a"));
    assertThat(client.loadTable(id("left")).schema().columns()).hasSize(2);
    assertThat(client.loadTable(id("right")).schema().columns()).hasSize(3);
  }

  private static TableCommit addColumn(String name, Table table, String column) {
    BaseTransaction change = (BaseTransaction) table.newTransaction();
    change.updateSchema().addColumn(column, Types.StringType.get()).commit();
    return TableCommit.create(id(name), change.startMetadata(), change.currentMetadata());
  }

  @Test
  void aViewIsCreatedReplacedRenamedDroppedAndRegistered() {
    View view =
        client
            .buildView(id("recent"))
            .withSchema(COLUMNS)
            .withDefaultNamespace(Namespace.of("main"))
            .withQuery("spark", "SELECT 1")
            .create();
    view.replaceVersion()
        .withSchema(COLUMNS)
        .withDefaultNamespace(Namespace.of("main"))
        .withQuery("spark", "SELECT 2")
        .commit();
    client.renameView(id("recent"), id("latest"));

    assertThat(client.listViews(Namespace.of("main"))).containsExactly(id("latest"));
    assertThat(client.tableExists(id("latest"))).isFalse();
    assertThat(client.dropTable(id("latest"))).isFalse();
    assertThatThrownBy(() -> client.createTable(id("latest"), COLUMNS))
        .isInstanceOf(AlreadyExistsException.class);
    assertThat(
            site.weir
                .owner()
                .ask(
                    "describe_view",
                    "{database: %s, namespace: ['main'], view: 'latest'}",
                    site.database)
                .at("/versions/0/representations/0/sql")
                .asString())
        .isEqualTo("SELECT 2");

    String file =
        writer.get("/namespaces/main/views/latest").ok().path("metadata-location").asString();
    assertThat(client.dropView(id("latest"))).isTrue();
    assertThat(client.viewExists(id("latest"))).isFalse();
    assertThat(client.registerView(id("again"), file).sqlFor("spark").sql()).isEqualTo("SELECT 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          POST   | /namespaces | | 400 | CreateNamespaceRequest
          POST   | /namespaces | null | 400 | CreateNamespaceRequest
          POST   | /namespaces | {'namespace': ['a.b']} | 400 | dot
          POST   | /namespaces | {'namespace': []} | 400 | one part
          POST   | /namespaces | {'namespace': ['n'], 'properties': {'a': null}} | 400 | property
          POST   | /namespaces/main/tables | {'name': 't'} | 400 | schema
          POST   | /namespaces/main/tables | {'name': '..', 'schema': $} | 400 | name
          POST   | /namespaces/main/tables | {'name': 't', 'schema': $, 'properties': {'format-version': '4'}} | 406 | 1 to 3
          POST   | /namespaces/main/tables | {'name': 't', 'schema': $, 'partition-spec': {'spec-id': 0, 'fields': [{'source-id': 9, 'name': 'p', 'transform': 'identity'}]}} | 400 | source column
          POST   | /namespaces/main/tables/t | {'requirements': [{'type': 'assert-create'}], 'updates': []} | 400 | lack
          POST   | /namespaces/main/tables/kept | {'updates': [{'action': 'explode'}]} | 400 | explode
          POST   | /namespaces/main/tables/kept | {'updates': [{'action': 'set-current-schema', 'schema-id': 7}]} | 400 | 7
          POST   | /namespaces/main/tables/kept | {'updates': [{'action': 'assign-uuid', 'uuid': 'other'}]} | 403 | UUID
          POST   | /namespaces/main/tables/kept | {'requirements': [{'type': 'assert-table-uuid', 'uuid': 'other'}]} | 409 | CommitFailedException
          POST   | /namespaces/main/tables/kept/metrics | {} | 400 | report-type
          POST   | /tables/rename | {'source': {'namespace': ['main'], 'name': 'kept'}, 'destination': {'namespace': ['none'], 'name': 'x'}} | 404 | NoSuchNamespaceException
          POST   | /transactions/commit | {'table-changes': [{}]} | 400 | identifier
          GET    | /namespaces?pageSize=0 | | 400 | pageSize
          GET    | /namespaces?pageToken=* | | 400 | pageToken
          GET    | /namespaces/none/tables/kept | | 404 | NoSuchTableException
          DELETE | /namespaces/main/tables/kept?purgeRequested=maybe | | 400 | purgeRequested
          PUT    | /namespaces/main | | 405 | GET, HEAD, DELETE
          GET    | /elsewhere | | 404 | /iceberg/v1/config
          """)
  void aBadRequestIsToldWhyAndChangesNothing(
      String method, String path, @Nullable String body, int status, String cause) {
    if (!client.tableExists(id("kept"))) {
      client.createTable(id("kept"), COLUMNS);
    }
    String json =
        Objects.requireNonNullElse(body, "")
            .replace('\'', '"')
            .replace("$", COLUMNS_JSON.toString());

    assertThat(writer.raw(method, path, json).error()).startsWith(status + " ").contains(cause);
    assertThat(metadataFile(client.loadTable(id("kept")))).contains("/00000-");
    assertThat(client.tableExists(id("t"))).isFalse();
  }

  @Test
  void aBodyPastTheLimitOfSizeOrDepthIsRefused() throws IOException {
    URI server = URI.create(site.uri());
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST /iceberg/v1/%s/namespaces HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n{"
                  .formatted(site.database, writer.token(), CatalogRequest.MOST_BODY_BYTES + 1)
                  .getBytes(StandardCharsets.UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
    assertThat(writer.raw("POST", "/transactions/commit", "[".repeat(5000)).error())
        .contains("400", "nesting");
  }
}
