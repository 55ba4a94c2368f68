package bench;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/// SQL over handles, small and large.
final class ScratchSuite implements Suite {
  private static final String LARGE =
      "SELECT range AS id, range % 1000 AS bucket, random() AS x, random() AS y FROM"
          + " range(10000000)";
  private static final Pattern PEAK = Pattern.compile("VmHWM:\\s+(\\d+) kB");

  @Override
  public void run(Bench bench) throws Exception {
    try (Site site = new Site();
        Client stdio = site.stdio(Era.HANDSHAKE);
        Client http = site.http(Era.HANDSHAKE)) {
      small(bench, "stdio", stdio);
      small(bench, "HTTP", http);

      bench.time("make a handle of 10 million rows", 0, 3, () -> sql(stdio, LARGE));
      String large = sql(stdio, LARGE).path("table_handle").asString();
      String aggregate =
          "SELECT bucket, count(*) AS n, avg(x), max(y) FROM " + large + " GROUP BY 1";
      if (sql(stdio, aggregate).at("/rows/0/n").asInt() != 10_000) {
        throw new IllegalStateException("The aggregate is wrong");
      }
      bench.time("aggregate it", 1, 10, () -> sql(stdio, aggregate));
      bench.note(
          "peak memory of a worker", peakOfWorkers() + " MB; its limit for queries is 1,024");
    }
  }

  private static void small(Bench bench, String door, Client client) throws Exception {
    String handle =
        sql(client, "SELECT 'shop ' || range % 10 AS shop, range AS units FROM range(200)")
            .path("table_handle")
            .asString();
    // No two statements are the same, so nothing can be answered from memory.
    AtomicInteger next = new AtomicInteger();
    bench.time(
        "group 200 rows, " + door,
        3_000,
        500,
        () ->
            sql(
                client,
                "SELECT shop, sum(units) + %d AS units FROM %s GROUP BY 1 ORDER BY 2 DESC"
                    .formatted(next.getAndIncrement(), handle)));
    bench.time(
        "filter 200 rows, " + door,
        500,
        500,
        () ->
            sql(
                client,
                "FROM %s WHERE units > 190 AND units < %d"
                    .formatted(handle, next.getAndIncrement())));
  }

  @CanIgnoreReturnValue
  private static JsonNode sql(Client client, String sql) throws Exception {
    return client.answer("run_sql", Json.object().put("sql", sql).put("limit", 10));
  }

  /// As Linux reports it; 0 elsewhere.
  private static long peakOfWorkers() throws IOException {
    long peak = 0;
    for (ProcessHandle worker :
        ProcessHandle.current().children().flatMap(ProcessHandle::children).toList()) {
      Path status = Path.of("/proc/" + worker.pid() + "/status");
      Matcher line = PEAK.matcher(Files.exists(status) ? Files.readString(status) : "");
      peak = Math.max(peak, line.find() ? Long.parseLong(line.group(1)) >> 10 : 0);
    }
    return peak;
  }
}
