package dev.weir.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.access.Role;
import dev.weir.testing.SeaweedFs;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import tools.jackson.databind.JsonNode;

/// Real PyIceberg, set up as `weir connect` says, on Weir's disk and on S3.
class PyIcebergClientIT {
  private static final String PYTHON =
      System.getenv().getOrDefault("WEIR_TEST_PYTHON", "/opt/weir-pyiceberg/bin/python");

  private static final String PRELUDE =
      """
      import sys
      sys.tracebacklimit = 1

      import pyarrow as pa
      def show(table): print(sorted(tuple(row.values()) for row in table.scan().to_arrow().to_pylist()))
      def attempt(action):
          try: action(); print("allowed")
          except Exception as error: print(type(error).__name__)
      """;

  private static final String WRITE =
      """
      rows = pa.table({"id": [1, 2, 3], "city": ["Den Haag", "a/b", "Oslo"]})
      catalog.create_namespace(("sales", "north east"), {"owner": "ana"})
      with catalog.create_table_transaction("sales.north east.draft", rows.schema) as staged:
          with staged.update_spec() as spec: spec.add_identity("city")
          staged.append(rows)
      table = catalog.rename_table("sales.north east.draft", "sales.orders")
      table.delete("id = 3")
      table.update_schema().rename_column("id", "key").commit()
      show(catalog.load_table("sales.orders"))
      catalog.create_table("sales.private", rows.schema).append(rows)
      gone = catalog.create_table("sales.gone", rows.schema)
      gone.append(rows)
      catalog.drop_table("sales.gone")
      back = catalog.register_table("sales.back", gone.metadata_location)
      print(back.scan().count(), catalog.list_namespaces("sales"), catalog.list_tables("sales.north east"))
      catalog.purge_table("sales.back")
      print(catalog.table_exists("sales.back"), back.io.new_input(back.metadata_location).exists())
      """;

  private static final String ORDERS = "[(1, 'Den Haag'), (2, 'a/b')]";

  private static List<String> python(String setup, String key, String script, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder python =
        new ProcessBuilder(PYTHON, "-X", "utf8", "-c", PRELUDE + setup + script);
    python.command().addAll(List.of(arguments));
    python.environment().putAll(CatalogSite.NO_AWS_ACCOUNT);
    python.environment().put("WEIR_KEY", key);
    WeirProcess.Finished finished = WeirProcess.finish(python);
    assertThat(finished.status()).as(finished.err()).isZero();
    return finished.out().lines().toList();
  }

  private static void writeAndRead(CatalogSite site) throws IOException, InterruptedException {
    assertThat(python(site.setup("pyiceberg"), site.writer.token(), WRITE))
        .containsExactly(ORDERS, "3 [('sales', 'north east')] []", "False False");
    assertThat(site.rows("sales", "orders")).containsExactlyInAnyOrder("1|Den Haag", "2|a/b");
  }

  @Test
  void aWriterWritesAndAReaderOnlyReads(@TempDir Path folder) throws Exception {
    try (CatalogSite site = new CatalogSite(folder, Map.of())) {
      writeAndRead(site);

      assertThat(
              python(
                  site.setup("pyiceberg"),
                  site.member("reader", Role.READER).token(),
                  """
                  table = catalog.load_table("sales.orders")
                  show(table)
                  attempt(lambda: table.delete("key = 1"))
                  attempt(lambda: catalog.load_table("sales.absent"))
                  """))
          .containsExactly(ORDERS, "ForbiddenError", "NoSuchTableError");
    }
  }

