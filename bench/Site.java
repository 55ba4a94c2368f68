package bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.config.Folders;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// A temporary workspace, used through the launcher as a person would use it.
final class Site implements AutoCloseable {
  private final Path folder = Files.createTempDirectory("weir-bench-");
  private @Nullable Process server;
  private @Nullable URI endpoint;
  private String key = "";

  Site() throws IOException {}

  Path folder() {
    return folder;
  }

  /// The Parquet files of its tables.
  Set<Path> dataFiles() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(
              file ->
                  file.startsWith(folder.resolve(".weir")) && file.toString().endsWith(".parquet"))
          .collect(Collectors.toSet());
    }
  }

  /// Runs `weir` to its end, and returns what it printed.
  String weir(Object... arguments) throws IOException, InterruptedException {
    Process process = command(arguments).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("weir " + arguments[0] + " failed");
    }
    return output.strip();
  }

  /// A client with a server of its own, which ends when the client is closed.
  Client stdio(Era era, Object... flags) throws IOException, InterruptedException {
    return Client.overStdio(command(after(flags, "stdio")), era);
  }

  /// A client of this site's one HTTP server, which the first use starts with these flags.
  Client http(Era era, Object... flags) throws IOException, InterruptedException {
    if (server == null) {
      weir("user", "add", "bench", "--role", "admin");
      serve(weir("key", "create", "bench"), flags);
    }
    return Client.overHttp(requireNonNull(endpoint), key, era);
  }

  /// A client of that server's tools for administrators.
  Client admin() throws IOException, InterruptedException {
    return Client.overHttp(requireNonNull(endpoint).resolve("/admin/mcp"), key, Era.HANDSHAKE);
  }

  /// Starts the HTTP server, whose clients will send this key.
  void serve(String key, Object... flags) throws IOException {
    this.key = key;
    server = command(after(flags, "serve", "--port", "0")).start();
    String announcement = requireNonNull(server.inputReader(UTF_8).readLine(), "weir serve failed");
    endpoint = URI.create(announcement.substring(announcement.indexOf("http")));
  }

  void stop() {
    if (server != null) {
      server.destroy();
      server.onExit().join();
      server = null;
    }
  }

  /// A signed-in request to that server, for a suite that sets its own headers.
  HttpURLConnection connect(String path) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) requireNonNull(endpoint).resolve(path).toURL().openConnection();
    connection.setRequestProperty("Authorization", "Bearer " + key);
    return connection;
  }

  /// That server and its workers.
  List<ProcessHandle> processes() {
    return Stream.concat(Stream.of(requireNonNull(server).toHandle()), server.descendants())
        .toList();
  }

  /// Arguments for a tool, from JSON with `String.format`'s gaps.
  static JsonNode json(String template, Object... values) {
    return Json.MAPPER.readTree(String.format(Locale.ROOT, template, values));
  }

  private static Object[] after(Object[] flags, Object... words) {
    return Stream.of(words, flags).flatMap(Arrays::stream).toArray();
  }

  private ProcessBuilder command(Object... arguments) {
    Object[] words = after(arguments, Bench.ROOT.resolve("weir"), "-w", folder);
    return new ProcessBuilder(Arrays.stream(words).map(Object::toString).toList())
        .directory(folder.toFile())
        .redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  @Override
  public void close() throws IOException {
    stop();
    Folders.delete(folder);
  }
}
