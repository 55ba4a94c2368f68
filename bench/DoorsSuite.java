package bench;

import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;

/// What the doors themselves cost: a call that does next to nothing.
final class DoorsSuite implements Suite {
  private static final String TRIVIAL_TOOL = "list_tables";

  private static final int WARM_UPS = 5_000;
  private static final int CALLS = 2_000;
  private static final int CALLERS = 16;

  @Override
  public void run(Bench bench) throws Exception {
    try (Site site = new Site()) {
      for (Era era : Era.values()) {
        try (Client stdio = site.stdio(era);
            Client http = site.http(era)) {
          measure(bench, "stdio, " + era.newestVersion(), stdio);
          measure(bench, "HTTP, " + era.newestVersion(), http);
        }
      }
    }
  }

  private static void measure(Bench bench, String door, Client client) throws Exception {
    Timing.Action call = () -> client.answer(TRIVIAL_TOOL, Json.object());
    bench.time("trivial call, " + door, WARM_UPS, CALLS, call);

    bench.crowd(CALLERS + " callers, " + door, CALLERS, 4 * CALLS, call);
  }
}
