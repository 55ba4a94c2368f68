package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The project in `bench/datasets` over MCP on HTTP, as a signed-in user. A call is timed until its
/// last byte has arrived. Each uncached call has a `floor` that no earlier one had.
final class DatasetsSuite implements Suite {
  private static final int SALES = 1_000_000;
  private static final int DETAILS = 100_000;
  private static final int CALLERS = 16;
  private static final String FULL = "mcp-full-dataset-v1";
  private static final String NO_FLAG = "";

  private final AtomicInteger thousandths = new AtomicInteger();

  private record Request(String tool, JsonNode arguments, String flag) {}

  @Override
  public void run(Bench bench) throws Exception {
    try (Site site = new Site()) {
      makeProject(site.folder());
      bench.time("weir build, a million rows", 1, 3, () -> site.weir("build"));
      bench.report("start to first result, stdio", Timing.of(firstResults(site)), "");
      site.http(Era.HANDSHAKE).close();
      checkAnswers(site);
      bench.note(
          "peak memory, server and workers",
          Memory.peak(site, () -> measure(bench, site)).toString());
    }
  }

  private void measure(Bench bench, Site site) throws Exception {

    crowd(
        bench, site, "cached, the server's first calls", 5000, () -> result("small", "0", NO_FLAG));
    time(
        bench,
        site,
        "catalog",
        5000,
        () -> new Request("get_data_catalog_from_bench", Json.object(), NO_FLAG));
    time(bench, site, "cached result", 5000, () -> result("small", "0", NO_FLAG));
    time(bench, site, "uncached, 200 rows", 2000, () -> result("small", newFloor(), NO_FLAG));
    time(
        bench,
        site,
        "uncached, aggregate of a million",
        100,
        () -> result("big_summary", newFloor(), NO_FLAG));
    time(
        bench,
        site,
        "new sql_query over 200 rows",
        1000,
        () ->
            query(
                "small",
                "SELECT count(*) AS n, max(price) AS top FROM result WHERE price > " + newFloor()));
    time(
        bench,
        site,
        "new sql_query over 100,000 rows",
        300,
        () ->
            query(
                "big_detail",
                "SELECT region, count(*) AS n, sum(amount) AS total FROM result WHERE amount > %s GROUP BY region ORDER BY region"
                    .formatted(newFloor())));
    time(bench, site, "full 100,000 rows, cached", 30, () -> result("big_detail", "0", FULL));
    time(
        bench,
        site,
        "full 100,000 rows, uncached",
        15,
        () -> result("big_detail", newFloor(), FULL));
    crowd(bench, site, "cached", 20_000, () -> result("small", "0", NO_FLAG));
    crowd(bench, site, "uncached, 200 rows", 2000, () -> result("small", newFloor(), NO_FLAG));
    crowd(
        bench,
        site,
        "uncached, aggregate of a million",
        300,
        () -> result("big_summary", newFloor(), NO_FLAG));
  }

  private static void makeProject(Path folder) throws Exception {
    Path project = Bench.ROOT.resolve("bench/datasets");
    try (Stream<Path> files = Files.walk(project)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, folder.resolve(project.relativize(file)));
      }
    }
    try (Connection duckdb = DuckDb.open(Map.of())) {
      DuckDb.execute(
          duckdb,
          Sql.of(
              "ATTACH %s AS made; USE made",
              Sql.literal(folder.resolve("assets/sales.duckdb").toString())));
      DuckDb.execute(duckdb, Sql.of(Files.readString(folder.resolve("assets/sales.sql"))));
    }
  }

  private static double[] firstResults(Site site) throws Exception {
    double[] times = new double[5];
    for (int run = 0; run < times.length; run++) {
      long start = System.nanoTime();
      try (Client client = site.stdio(Era.HANDSHAKE)) {
        Request request = result("small", "0", NO_FLAG);
        client.answer(request.tool(), request.arguments());
        times[run] = (System.nanoTime() - start) / 1e6;
      }
    }
    return times;
  }

  /// Against the formula by which `sales.sql` makes its rows.
  private static void checkAnswers(Site site) throws IOException {
    long cents =
        LongStream.range(0, SALES)
            .filter(id -> id * 7 % 12 == 0)
            .map(id -> id * 7919 % 100_000)
            .filter(amount -> amount >= 250)
            .sum();
    JsonNode summary = answer(site, result("big_summary", "2.5", NO_FLAG));
    JsonNode details = answer(site, result("big_detail", "0", FULL)).path("data");
    JsonNode counted =
        answer(site, query("big_detail", "SELECT count(*) AS n FROM result WHERE id % 4 = 0"));
    if (!summary.at("/data/0/3").asString().equals(BigDecimal.valueOf(cents, 2).toPlainString())
        || details.size() != DETAILS
        || !details
            .path(DETAILS - 1)
            .path(5)
            .asString()
            .equals(BigDecimal.valueOf((DETAILS - 1L) * 7919 % 100_000, 2).toPlainString())
        || counted.at("/data/0/1").asInt() != DETAILS / 4) {
      throw new IllegalStateException("An answer is wrong");
    }
  }

  private String newFloor() {
    return BigDecimal.valueOf(thousandths.incrementAndGet(), 3).toPlainString();
  }

  private static Request result(String dataset, String floor, String flag) {
    return new Request("get_dataset_results_from_bench", arguments(dataset, floor), flag);
  }

  private static Request query(String dataset, String sql) {
    return new Request(
        "get_dataset_results_from_bench", arguments(dataset, "0").put("sql_query", sql), NO_FLAG);
  }

  private static ObjectNode arguments(String dataset, String floor) {
    return Json.object().put("dataset", dataset).put("parameters", "{\"floor\": " + floor + "}");
  }

  private static void time(
      Bench bench, Site site, String measure, int runs, Supplier<Request> request)
      throws Exception {
    bench.time(measure, runs, runs, () -> post(site, request.get()));
  }

  private static void crowd(
      Bench bench, Site site, String measure, int calls, Supplier<Request> request)
      throws Exception {
    bench.crowd(CALLERS + " callers, " + measure, CALLERS, calls, () -> post(site, request.get()));
  }

  private static JsonNode answer(Site site, Request request) throws IOException {
    return Json.MAPPER.readTree(post(site, request)).at("/result/structuredContent");
  }

  @CanIgnoreReturnValue
  private static byte[] post(Site site, Request request) throws IOException {
    ObjectNode message =
        Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", "tools/call");
    message.putObject("params").put("name", request.tool()).set("arguments", request.arguments());
    HttpURLConnection connection = site.connect("/mcp");
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Accept", "application/json, text/event-stream");
    connection.setRequestProperty("x-feature-flags", request.flag());
    connection.setDoOutput(true);
    try (OutputStream body = connection.getOutputStream()) {
      body.write(Json.MAPPER.writeValueAsBytes(message));
    }
    try (InputStream bytes = connection.getInputStream()) {
      byte[] reply = bytes.readAllBytes();
      String start = new String(reply, 0, Math.min(reply.length, 1 << 14), UTF_8);
      if (!start.contains("\"structuredContent\"")) {
        throw new IOException(start);
      }
      return reply;
    }
  }
}
