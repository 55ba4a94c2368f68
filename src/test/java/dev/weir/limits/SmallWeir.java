package dev.weir.limits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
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
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Every door of one workspace, in processes with a small heap. An attempt gives [#WORKS], or else
/// the refusal, which starts with its code or HTTP status.
final class SmallWeir implements AutoCloseable {
  static final String WORKS = "works";
  static final int HEAP_MEGABYTES = 256;

  private static final String PROJECT =
      """
      project_variables: {name: p, major_version: 1}
      parameters:
        - {type: TextParameter, factory: CreateSimple, arguments: {name: size, label: Size, input_type: number, default_text: '1'}}
        - type: SingleSelectParameter
          factory: CreateWithOptions
          arguments: {name: kind, label: Kind, all_options: %s}
      datasets:
        - {name: d, label: D}
      """
          .formatted(
              Stream.of(Rendering.values()).map(kind -> "{id: " + kind + ", label: x}").toList());
  private static final String TEMPLATE =
      """
      {% set size = prms.size.get_entered_int() %}{% set kind = prms.kind.get_selected_id() %}
      {% macro down(n) %}{{ down(n - 1) if n }}{% endmacro %}
      {% if kind == 'TEXT' %}{% set _ = 'x' * size %}
      {% elif kind == 'LIST' %}{% set _ = range(size) %}
      {% elif kind == 'DIGITS' %}{% set _ = 10 ** (size - 1) %}
      {% elif kind == 'LOOP_IN_LOOP' %}{% set r = range(size) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}
      {% elif kind == 'RECURSION' %}{{ down(size) }}
      {% endif %}
      SELECT 1 AS a
      """;

  /// What the dataset's template does with a size.
  enum Rendering {
    NOTHING,
    TEXT,
    LIST,
    DIGITS,
    LOOP_IN_LOOP,
    RECURSION
  }

  private final Path folder;
  private final List<Process> processes = new ArrayList<>();
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process commands;
  private final Process stdio;
  private final URI server;
  private final String key;
  private final String database;
  private int names;

  SmallWeir(Path root) throws IOException {
    folder = Files.createDirectory(root.resolve("workspace"));
    write("squirrels.yml", PROJECT);
    write("models/federates/d.sql", TEMPLATE);
    WeirProcess.runHere("user", "add", "ana", "--role", "writer", "-w", folder);
    key = WeirProcess.runHere("key", "create", "ana", "-w", folder).out().strip();
    Path table = write("t.csv", "k,v\n1,2\n");
    assertThat(
            WeirProcess.runHere(
                    "load", table, "--database", "limits", "--table", "n.t", "-w", folder)
                .status())
        .isZero();
    database =
        Json.MAPPER
            .readTree(WeirProcess.runHere("call", "list_databases", "--json", "-w", folder).out())
            .at("/databases/0/id")
            .asString();
    commands = start(WeirProcess.java(Commands.class));
    stdio = start(WeirProcess.command("stdio", "--temp-folder", root, "-w", folder));
    Process serving =
        start(
            WeirProcess.command(
                "serve", "--port", 0, "--allow-path", folder, "--temp-folder", root, "-w", folder));
    server = URI.create(serving.inputReader(UTF_8).readLine().replace("Weir serves MCP at ", ""));
  }

  private Process start(List<String> command) throws IOException {
    List<String> capped = new ArrayList<>(command);
    capped.add(1, "-Xmx" + HEAP_MEGABYTES + "m");
    processes.add(
        new ProcessBuilder(capped).redirectError(ProcessBuilder.Redirect.INHERIT).start());
    return processes.getLast();
  }

  String database() {
    return database;
  }

  String newName() {
    return "x" + ++names;
  }

  @CanIgnoreReturnValue
  Path write(String name, String text) throws IOException {
    return write(name, text.getBytes(UTF_8));
  }

  Path write(String name, byte[] bytes) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(requireNonNull(file.getParent()));
    return Files.write(file, bytes);
  }

  /// The command line prints no codes, so a refusal starts with the exit status.
  String command(Object... words) throws IOException {
    JsonNode finished = exchange(commands, Joiner.on('\t').join(words) + "\t-w\t" + folder);
    int status = finished.path("status").asInt();
    return status == 0 ? WORKS : status + " " + finished.path("err").asString();
  }

  String overStdio(String line) throws IOException {
    JsonNode error = exchange(stdio, line).path("error");
    return error.isMissingNode() ? WORKS : error.path("code") + " " + error.path("message");
  }

  private static JsonNode exchange(Process process, String line) throws IOException {
    process.outputWriter(UTF_8).append(line).append('\n').flush();
    return Json.MAPPER.readTree(
        requireNonNull(process.inputReader(UTF_8).readLine(), "The process has ended"));
  }

  /// Headers alternate between name and value, and replace the usual ones.
  String post(String path, String body, String... headers)
      throws IOException, InterruptedException {
    HttpResponse<String> response = send(path, body, headers);
    return response.statusCode() < 300 ? WORKS : response.statusCode() + " " + response.body();
  }

  private HttpResponse<String> send(String path, String body, String... headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(server.resolve(path))
            .header("Authorization", "Bearer " + key)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body));
    for (int index = 0; index < headers.length; index += 2) {
      request.setHeader(headers[index], headers[index + 1]);
    }
    return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  /// Arguments are written as for an [Agent].
  String call(String tool, String arguments, Object... values)
      throws IOException, InterruptedException {
    String message =
        Agent.json(
                "{jsonrpc: '2.0', id: 1, method: 'tools/call', params: {name: %s, arguments: %s}}",
                tool, Agent.json(arguments, values))
            .toString();
    JsonNode result = Json.MAPPER.readTree(send("/mcp", message).body()).required("result");
    return result.path("isError").asBoolean(false)
        ? result.at("/content/0/text").asString()
        : WORKS;
  }

  String sql(String statement) throws IOException, InterruptedException {
    return call("run_sql", "{sql: %s}", statement);
  }

  String render(Rendering rendering, int size) throws IOException, InterruptedException {
    return call(
        "get_dataset_results_from_p",
        "{dataset: 'd', parameters: {kind: %s, size: %s}}",
        rendering,
        size);
  }

  String queryDataset(String query) throws IOException, InterruptedException {
    return call(
        "get_dataset_results_from_p", "{dataset: 'd', parameters: {}, sql_query: %s}", query);
  }

  @Override
  public void close() {
    http.close();
    processes.forEach(Process::destroy);
    processes.forEach(process -> process.onExit().join());
  }
}
