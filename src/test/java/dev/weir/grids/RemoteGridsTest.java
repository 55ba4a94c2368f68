package dev.weir.grids;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RemoteGridsTest {
  static final CountingZarr GRID = new CountingZarr(200, 200, 10, "EPSG:4326", 0, 20, 0.1);

  /// Rows and columns 20 to 39: four chunks, and 1% of the grid.
  static final String WINDOW =
      "{uri: %s, bbox: {lon_min: 2, lon_max: 4, lat_min: 16, lat_max: 18}}";

  static final List<Integer> WINDOW_VALUES =
      IntStream.range(0, 400).map(cell -> (20 + cell / 20) * 200 + 20 + cell % 20).boxed().toList();

  @TempDir Path folder;
  @AutoClose private FileServer server;
  @AutoClose private TestWeir weir;
  private Agent agent;

  @BeforeEach
  void start() throws IOException {
    GRID.write(folder.resolve("open/grid.zarr"));
    server = new FileServer(folder);
    weir = new TestWeir(folder, Map.of("allow_urls", server.url("/open")));
    agent = weir.owner();
  }

  static List<Integer> values(JsonNode answer) {
    return answer.get("rows").valueStream().map(row -> row.get("value").asInt(-1)).toList();
  }

  private List<Integer> window(String path) {
    return values(agent.ask("read_region", WINDOW, server.url(path)));
  }

  @Test
  void aWindowFetchesOnlyItsChunksAndAgainOnlyThoseThatChanged() throws IOException {
    assertThat(window("/open/grid.zarr")).isEqualTo(WINDOW_VALUES);
    assertThat(server.bytesSent("/c.")).isEqualTo(4 * GRID.chunkBytes());

    server.sent.clear();
    Files.write(folder.resolve("open/grid.zarr/c.2.2"), new byte[GRID.chunkBytes()]);
    Files.delete(folder.resolve("open/grid.zarr/c.3.3"));
    assertThat(window("/open/grid.zarr")).startsWith(0).endsWith(-1).contains(20 * 200 + 39);
    assertThat(server.bytesSent("/")).isEqualTo(GRID.chunkBytes());
  }

  @Test
  void aShardGivesItsIndexAndThenNeighboursInOneRequest() throws IOException {
    GRID.writeSharded(folder.resolve("open/shard.zarr"));

    assertThat(window("/open/shard.zarr")).isEqualTo(WINDOW_VALUES);
    assertThat(
            server.sent.stream()
                .filter(each -> each.uri().getPath().endsWith("c.0.0"))
                .map(FileServer.Sent::bytes))
        .containsExactly(400 * 16, 2 * GRID.chunkBytes(), 2 * GRID.chunkBytes());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hazard_predictor3.tif",
        "ocean.nc/sst",
        "climate_v2.zarr/packed",
        "layouts_v3.zarr/sharded"
      })
  void everyFormatReadsAsItDoesFromDisk(String path) throws IOException {
    Path data = GridCasesTest.CASES.resolve("grids/data");
    try (FileServer cases = new FileServer(data);
        TestWeir both = new TestWeir(data, Map.of("allow_urls", cases.url("/")))) {
      assertThat(
              both.owner()
                  .ask("read_region", "{uri: %s, limit: 10000}", cases.url("/" + path))
                  .get("rows"))
          .isNotEmpty()
          .isEqualTo(both.owner().ask("read_region", "{uri: %s, limit: 10000}", path).get("rows"));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 500})
  void aFailingChunkIsAnErrorAndNotAMissingOne(int status) {
    server.handlers.put(
        "/open/grid.zarr/c.2.3", exchange -> server.reply(exchange, status, new byte[0]));

    assertThat(agent.refusal("read_region", WINDOW, server.url("/open/grid.zarr")))
        .contains("read_failed", "c.2.3", "status " + status);
  }

  @Test
  void aPassingFaultIsRetried() {
    server.handlers.put(
        "/open/grid.zarr/c.2.3",
        exchange -> {
          server.handlers.clear();
          server.reply(exchange, 503, new byte[0]);
        });

    assertThat(window("/open/grid.zarr")).isEqualTo(WINDOW_VALUES);
  }

  @Test
  void cancellingEndsAReadFromASilentServer() throws Exception {
    CountDownLatch asked = new CountDownLatch(1);
    CompletableFuture<String> refusal = new CompletableFuture<>();
    server.handlers.put(
        "/open/grid.zarr/c.2.3",
        _ -> {
          asked.countDown();
          refusal.join();
        });
    Thread caller =
        Thread.ofPlatform()
            .start(
                () ->
                    refusal.complete(
                        agent
                            .attempt("read_region", WINDOW, server.url("/open/grid.zarr"))
                            .toString()));
    asked.await();
    caller.interrupt();

    assertThat(refusal.get()).contains("CANCELLED");
  }

  @Test
  void aSilentServerIsGivenUpOn() {
    CompletableFuture<Boolean> isOver = new CompletableFuture<>();
    server.handlers.put("/open/a.tif", _ -> isOver.join());
    try (TestWeir hasty =
        new TestWeir(
            folder, Map.of("allow_urls", server.url("/"), "remote_timeout_seconds", "0.05"))) {
      assertThat(hasty.owner().refusal("describe_dataset", "{uri: %s}", server.url("/open/a.tif")))
          .contains("4 attempts", "did not answer in time");
    } finally {
      isOver.complete(true);
    }
  }

  @Test
  void oneTileOfATiffCostsItsHeadAndThatTile() throws IOException {
    Path data = GridCasesTest.CASES.resolve("grids/data");
    try (FileServer cases = new FileServer(data);
        TestWeir remote = new TestWeir(data, Map.of("allow_urls", cases.url("/")))) {
      remote.owner().ask("describe_dataset", "{uri: %s}", cases.url("/three_bands.tif"));
      int head = cases.sent.size();
      cases.sent.clear();
      remote
          .owner()
          .ask(
              "extract_point_timeseries",
              "{uri: %s, lon: 12, lat: 46}",
              cases.url("/three_bands.tif"));

      assertThat(head).isEqualTo(2);
      assertThat(cases.sent.stream().filter(each -> each.bytes() > 0)).hasSize(1);
    }
  }

  @Test
  void aRedirectPassesTheGateToo() throws IOException {
    Files.move(folder.resolve("open/grid.zarr/c.2.2"), folder.resolve("open/moved"));
    server.handlers.put("/open/grid.zarr/c.2.2", redirect("../moved"));
    assertThat(window("/open/grid.zarr")).isEqualTo(WINDOW_VALUES);

    server.handlers.put("/open/grid.zarr/c.2.2", redirect(server.url("/closed/chunk")));
    assertThat(agent.refusal("read_region", WINDOW, server.url("/open/grid.zarr")))
        .contains("forbidden", "--allow-urls " + server.url("/closed/"));
    assertThat(server.sent).noneMatch(each -> each.uri().getPath().startsWith("/closed"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/opened/a.tif",
        "/open/../a.tif",
        "/open/%2e%2e/a.tif",
        "/open/..%2fa.tif",
        "/open/%252e%252e/a.tif"
      })
  void aUrlOutsideThePrefixIsNeverAskedFor(String path) {
    assertThat(agent.refusal("describe_dataset", "{uri: %s}", server.url(path)))
        .startsWith("forbidden");
    assertThat(server.sent).isEmpty();
  }

  @Test
  void aRemoteItemCannotPointToALocalFile() throws IOException {
    Files.writeString(
        folder.resolve("open/item.json"),
        item(1, folder.resolve("open/grid.zarr").toUri().toString()).toString());

    assertThat(agent.refusal("read_region", "{uri: %s}", server.url("/open/item.json")))
        .startsWith("forbidden");
  }

  @Test
  void aSearchPassesOnItsBoxAndFollowsEveryPage() {
    server.handlers.put(
        "/open/search",
        exchange -> {
          boolean isPost = exchange.getRequestMethod().equals("POST");
          int page =
              isPost
                  ? Json.MAPPER.readTree(exchange.getRequestBody()).get("page").asInt()
                  : exchange.getRequestURI().getQuery().equals("page=2") ? 2 : 1;
          String links =
              List.of(
                      "[{rel: 'next', href: '?page=2'}]",
                      "[{rel: 'next', href: 'search', method: 'POST', body: {page: 3}}]",
                      "[]")
                  .get(page - 1);
          server.reply(
              exchange,
              200,
              Agent.json(
                      "{type: 'FeatureCollection', features: [%s], links: %s}",
                      item(4 - page, "grid.zarr"), Agent.json(links))
                  .toString()
                  .getBytes(UTF_8));
        });
    String search = server.url("/open/search?collections=depth");

    JsonNode answer =
        agent.ask(
            "read_region",
            "{uri: %s, time: {min: '2024-01-01'}, bbox: {lon_min: 2, lon_max: 2.1, lat_min: 17.9,"
                + " lat_max: 18}}",
            search);

    assertThat(answer.findValuesAsString("time_iso"))
        .containsExactly("2024-01-01T00:00:00Z", "2024-01-02T00:00:00Z", "2024-01-03T00:00:00Z");
    assertThat(values(answer)).containsOnly(20 * 200 + 20);
    assertThat(server.sent.getFirst().uri().getQuery())
        .isEqualTo(
            "collections=depth&bbox=2.0,17.9,2.1,18.0&limit=100&datetime=2024-01-01T00:00:00Z/..");
    assertThat(agent.refusal("read_region", "{uri: %s}", search)).contains("bbox is required");
    assertThat(
            agent.refusal(
                "read_region",
                "{uri: %s, bbox: {lon_min: 0, lon_max: 50, lat_min: 0, lat_max: 50}}",
                search))
        .contains("1000 square degrees");
  }

  @Test
  void aSearchThatFindsNothingIsAnEmptySelection() throws IOException {
    Files.writeString(
        folder.resolve("open/search"),
        Agent.json("{type: 'FeatureCollection', features: []}").toString());
    String search = server.url("/open/search");

    JsonNode region = agent.ask("read_region", WINDOW, search);
    assertThat(region.get("rows")).isEmpty();
    assertThat(region.get("warnings").toString()).contains("no items");
    assertThat(agent.ask("estimate_cost", WINDOW, search).at("/estimate/0/total_chunks").asInt(-1))
        .isZero();
    assertThat(
            agent.ask("extract_point_timeseries", "{uri: %s, lon: 1, lat: 1}", search).get("rows"))
        .isEmpty();
    assertThat(
            agent
                .ask(
                    "zonal_stats",
                    "{grid_uri: %s, polygons: %s, metrics: ['count', 'max'], convention:"
                        + " 'centroid', mosaic: true, select: {band: 1}}",
                    search,
                    polygon("[[0, 0], [1, 0], [1, 1], [0, 0]]", 4326))
                .get("rows"))
        .isEqualTo(Agent.json("[{count: 0, max: null}]"));
    assertThat(agent.refusal("describe_dataset", WINDOW, search)).contains("no items");
  }

  @Test
  void aSearchForAProjectedPolygonCrossesTheAntimeridianWithIt() throws IOException {
    Files.writeString(
        folder.resolve("open/search"),
        Agent.json("{type: 'FeatureCollection', features: []}").toString());

    agent.ask(
        "estimate_cost",
        "{uri: %s, polygons: %s}",
        server.url("/open/search"),
        polygon("[[6e5, 55e5], [8e5, 55e5], [8e5, 56e5], [6e5, 55e5]]", 32660));

    assertThat(server.sent.getFirst().uri().getQuery())
        .matches("bbox=178\\.\\d+,49\\.\\d+,-178\\.\\d+,50\\..*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"geojson", "gpkg", "fgb", "shp", "parquet"})
  void remotePolygonsReadAsLocalOnesDo(String format) throws IOException {
    for (String part :
        format.equals("shp") ? List.of("shp", "shx", "dbf", "prj", "cpg") : List.of(format)) {
      Files.copy(
          GridCasesTest.CASES.resolve("grids/data/zones." + part),
          folder.resolve("open/zones." + part));
    }
    String query = "SELECT * REPLACE (ST_AsText(geom) AS geom), ST_CRS(geom) FROM ST_Read('%s')";

    assertThat(
            agent
                .ask("run_sql", "{sql: %s}", query.formatted(server.url("/open/zones." + format)))
                .get("rows"))
        .isNotEmpty()
        .isEqualTo(
            agent.ask("run_sql", "{sql: %s}", query.formatted("open/zones." + format)).get("rows"));
  }

  private static String polygon(String ring, int crs) {
    return Agent.json(
            "{type: 'Polygon', coordinates: [%s], crs: {type: 'name', properties: {name: %s}}}",
            Agent.json(ring), "EPSG:" + crs)
        .toString();
  }

  private static JsonNode item(int day, String href) {
    return Agent.json(
        "{type: 'Feature', id: %s, properties: {datetime: %s}, assets: {depth: {href: %s}}}",
        "day" + day, "2024-01-0" + day + "T00:00:00Z", href);
  }

  private HttpHandler redirect(String target) {
    return exchange -> {
      exchange.getResponseHeaders().set("Location", target);
      server.reply(exchange, 302, new byte[0]);
    };
  }
}
