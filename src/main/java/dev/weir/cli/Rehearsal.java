package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Folders;
import dev.weir.config.Settings;
import dev.weir.config.Workspace;
import dev.weir.http.HttpDoor;
import dev.weir.mcp.StdioTransport;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.wiring.Door;
import dev.weir.wiring.DoorWiring;
import dev.weir.wiring.Weir;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Everyday work on a throwaway copy of the demo. The launcher has the JVM record it after each
/// build, so that later starts find those classes loaded and linked (JEP 483), and compile the busy
/// methods at once, from the profiles (JEP 515).
///
/// Every class in the cache costs each start a little, so rare work is left out.
final class Rehearsal {
  private static final List<String> GREETING =
      List.of(
          request("initialize", "{\"protocolVersion\": \"2025-11-25\"}"),
          request("tools/list", "{}"),
          request("server/discover", "{}"));

  /// Enough for the JVM to find a call's methods busy.
  private static final int ROUNDS = 250;

  /// Gives a server a message, and returns its reply.
  private interface Link {
    String ask(String message) throws IOException;
  }

  private final Workspace workspace;
  private final int rounds;
  private final List<String> failures = new ArrayList<>();
  private String database = "";
  private int calls;

  private Rehearsal(Workspace workspace, int rounds) {
    this.workspace = workspace;
    this.rounds = rounds;
  }

  /// A step that fails only leaves its classes to be loaded the usual way.
  public static void main(String[] arguments) throws IOException, InterruptedException {
    HeadStart.begin();
    play(ROUNDS).forEach(System.err::println);
    System.exit(0);
  }

  /// Returns what failed.
  static List<String> play(int rounds) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("weir-rehearsal-");
    try {
      Rehearsal rehearsal = new Rehearsal(new Workspace(folder), rounds);
      rehearsal.runCommands();
      rehearsal.serveStdio();
      rehearsal.serveHttp();
      return rehearsal.failures;
    } finally {
      Folders.delete(folder);
    }
  }

  private void runCommands() throws IOException, InterruptedException {
    try (Weir weir = open()) {
      database = DemoCommand.fill(weir, workspace.root());
    }
    // Enough rows to be worth aggregating early.
    String sales = DemoFiles.table(workspace.root(), "sales").toString();
    for (int copy = 0; copy < 2; copy++) {
      weir("load", sales, "--table", "shop.sales", "--append");
    }
    weir("user", "add", "ana", "--role", "admin");
    weir("call", "run_sql", "{\"sql\": \"SELECT 1 AS n, 'a' AS text\"}");
    weir("call", "list_databases", "--json");
    weir("stdio", "--help");
    weir("serve", "--help");
  }

  private void serveStdio() throws IOException, InterruptedException {
    Pipe requests = Pipe.open();
    Pipe replies = Pipe.open();
    try (Weir weir = open();
        BufferedReader in = new BufferedReader(Channels.newReader(replies.source(), UTF_8));
        OutputStream answers = Channels.newOutputStream(replies.sink());
        InputStream questions = Channels.newInputStream(requests.source());
        ExecutorService server = Executors.newSingleThreadExecutor();
        OutputStream out = Channels.newOutputStream(requests.sink())) {
      weir.warmUp();
      StdioTransport transport =
          new StdioTransport(DoorWiring.mcp(weir, Door.STDIO), questions, answers);
      Future<?> _ =
          server.submit(
              () -> {
                transport.serve();
                return null;
              });
      Link link =
          message -> {
            out.write((message + "\n").getBytes(UTF_8));
            return requireNonNull(in.readLine());
          };
      greet(link);
      call(link, "once", 1);
      call(link, "often", rounds / 2 + 1);
      while (!weir.engine().pauses().isDone()) {
        Thread.sleep(50);
      }
      call(link, "often", rounds / 2);
    }
  }

  private void serveHttp() throws IOException {
    String key = weir("key", "create", "ana").strip();
    try (Weir weir = open();
        HttpDoor door = DoorWiring.serveHttp(weir)) {
      for (String path : List.of("data-catalog", "dataset/best-sellers")) {
        String _ =
            exchange(door.endpoint().resolve("/api/squirrels/v0/project/shop/v1/" + path), key, "");
      }
      Link link = message -> exchange(door.endpoint(), key, message);
      greet(link);
      call(link, "again", 4 * rounds);
    } catch (IOException | Refusal e) {
      // Some builds may not listen on a port.
      failures.add("HTTP was not rehearsed: " + e.getMessage());
    }
  }

  private static void greet(Link link) throws IOException {
    for (String message : GREETING) {
      String _ = link.ask(message);
    }
  }

  /// Plays one part of `rehearsal.json`. `$count` in it keeps an answer from being remembered.
  private void call(Link link, String part, int times) throws IOException {
    JsonNode steps;
    try (InputStream script = Rehearsal.class.getResourceAsStream("rehearsal.json")) {
      steps = Json.MAPPER.readTree(requireNonNull(script)).path(part);
    }
    for (int round = 0; round < times; round++) {
      for (JsonNode call : steps) {
        String params =
            call.toString()
                .replace("$database", database)
                .replace("$count", Integer.toString(calls++));
        String reply = link.ask(request("tools/call", params));
        if (round == 0 && !Json.MAPPER.readTree(reply).path("result").has("structuredContent")) {
          failures.add(params + " got " + reply);
        }
      }
    }
  }

  private static String request(String method, String params) {
    return "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"%s\", \"params\": %s}"
        .formatted(method, params);
  }

  /// Of the JDK's two clients, this one adds fewer classes to the cache.
  private static String exchange(URI address, String key, String body) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty("Authorization", "Bearer " + key);
    connection.setRequestProperty("Accept", "application/json, text/event-stream");
    connection.setRequestProperty("Content-Type", "application/json");
    if (!body.isEmpty()) {
      connection.setDoOutput(true);
      connection.getOutputStream().write(body.getBytes(UTF_8));
    }
    boolean isAnswered = connection.getResponseCode() == HttpURLConnection.HTTP_OK;
    try (InputStream reply =
        isAnswered ? connection.getInputStream() : InputStream.nullInputStream()) {
      return new String(reply.readAllBytes(), UTF_8);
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

  @CanIgnoreReturnValue
  private String weir(String... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] line =
        Stream.concat(Stream.of(words), Stream.of("-w", workspace.root().toString()))
            .toArray(String[]::new);
    if (Main.run(new PrintWriter(out), new PrintWriter(err), line) != 0) {
      failures.add("weir " + words[0] + ": " + err);
    }
    return out.toString();
  }
}
