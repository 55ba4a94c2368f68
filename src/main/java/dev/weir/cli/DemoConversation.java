package dev.weir.cli;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.mcp.Client;
import dev.weir.tool.Json;
import java.io.IOException;
import java.io.PrintWriter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Plays an agent's part against a running server, and prints both sides.
final class DemoConversation {
  private final Client client;
  private final PrintWriter out;
  private final String database;

  DemoConversation(Client client, PrintWriter out, String database) {
    this.client = client;
    this.out = out;
    this.database = database;
  }

  void play() throws IOException, InterruptedException {
    say("Which shops earn the most, and how much of it comes back?");
    ask(
        """
        "metrics": ["revenue", "refund_rate"], "dimensions": [{"field": "STORE.city"}], "order_by": [{"name": "revenue", "desc": true}]\
        """);

    say("And revenue by the reason for the refund?");
    ask(
        """
        "metrics": ["revenue"], "dimensions": [{"field": "REFUND.reason"}]\
        """);

    say("Which was each country's best month?");
    String months =
        ask(
            """
            "metrics": ["revenue"], "dimensions": [{"field": "STORE.country"}, {"field": "SALE.sold_on", "grain": "month"}], "limit": 3\
            """);
    sql(
        "FROM %s QUALIFY rank() OVER (PARTITION BY \"STORE.country\" ORDER BY revenue DESC) = 1 ORDER BY revenue DESC"
            .formatted(months));

    say("Do we sell more rain capes where it rains more?");
    String capes =
        ask(
            """
            "metrics": ["revenue"], "dimensions": [{"field": "STORE.city"}, {"field": "STORE.lon"}, {"field": "STORE.lat"}], "filters": [{"field": "PRODUCT.name", "op": "=", "value": "Rain cape"}], "limit": 2\
            """);
    sql(
        "CREATE TEMP TABLE areas AS SELECT \"STORE.city\" AS city, revenue,"
            + " ST_Buffer(ST_Point(\"STORE.lon\", \"STORE.lat\"), 0.2) AS geom FROM "
            + capes);
    JsonNode rain =
        Json.object()
            .put("grid_uri", DemoFiles.RAIN)
            .put("polygons", "areas")
            .put("metrics", "median")
            .put("convention", "area_weighted");
    call("zonal_stats", rain, rain.toString());

    say("Which shops can I choose in Belgium, and what sells best in Liège?");
    shops("{\"country\": \"Belgium\"}");
    bestSellers("{\"country\": \"Belgium\", \"shops\": [\"4\"]}");
  }

  private void say(String question) {
    out.printf("%n\"%s\"%n", question);
  }

  /// Each of these returns the answer's handle.
  @CanIgnoreReturnValue
  private String ask(String question) throws IOException, InterruptedException {
    ObjectNode shown = (ObjectNode) Json.MAPPER.readTree("{" + question + "}");
    ObjectNode arguments = shown.deepCopy().put("database", database).put("model", "shop");
    arguments.putArray("namespace").add("shop");
    return call("query_semantic_model", arguments, shown.toString());
  }

  @CanIgnoreReturnValue
  private String sql(String sql) throws IOException, InterruptedException {
    return call("run_sql", Json.object().put("sql", sql), sql);
  }

  private void shops(String selection) throws IOException, InterruptedException {
    String tool = "get_dataset_parameters_from_shop";
    out.printf("%n  > %s %s%n%n", tool, selection);
    JsonNode answer =
        client.answer(
            tool, Json.object().put("dataset", "best_sellers").put("selected_ids", selection));
    out.print(
        AnswerText.of(Json.object().set("rows", answer.at("/parameters/1/options"))).indent(4));
  }

  private void bestSellers(String selections) throws IOException, InterruptedException {
    String _ =
        call(
            "get_dataset_results_from_shop",
            Json.object().put("dataset", "best_sellers").put("parameters", selections),
            selections);
  }

  @CanIgnoreReturnValue
  private String call(String tool, JsonNode arguments, String shown)
      throws IOException, InterruptedException {
    out.printf("%n  > %s %s%n%n", tool, shown);
    JsonNode result = client.call(tool, arguments);
    boolean isRefused = result.path("isError").asBoolean(false);
    ObjectNode answer = isRefused ? Json.object() : (ObjectNode) result.path("structuredContent");
    out.print(
        (isRefused
                ? result.at("/content/0/text").asString()
                : AnswerText.of(
                    answer.retain("status", "columns", "rows", "schema", "data", "table_handle")))
            .indent(4));
    return answer.path("table_handle").asString("");
  }
}
