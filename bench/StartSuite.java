package bench;

import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/// From starting the launcher to the first replies, and the memory that is then held. The workspace
/// is the demo's, with tables, a model, a datasets project and a grid.
final class StartSuite implements Suite {
  private static final int STARTS = 5;
  private static final int EARLY_CALLS = 100;
  private static final Duration REST = Duration.ofSeconds(3);
  private static final String QUESTION =
      """
      {"database": "%s", "namespace": ["shop"], "model": "shop", "metrics": ["customers"],
       "dimensions": [{"field": "PRODUCT.name"}], "filters": [{"field": "SALE.channel", "op": "!=", "value": "c%d"}]}
      """;

  private record First(String label, String tool, JsonNode arguments) {}

  @Override
  public void run(Bench bench) throws Exception {
    try (Site site = new Site()) {
      site.weir("demo");
      String database =
          Json.MAPPER
              .readTree(site.weir("call", "list_databases", "--json"))
              .at("/databases/0/id")
              .asString();
      site.weir("user", "add", "reader", "--role", "reader");
      String key = site.weir("key", "create", "reader");
      First question =
          new First(
              "a question with a join",
              "query_semantic_model",
              Site.json(QUESTION, database, 9999));
      List<First> firsts =
          List.of(
              new First("the tool list", "", Json.object()),
              new First("run_sql", "run_sql", Site.json("{\"sql\": \"SELECT 1\"}")),
              new First(
                  "a dataset",
                  "get_dataset_results_from_shop",
                  Site.json("{\"dataset\": \"best_sellers\", \"parameters\": {}}")),
              question);
      for (First first : firsts) {
        bench.report("stdio, to " + first.label, overStdio(site, first), "");
        bench.report("serve, to " + first.label, overHttp(site, key, first), "");
      }
      bench.time("weir call list_databases", 0, STARTS, () -> site.weir("call", "list_databases"));
      bench.time(
          "weir call, " + question.label,
          0,
          STARTS,
          () -> site.weir("call", question.tool, question.arguments));

      site.serve(key);
      try (Client client = site.http(Era.HANDSHAKE)) {
        ask(client, question);
        Thread.sleep(REST);
        bench.note("idle, with one warm worker", Memory.of(site.processes()).toString());
        AtomicInteger order = new AtomicInteger(10_000);
        for (String which : List.of("first", "second")) {
          bench.time(
              "the %s %d new questions".formatted(which, EARLY_CALLS),
              0,
              EARLY_CALLS,
              () ->
                  client.answer(
                      question.tool, Site.json(QUESTION, database, order.incrementAndGet())));
        }
      }
    }
  }

  private static Timing overStdio(Site site, First first) throws Exception {
    double[] times = new double[STARTS];
    for (int run = 0; run < STARTS; run++) {
      long start = System.nanoTime();
      try (Client client = site.stdio(Era.HANDSHAKE)) {
        ask(client, first);
        times[run] = (System.nanoTime() - start) / 1e6;
      }
    }
    return Timing.of(times);
  }

  private static Timing overHttp(Site site, String key, First first) throws Exception {
    double[] times = new double[STARTS];
    for (int run = 0; run < STARTS; run++) {
      long start = System.nanoTime();
      site.serve(key);
      try (Client client = site.http(Era.HANDSHAKE)) {
        ask(client, first);
        times[run] = (System.nanoTime() - start) / 1e6;
      }
      site.stop();
    }
    return Timing.of(times);
  }

  /// As a client does, it lists the tools before it calls one.
  private static void ask(Client client, First first) throws Exception {
    client.listTools();
    if (!first.tool.isEmpty()) {
      client.answer(first.tool, first.arguments);
    }
  }
}
