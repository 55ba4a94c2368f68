package bench;

import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;

/// What the doors themselves cost: start-up, and a call that does next to nothing.
final class DoorsSuite implements Suite {
  private static final String TRIVIAL_TOOL = "list_tables";
  private static final int STARTS = 5;
  private static final int WARM_UPS = 5_000;
  private static final int CALLS = 2_000;
  private static final int CALLERS = 16;

  @Override
  public void run(Bench bench) throws Exception {
    try (Site site = new Site()) {
      bench.report("start to tool list, stdio", startUp(site), "");
      bench.time("weir call " + TRIVIAL_TOOL, 1, STARTS, () -> site.weir("call", TRIVIAL_TOOL));
      bench.time(
          "weir call run_sql",
          1,
          STARTS,
          () -> site.weir("call", "run_sql", "{\"sql\": \"SELECT 1\"}"));
      for (Era era : Era.values()) {
        try (Client stdio = site.stdio(era);
            Client http = site.http(era)) {
          measure(bench, "stdio, " + era.newestVersion(), stdio);
          measure(bench, "HTTP, " + era.newestVersion(), http);
        }
      }
    }
  }

  private static Timing startUp(Site site) throws Exception {
    double[] times = new double[STARTS];
    for (int run = 0; run < STARTS; run++) {
      long start = System.nanoTime();
      try (Client client = site.stdio(Era.HANDSHAKE)) {
        client.listTools();
        times[run] = (System.nanoTime() - start) / 1e6;
      }
    }
    return Timing.of(times);
  }

  private static void measure(Bench bench, String door, Client client) throws Exception {
    Timing.Action call = () -> client.answer(TRIVIAL_TOOL, Json.object());
    bench.time("trivial call, " + door, WARM_UPS, CALLS, call);

    bench.crowd(CALLERS + " callers, " + door, CALLERS, 4 * CALLS, call);
  }
}
