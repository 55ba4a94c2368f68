package bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Times the grid tools through stdio, beside the fastest Python peer on the same files.
///
/// The server is warmed on the files of another seed, and each timed call gets its files under new
/// names. An answer that differs from the peer's fails the run. `SEED` chooses the workload, and
/// `ONLY` the tasks whose name holds that text.
final class GridsSuite implements Suite {
  private static final int SEED = Integer.parseInt(System.getenv().getOrDefault("SEED", "1"));
  private static final String ONLY = System.getenv().getOrDefault("ONLY", "");
  private static final int WARM_UPS = 3;
  private static final int RUNS = 5;
  private static final int PAGE_ROWS = 100_000;

  /// exactextract keeps coverage in 32-bit floats.
  private static final double TOLERANCE = 1e-6;

  @Override
  public void run(Bench bench) throws Exception {
    try (Site site = new Site()) {
      Path data = site.folder().resolve("data");
      Path python =
          Path.of(output("sh", Bench.ROOT.resolve("bench/peers-env.sh"), "grids"), "bin/python");
      Path script = Bench.ROOT.resolve("bench/zonal_peer.py");
      output(
          python, script, site.folder().resolve("warm"), "--seed", SEED + 1, "--only", "no task");
      JsonNode tasks =
          Json.MAPPER
              .readTree(output(python, script, data, "--seed", SEED, "--repeat", 3, "--only", ONLY))
              .path("tasks");
      for (int run = 0; run < RUNS; run++) {
        link(data, site.folder().resolve("run" + run));
      }
      firstCalls(bench, site, tasks);
      try (Client client = site.stdio(Era.HANDSHAKE)) {
        for (int round = 0; round < WARM_UPS; round++) {
          for (JsonNode task : tasks) {
            ask(client, task, site.folder().resolve("warm"));
          }
        }
        for (JsonNode task : tasks) {
          compare(bench, client, task, site.folder());
        }
      }
    }
  }

  /// Each on a server of its own, right after its greeting.
  private static void firstCalls(Bench bench, Site site, JsonNode tasks) throws Exception {
    for (JsonNode task : tasks) {
      if (task.path("name").asString().matches("cog_diamonds_.*_area_weighted_mean")) {
        try (Client client = site.stdio(Era.HANDSHAKE)) {
          report(
              bench,
              task,
              ", first call",
              Timing.of(0, 1, () -> ask(client, task, site.folder().resolve("data"))));
        }
      }
    }
  }

  private static void compare(Bench bench, Client client, JsonNode task, Path folder)
      throws Exception {
    double[] times = new double[RUNS];
    List<JsonNode> answers = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      JsonNode arguments = arguments(task, folder.resolve("run" + run));
      times[run] =
          Timing.millisOf(
              () -> answers.add(client.answer(task.path("tool").asString(), arguments)));
    }
    requireEqual(client, task, answers.getLast(), folder.resolve("data"));
    report(bench, task, "", Timing.of(times));
  }

  private static void report(Bench bench, JsonNode task, String remark, Timing timing) {
    double peer = 1000 * task.path("seconds").asDouble();
    bench.report(
        task.path("name").asString() + remark,
        timing,
        String.format(
            Locale.ROOT,
            "%.1fx %s (%.0f ms)",
            peer / timing.median(),
            task.path("fastest").asString(),
            peer));
  }

  private static void ask(Client client, JsonNode task, Path folder)
      throws IOException, InterruptedException {
    client.answer(task.path("tool").asString(), arguments(task, folder));
  }

  private static JsonNode arguments(JsonNode task, Path folder) throws IOException {
    ObjectNode arguments = (ObjectNode) task.path("arguments").deepCopy();
    for (String name : List.of("uri", "grid_uri", "polygons")) {
      if (arguments.has(name)) {
        arguments.put(name, folder.resolve(arguments.path(name).asString()).toString());
      }
    }
    if (arguments.has("points")) {
      arguments.set(
          "points", Json.MAPPER.readTree(Files.readString(folder.resolve("points.json"))));
    }
    return arguments;
  }

  /// Compares every row's value, in order.
  private static void requireEqual(Client client, JsonNode task, JsonNode answer, Path data)
      throws IOException, InterruptedException {
    String name = task.path("name").asString();
    DoubleBuffer expected =
        ByteBuffer.wrap(Files.readAllBytes(data.resolve(task.path("answers").asString())))
            .order(ByteOrder.LITTLE_ENDIAN)
            .asDoubleBuffer();
    if (answer.path("row_count").asLong() != expected.remaining()) {
      throw new IllegalStateException(name + " has another number of rows than the peer's answer");
    }
    String column = task.path("tool").asString().equals("zonal_stats") ? "metric" : "value";
    while (expected.hasRemaining()) {
      JsonNode page =
          client.answer(
              "run_sql",
              Site.json(
                  "{\"sql\": \"SELECT %s::DOUBLE AS v FROM %s LIMIT %d OFFSET %d\", \"limit\": %d}",
                  column,
                  answer.path("table_handle").asString(),
                  PAGE_ROWS,
                  expected.position(),
                  PAGE_ROWS));
      for (JsonNode row : page.path("rows")) {
        double want = expected.get();
        double got = row.path("v").isNull() ? Double.NaN : row.path("v").asDouble();
        if (Double.isNaN(want)
            ? !Double.isNaN(got)
            : !(Math.abs(got - want) <= TOLERANCE * Math.abs(want))) {
          throw new IllegalStateException(
              "%s, row %d: Weir has %s and the peer %s"
                  .formatted(name, expected.position(), got, want));
        }
      }
    }
  }

  /// Gives every file a second name, under `target`.
  private static void link(Path source, Path target) throws IOException {
    try (Stream<Path> files = Files.walk(source)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path name = target.resolve(source.relativize(file));
        Files.createDirectories(name.getParent());
        Files.createLink(name, file);
      }
    }
  }

  private static String output(Object... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command[1] + " failed");
    }
    return output.strip();
  }
}
