package dev.weir.catalog;

import static dev.weir.catalog.CatalogSite.COLUMNS;
import static dev.weir.catalog.CatalogSite.COLUMNS_JSON;
import static dev.weir.catalog.CatalogSite.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.catalog.CatalogSite.Response;
import dev.weir.catalog.CatalogSite.Visitor;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.view.View;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/// Each table keeps its files in a folder of its own, inside its database.
class LocationsTest {
  @TempDir static Path folder;
  @AutoClose private static CatalogSite site;
  private static RESTCatalog client;
  private static Visitor writer;
  private static Table own;
  private static Path outside;

  @BeforeAll
  static void start() throws IOException {
    site = new CatalogSite(Files.createDirectory(folder.resolve("workspace")), Map.of());
    client = site.client();
    writer = site.writer;
    client.createNamespace(Namespace.of("main"));
    writer.createTable("main", "own", site.root + "/own").ok();
    writer.createTable("main", "neighbour", site.root + "/own-neighbour").ok();
    own = client.loadTable(TableIdentifier.of("main", "own"));
    outside = Files.createDirectory(folder.resolve("outside"));
    Files.createSymbolicLink(PlainFiles.path(site.root + "/link"), outside);
    Files.createSymbolicLink(PlainFiles.path(site.root + "/own/link"), outside);
  }

  private static String expand(String location) {
    return location
        .replace("ROOT", site.root)
        .replace("OUT", outside.toString())
        .replace("ID", site.database);
  }

  private static JsonNode load(String table) {
    return writer.get("/namespaces/main/tables/" + table).ok();
  }

  private static Response update(String update, Object... values) {
    return writer.post("/namespaces/main/tables/own", "{updates: [" + update + "]}", values);
  }