  @Test
  void onS3EachClientGetsCredentialsForOneTable(@TempDir Path folder) throws Exception {
    try (CatalogSite site = new CatalogSite(folder, SeaweedFs.shared().settings("pyiceberg"))) {
      writeAndRead(site);
      JsonNode other = site.writer.get("/namespaces/sales/tables/private").ok();
      String otherFile = other.path("metadata-location").asString();
      JsonNode connection =
          site.weir
              .owner()
              .ask(
                  "create_share",
                  "{database: %s, name: 'outside', objects: [{kind: 'table', namespace: ['sales'],"
                      + " name: 'orders'}]}",
                  site.database)
              .path("connection");
      String outsider =
          """
          from pyiceberg.catalog import load_catalog
          catalog = load_catalog("share", type="rest", uri=%s, warehouse=%s, credential=%s, scope=%s, **{"oauth2-server-uri": %s})
          """
              .formatted(
                  Stream.of("uri", "warehouse", "credential", "scope", "oauth2ServerUri")
                      .map(connection::path)
                      .toArray());
      String limits =
          """
          table = catalog.load_table("sales.orders")
          show(table)
          def write(location):
              with table.io.new_output(location).create(overwrite=True) as file: file.write(b"x")
          attempt(lambda: write(table.location() + "/note"))
          attempt(lambda: table.io.new_input(sys.argv[1]).open().read())
          attempt(lambda: catalog.list_tables("sales"))
          attempt(lambda: catalog.load_table("sales.private"))
          """;

      assertThat(other.toString()).contains("s3.session-token").doesNotContain(SeaweedFs.SECRET);
      assertThat(python(site.setup("pyiceberg"), site.writer.token(), limits, otherFile))
          .containsExactly(ORDERS, "allowed", "OSError", "allowed", "allowed");
      assertThat(
              python(
                  site.setup("pyiceberg"),
                  site.member("reader", Role.READER).token(),
                  limits,
                  otherFile))
          .containsExactly(ORDERS, "OSError", "OSError", "allowed", "allowed");
      assertThat(python(outsider, "", limits, otherFile))
          .containsExactly(ORDERS, "OSError", "OSError", "ForbiddenError", "NoSuchTableError");
    }
  }

  @Test
  void credentialsAreRenewedWhereTheTableSaysAndOnlyReadOnAReadOnlyServer(@TempDir Path folder)
      throws Exception {
    Map<String, String> settings = new HashMap<>(SeaweedFs.shared().settings("renewed"));
    try (CatalogSite site = new CatalogSite(folder, settings)) {
      site.writer.post("/namespaces", "{namespace: ['a b', 'c']}").ok();
      JsonNode table = site.writer.createTable("a%20b%1Fc", "d/e", site.root + "/own").ok();
      String renewal =
          "/" + table.path("config").path("client.refresh-credentials-endpoint").asString();
      settings.put("read_only", "true");

      assertThatCode(() -> put(site, renewal)).doesNotThrowAnyException();
      try (CatalogSite frozen = new CatalogSite(folder, settings)) {
        assertThatThrownBy(() -> put(frozen, renewal)).hasMessageContaining("403");
      }
    }
  }

  @Test
  void aTableWhoseFileWasRewrittenGetsNoCredentialsForAnothersFolder(@TempDir Path folder)
      throws Exception {
    try (CatalogSite site = new CatalogSite(folder, SeaweedFs.shared().settings("rewritten"))) {
      site.writer.post("/namespaces", "{namespace: ['main']}").ok();
      JsonNode table = site.writer.createTable("main", "one", site.root + "/one").ok();
      S3Client s3 = SeaweedFs.shared().admin();
      String key = URI.create(table.path("metadata-location").asString()).getPath().substring(1);
      String rewritten = table.path("metadata").toString().replace("/one", "/other");
      s3.putObject(put -> put.bucket(SeaweedFs.BUCKET).key(key), RequestBody.fromString(rewritten));
      // Weir asks for the size and then for the bytes, and refuses if the two disagree.
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  s3.headObject(head -> head.bucket(SeaweedFs.BUCKET).key(key)).contentLength()
                          == rewritten.length()
                      && s3.getObjectAsBytes(get -> get.bucket(SeaweedFs.BUCKET).key(key))
                          .asUtf8String()
                          .equals(rewritten));

      assertThat(table.has("storage-credentials")).isTrue();
      assertThat(site.writer.get("/namespaces/main/tables/one").ok().toString())
          .contains("/other")
          .doesNotContain("session-token");
    }
  }

  private static void put(CatalogSite site, String renewal) throws IOException {
    JsonNode credential =
        site.send("GET", renewal, "Bearer " + site.writer.token(), "")
            .ok()
            .at("/storage-credentials/0");
    Map<String, String> keys = new HashMap<>();
    credential.path("config").forEachEntry((key, value) -> keys.put(key, value.asString()));
    try (S3Client s3 = SeaweedFs.shared().client(keys)) {
      s3.putObject(
          put ->
              put.bucket(SeaweedFs.BUCKET)
                  .key(
                      URI.create(credential.path("prefix").asString()).getPath().substring(1)
                          + "/note"),
          RequestBody.fromString("x"));
    }
  }
}
