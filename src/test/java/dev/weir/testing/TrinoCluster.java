package dev.weir.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.tool.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// A real Trino on loopback: a coordinator that reads no data itself, and one worker. It ends with
/// this JVM. The property `trino.url` names one that is already running instead.
public record TrinoCluster(URI address) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static TrinoCluster shared;

  public static synchronized TrinoCluster shared() throws IOException {
    if (shared == null) {
      String running = System.getProperty("trino.url");
      shared = running == null ? start() : new TrinoCluster(URI.create(running));
    }
    return shared;
  }

  private static TrinoCluster start() throws IOException {
    List<Integer> ports = Servers.freePorts(2);
    TrinoCluster cluster = new TrinoCluster(URI.create("http://127.0.0.1:" + ports.getFirst()));
    Path folder = Files.createTempDirectory("trino-");
    Process coordinator =
        cluster.node(
            folder,
            ports.getFirst(),
            """
            catalog.store=memory
            node-scheduler.include-coordinator=false
            web-ui.enabled=false
            """);
    Process _ =
        cluster.node(
            Files.createTempDirectory("trino-worker-"), ports.getLast(), "coordinator=false");
    Servers.await(
        coordinator,
        folder,
        () ->
            assertThat(cluster.rows("SELECT 1 FROM system.runtime.nodes WHERE state = 'active'"))
                .hasSize(2));
    return cluster;
  }

  private Process node(Path folder, int port, String more) throws IOException {
    Files.writeString(
        folder.resolve("config.properties"),
        """
        node.id=node-%d
        node.environment=test
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%1$d
        http-server.log.enabled=false
        discovery.uri=%s
        plugin.dir=/opt/weir-trino/plugin
        catalog.management=dynamic
        %s
        """
            .formatted(port, address, more));
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1536m",
            "-XX:TieredStopAtLevel=1",
            "-XX:ReservedCodeCacheSize=256m",
            "--add-modules=jdk.incubator.vector",
            "-Djdk.attach.allowAttachSelf=true",
            "-Dconfig=config.properties",
            "-cp",
            "/opt/weir-trino/lib/*",
            "io.trino.server.TrinoServer");
    command
        .environment()
        .putAll(
            Map.of(
                "AWS_ACCESS_KEY_ID",
                "dummy",
                "AWS_SECRET_ACCESS_KEY",
                "dummy",
                "AWS_REGION",
                "us-east-1",
                "AWS_ENDPOINT_URL",
                "http://127.0.0.1:9"));
    return Servers.start(command, folder);
  }

  /// Adds a catalog for a new account, as the manual says, and returns its name. `connect` are the
  /// options that name the database and its server.
  public String addCatalog(Path workspace, String account, Role role, String connect)
      throws IOException, InterruptedException {
    String _ = command(workspace, "user add " + account + " --service --role " + role.label());
    String key = command(workspace, "key create " + account).strip();
    String properties = command(workspace, "connect trino " + connect);
    String name = "weir_" + Long.toHexString(System.nanoTime());
    List<JsonNode> _ =
        rows(
            "CREATE CATALOG "
                + name
                + " USING iceberg WITH ("
                + properties
                    .replace("${ENV:WEIR_KEY}", key)
                    .lines()
                    .filter(line -> line.contains("=") && !line.startsWith("connector.name"))
                    .map(line -> "\"" + line.replaceFirst("=", "\" = '") + "'")
                    .collect(Collectors.joining(", "))
                + ")");
    return name;
  }

  private static String command(Path workspace, String words) {
    WeirProcess.Finished finished =
        WeirProcess.runHere(
            Stream.concat(Stream.of(words.split(" ")), Stream.of("-w", workspace)).toArray());
    assertThat(finished.status()).as(finished.err()).isZero();
    return finished.out();
  }

  /// Runs a statement without any of Weir's code.
  public List<JsonNode> rows(String statement) throws IOException, InterruptedException {
    List<JsonNode> rows = new ArrayList<>();
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address.resolve("/v1/statement"))
            .POST(HttpRequest.BodyPublishers.ofString(statement));
    while (true) {
      JsonNode page =
          Json.MAPPER.readTree(
              HTTP.send(
                      request.header("X-Trino-User", "test").build(),
                      HttpResponse.BodyHandlers.ofString())
                  .body());
      if (page.has("error")) {
        throw new IOException(page.at("/error/message").asString());
      }
      page.path("data").forEach(rows::add);
      if (!page.has("nextUri")) {
        return rows;
      }
      request = HttpRequest.newBuilder(URI.create(page.get("nextUri").asString()));
    }
  }
}