  private static Response register(Object metadataFile) {
    return writer.post(
        "/namespaces/main/register", "{name: 'registered', 'metadata-location': %s}", metadataFile);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "OUT",
        "file://OUT/ID/new",
        "ROOT",
        "ROOT/",
        "ROOT-2/new",
        "ROOT/..",
        "ROOT/../new",
        "ROOT/own/../new",
        "ROOT//new",
        "ROOT/own",
        "ROOT/own/",
        "ROOT/own/inner",
        "ROOT/new/inner",
        "ROOT/link",
        "ROOT/*",
        "ROOT/a\0",
        "new",
        "s3://lake/ID/new"
      })
  void aTableOrViewIsMadeOnlyInAnUnusedFolderDirectlyUnderItsDatabase(String written) {
    String location = expand(written);
    JsonNode version =
        Agent.json(
            "{'version-id': 1, 'timestamp-ms': 1, 'schema-id': 0, summary: {}, 'default-namespace':"
                + " [], representations: []}");

    assertThat(
            List.of(
                writer.createTable("main", "new", location),
                writer.post(
                    "/namespaces/main/tables",
                    "{name: 'new', schema: %s, location: %s, 'stage-create': true}",
                    COLUMNS_JSON,
                    location),
                writer.post(
                    "/namespaces/main/views",
                    "{name: 'new', schema: %s, location: %s, 'view-version': %s}",
                    COLUMNS_JSON,
                    location,
                    version),
                createByCommit("new", location)))
        .allSatisfy(response -> assertThat(response.error()).startsWith("403"));
    assertThat(outside).isEmptyDirectory();
  }

  private static Response createByCommit(String name, String location) {
    return writer.post(
        "/namespaces/main/tables/" + name,
        """
        {requirements: [{type: 'assert-create'}], updates: [
          {action: 'add-schema', schema: %s}, {action: 'set-current-schema', 'schema-id': -1},
          {action: 'add-spec', spec: {'spec-id': 0, fields: []}}, {action: 'set-default-spec', 'spec-id': -1},
          {action: 'add-sort-order', 'sort-order': {'order-id': 0, fields: []}}, {action: 'set-default-sort-order', 'sort-order-id': -1},
          {action: 'set-location', location: %s}]}
        """,
        COLUMNS_JSON,
        location);
  }

  @Test
  void aNamespacesLocationIsItsDatabasesUnderWhichTrinoNamesAFolder() {
    String location = client.loadNamespaceMetadata(Namespace.of("main")).get("location");

    writer.createTable("main", "größe?", location + "/größe%3F-" + UUID.randomUUID()).ok();
    writer
        .post("/namespaces", "{namespace: ['same'], properties: {location: %s}}", location + "/")
        .ok();
    assertThat(
            writer
                .post("/namespaces", "{namespace: ['other'], properties: {location: %s}}", outside)
                .error())
        .startsWith("403");
    assertThat(
            writer
                .post(
                    "/namespaces/main/properties", "{updates: {location: %s}}", location + "/main")
                .error())
        .startsWith("403");
  }

  @Test
  void aLocalLocationMayBeSpelledInAnyOfItsWays() {
    String path = PlainFiles.path(site.root).toString();

    writer.createTable("main", "bare", path + "/bare/").ok();
    createByCommit("hadoop", "file:" + path + "/hadoop").ok();

    assertThat(createByCommit("twin", site.root + "/HADOOP").error()).startsWith("403");
    assertThat(writer.createTable("main", "twin", "file:" + path + "/bare").error())
        .startsWith("403");
  }

  @Test
  void aFolderStaysTakenAfterARenameADropAndALoad() throws IOException {
    writer.createTable("main", "old", site.root + "/old").ok();
    client.renameTable(TableIdentifier.of("main", "old"), TableIdentifier.of("main", "renamed"));
    assertThat(createByCommit("old", site.root + "/old").error()).startsWith("403");
    client.dropTable(TableIdentifier.of("main", "renamed"), false);
    assertThat(writer.createTable("main", "old", site.root + "/old").error())
        .contains("403", "dropped");

    Path csv = Files.writeString(folder.resolve("in.csv"), "id\n1\n");
    assertThat(
            WeirProcess.runHere(
                    "load",
                    "-w",
                    folder.resolve("workspace"),
                    csv,
                    "--database",
                    "lake",
                    "--table",
                    "main.old")
                .status())
        .isZero();
    String loaded = load("old").at("/metadata/location").asString();

    assertThat(PlainFiles.path(loaded).getParent()).isEqualTo(PlainFiles.path(site.root));
    assertThat(List.of(loaded, loaded + "/data", loaded + "/inner"))
        .allSatisfy(
            location -> assertThat(createByCommit("nested", location).error()).startsWith("403"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "OUT/file",
        "OUT/ID/own/file",
        "ROOT/file",
        "ROOT/own-neighbour/file",
        "ROOT/own/../own-neighbour/file",
        "ROOT/own/link/file",
        "file",
        "s3://lake/own/file"
      })
  void aCommitNamesNothingOutsideItsTable(String written) {
    String location = expand(written);
    JsonNode before = load("own");
    List<Response> responses = new ArrayList<>();
    for (String key : List.of("data", "metadata", "folder-storage", "object-storage")) {
      responses.add(
          update(
              "{action: 'set-properties', updates: {%s: %s}}", "write." + key + ".path", location));
    }
    responses.add(update("{action: 'set-location', location: %s}", location));
    responses.add(
        update(
            """
            {action: 'add-snapshot', snapshot: {'snapshot-id': 1, 'sequence-number': 99, 'timestamp-ms': %s, summary: {operation: 'append'}, 'manifest-list': %s}}
            """,
            System.currentTimeMillis(), location));
    responses.add(
        update(
            """
            {action: 'set-statistics', statistics: {'snapshot-id': 1, 'statistics-path': %s, 'file-size-in-bytes': 1, 'file-footer-size-in-bytes': 1, 'blob-metadata': []}}
            """,
            location));
    responses.add(
        update(
            "{action: 'set-partition-statistics', 'partition-statistics': {'snapshot-id': 1,"
                + " 'statistics-path': %s, 'file-size-in-bytes': 1}}",
            location));

    assertThat(responses).allSatisfy(response -> assertThat(response.error()).startsWith("403"));
    DataFile file =
        DataFiles.builder(own.spec())
            .withPath(location + ".parquet")
            .withFileSizeInBytes(4)
            .withRecordCount(1)
            .build();
    assertThatThrownBy(() -> own.newFastAppend().appendFile(file).commit())
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining("data file");
    assertThat(load("own")).isEqualTo(before);
  }

  @Test
  void aViewMovesOnlyToAnUnusedFolder() {
    View view =
        client
            .buildView(TableIdentifier.of("main", "moving"))
            .withSchema(COLUMNS)
            .withDefaultNamespace(Namespace.of("main"))
            .withQuery("trino", "SELECT 1")
            .create();

    view.updateLocation().setLocation(site.root + "/moved").commit();

    assertThat(
            writer.get("/namespaces/main/views/moving").ok().path("metadata-location").asString())
        .startsWith(site.root + "/moved/metadata/00001-");
    assertThat(List.of("OUT", "ROOT/own", "ROOT/own/inner"))
        .allSatisfy(
            location ->
                assertThatThrownBy(
                        () -> view.updateLocation().setLocation(expand(location)).commit())
                    .isInstanceOf(ForbiddenException.class));
  }

  @Test
  void aTableWhoseFileWasRewrittenCannotReachAnothersFolder() throws IOException {
    Path file =
        PlainFiles.path(
            writer
                .createTable("main", "rewritten", site.root + "/rewritten")
                .ok()
                .path("metadata-location")
                .asString());
    Files.writeString(file, Files.readString(file).replace("/rewritten", "/own-neighbour"));

    assertThat(
            writer
                .post(
                    "/namespaces/main/tables/rewritten",
                    "{updates: [{action: 'set-properties', updates: {a: 'b'}}]}")
                .error())
        .startsWith("403");
    assertThat(
            writer.send("DELETE", "/namespaces/main/tables/rewritten?purgeRequested=true").error())
        .startsWith("403");
    assertThat(PlainFiles.path(site.root + "/own-neighbour/metadata").toFile().list()).hasSize(1);
  }

  @Test
  void aTableMayArrangeItsOwnFolder() {
    Table table = client.createTable(TableIdentifier.of("main", "arranged"), COLUMNS);
    table
        .updateProperties()
        .set("write.data.path", table.location())
        .set("write.metadata.path", table.location() + "/notes/")
        .commit();

    assertThat(load("arranged").path("metadata-location").asString())
        .startsWith(table.location() + "/notes/00001-");
  }

  @Test
  void aCommitOfFilesThatAreNotThereIsRefused() throws IOException {
    DataFile file = file(own);
    Files.delete(PlainFiles.path(file.location()));

    assertThatThrownBy(() -> own.newFastAppend().appendFile(file).commit())
        .isInstanceOf(BadRequestException.class)
        .hasMessageContainingAll("does not exist", "own machine");
  }

  @Test
  void onlyMetadataThatKeepsToAFreeFolderIsRegistered() throws IOException {
    JsonNode table = load("own");
    String metadata = table.path("metadata").toString();
    Path free = Files.createDirectories(PlainFiles.path(site.root + "/free"));
    Path elsewhere =
        Files.writeString(folder.resolve("a.metadata.json"), metadata.replace("/own", "/free"));

    assertThat(
            List.of(
                register(table.path("metadata-location").asString()),
                register(elsewhere),
                register(Files.createSymbolicLink(free.resolve("b.metadata.json"), elsewhere)),
                register(Files.copy(elsewhere, PlainFiles.path(site.root + "/c.metadata.json"))),
                register(Files.writeString(free.resolve("d.metadata.json"), metadata)),
                register(
                    Files.writeString(
                        free.resolve("e.metadata.json"),
                        metadata.replace(site.root + "/own", outside.toString())))))
        .allSatisfy(response -> assertThat(response.error()).startsWith("403"));
    assertThat(register(free.resolve("none.metadata.json")).error())
        .contains("400", "does not exist");
    assertThat(register(Files.writeString(free.resolve("f.metadata.json"), "secret words")).error())
        .startsWith("400")
        .doesNotContain("secret");
    register(Files.copy(elsewhere, free.resolve("g.metadata.json"))).ok();
  }
}
