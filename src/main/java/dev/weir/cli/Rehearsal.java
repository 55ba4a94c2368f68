package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Folders;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.http.HttpDoor;
import dev.weir.mcp.StdioTransport;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import dev.weir.tool.Refusal;
import dev.weir.tool.Toolbox;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// A short run of everyday work on a throwaway workspace. The launcher has the JVM record it after
/// each build, so that later starts find those classes loaded and linked (JEP 483).
///
/// Nothing here is checked: a step that fails only leaves its classes to be loaded the usual way.
final class Rehearsal {
  private static final String CONVERSATION =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      {"jsonrpc":"2.0","id":3,"method":"server/discover"}
      {"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"list_databases"}}
      {"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"list_tables","_meta":{"progressToken":1}}}
      """;

  private static final String MODEL =
      """
      name: orders
      description: Orders.
      ai_context: Time, grain, missing values, owner, refresh, classification.
      datasets:
        - {name: O, source: l.sales.orders, description: d, fields: [{name: day, expression: day, description: d}]}
      metrics:
        - {name: total, expression: SUM(O.amount), description: 'Unit: euro.'}
      """;
  private static final String QUESTION =
      """
      "model": "orders", "metrics": ["total"], "dimensions": [{"field": "O.day", "grain": "month"}],
      "filters": [{"field": "O.day", "op": ">", "value": "2026-01-01"}]}
      """;

  private static final String PROJECT =
      """
      project_variables: {name: shop, major_version: 1}
      parameters:
        - {type: SingleSelectParameter, factory: CreateSimple, arguments: {name: by, label: By, all_options: [{id: day, label: Day}]}}
        - {type: NumberParameter, factory: CreateSimple, arguments: {name: least, label: Least, min_value: 0, max_value: 9}}
      datasets: [{name: totals}]
      """;
  private static final String TOTALS =
      """
      SELECT {{ prms.by.get_selected_id() }}, sum(amount) FROM {{ ref("orders") }}
      {% if param_exists("least") %} WHERE amount > {{ prms.least.get_selected_value() | int }} {% endif %} GROUP BY 1
      """;

  private static final int ROUNDS = 300;

  private final Workspace workspace;

  private Rehearsal(Workspace workspace) {
    this.workspace = workspace;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("weir-rehearsal-");
    try {
      Rehearsal rehearsal = new Rehearsal(new Workspace(folder));
      rehearsal.runCommands();
      rehearsal.askForDatasets();
      rehearsal.serve();
      rehearsal.serveHttp();
    } finally {
      Folders.delete(folder);
    }
    System.exit(0);
  }

  private void runCommands() throws IOException {
    Path orders =
        Files.writeString(
            workspace.root().resolve("orders.csv"), "id,day,amount\n1,2026-01-31,9.50\n");
    weir("user", "add", "ana");
    weir("load", orders.toString(), "--database", "shop", "--table", "sales.orders");
    weir("call", "run_sql", "{\"sql\": \"SELECT 1 AS n, 'a' AS text\"}");
    String database =
        Json.MAPPER
            .readTree(weir("call", "list_databases", "--json"))
            .at("/databases/0/id")
            .asString("");
    String place = "{\"database\": \"%s\", \"namespace\": [\"sales\"], ".formatted(database);
    weir("call", "preview_rows", place + "\"table\": \"orders\"}");
    weir(
        "publish",
        Files.writeString(workspace.root().resolve("model.yaml"), MODEL).toString(),
        "--database",
        "shop",
        "--namespace",
        "sales");
    weir("call", "describe_semantic_model", place + "\"model\": \"orders\"}");
    repeat(Json.MAPPER.readTree(place + QUESTION));
  }

  /// The cache also keeps the JVM's profiles of busy code (JEP 515), so that a server compiles it
  /// sooner.
  private void repeat(JsonNode question) throws IOException {
    try (Weir weir = open()) {
      Toolbox tools = weir.toolbox(Door.STDIO);
      for (int round = 0; round < ROUNDS; round++) {
        Outcome _ = tools.call(Call.by(Caller.OWNER), "query_semantic_model", question);
        Outcome _ =
            tools.call(
                Call.by(Caller.OWNER),
                "run_sql",
                Json.object().put("sql", "SELECT max(total) FROM mcp_result_0"));
      }
    }
  }

  private Weir open() throws IOException {
    return new Weir(
        workspace,
        Settings.read(
            Weir.declaredSettings(),
            Map.of("host", "127.0.0.1", "port", "0"),
            Map.of(),
            workspace));
  }

  private void askForDatasets() throws IOException {
    Path root = workspace.root();
    Files.writeString(root.resolve("squirrels.yml"), PROJECT);
    Files.writeString(
        Files.createDirectories(root.resolve("models/federates")).resolve("totals.sql"), TOTALS);
    Files.writeString(
        Files.createDirectories(root.resolve("seeds")).resolve("orders.csv"),
        "day,amount\n2026-01-31,9.50\n");
    weir("call", "get_data_catalog_from_shop");
    weir(
        "call",
        "get_dataset_results_from_shop",
        "{\"dataset\": \"totals\", \"parameters\": {\"least\": 1}}");
  }

  private void serve() throws IOException, InterruptedException {
    try (Weir weir = open()) {
      InputStream requests = new ByteArrayInputStream(CONVERSATION.getBytes(UTF_8));
      new StdioTransport(
              DoorWiring.mcp(weir, Door.STDIO), requests, OutputStream.nullOutputStream())
          .serve();
    }
  }

  private void serveHttp() throws IOException {
    Files.writeString(
        workspace.root().resolve(".env"), "SQRL_SECRET__ADMIN_PASSWORD=" + UUID.randomUUID());
    try (Weir weir = open();
        HttpDoor door = DoorWiring.serveHttp(weir)) {
      for (String path : List.of("data-catalog", "dataset/totals")) {
        exchange(door.endpoint().resolve("/api/squirrels/v0/project/shop/v1/" + path), "");
      }
      for (String message : CONVERSATION.lines().toList()) {
        exchange(door.endpoint(), message);
      }
    } catch (IOException | Refusal e) {
      // Some builds may not listen on a port.
      System.err.println("HTTP was not rehearsed: " + e.getMessage());
    }
  }

  private static void exchange(URI address, String body) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty("Accept", "application/json, text/event-stream");
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Connection", "close");
    if (!body.isEmpty()) {
      connection.setDoOutput(true);
      connection.getOutputStream().write(body.getBytes(UTF_8));
    }
    if (connection.getResponseCode() == HttpURLConnection.HTTP_OK) {
      connection.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
    connection.disconnect();
  }

  @CanIgnoreReturnValue
  private String weir(String... words) {
    StringWriter out = new StringWriter();
    Main.run(
        new PrintWriter(out),
        new PrintWriter(System.err, true, UTF_8),
        Stream.concat(Stream.of(words), Stream.of("-w", workspace.root().toString()))
            .toArray(String[]::new));
    return out.toString();
  }
}
