package dev.weir.grids;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;

/// Serves a folder on loopback, with ranges and ETags, and notes what it sent.
final class FileServer implements AutoCloseable {
  record Sent(URI uri, int bytes) {}

  final List<Sent> sent = new CopyOnWriteArrayList<>();

  /// By path, in place of the file.
  final Map<String, HttpHandler> handlers = new ConcurrentHashMap<>();

  private final Path folder;
  private final HttpServer server;

  FileServer(Path folder) throws IOException {
    this.folder = folder;
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            handlers.getOrDefault(exchange.getRequestURI().getPath(), this::serve).handle(exchange);
          }
        });
    server.start();
  }

  String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  int bytesSent(String pathPart) {
    return sent.stream()
        .filter(each -> each.uri().getPath().contains(pathPart))
        .mapToInt(Sent::bytes)
        .sum();
  }

  void serve(HttpExchange exchange) throws IOException {
    Path file = folder.resolve(exchange.getRequestURI().getPath().substring(1));
    if (!Files.isRegularFile(file)) {
      reply(exchange, 404, new byte[0]);
      return;
    }
    byte[] bytes = Files.readAllBytes(file);
    String tag = "\"" + Arrays.hashCode(bytes) + "\"";
    String range = exchange.getRequestHeaders().getFirst("Range");
    exchange.getResponseHeaders().set("ETag", tag);
    if (tag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
      reply(exchange, 304, new byte[0]);
    } else if (range == null) {
      reply(exchange, 200, bytes);
    } else {
      String[] ends = range.substring("bytes=".length()).split("-", -1);
      int first =
          ends[0].isEmpty() ? bytes.length - Integer.parseInt(ends[1]) : Integer.parseInt(ends[0]);
      int last =
          ends[0].isEmpty()
              ? bytes.length - 1
              : Math.min(bytes.length - 1, Integer.parseInt(ends[1]));
      exchange
          .getResponseHeaders()
          .set("Content-Range", "bytes " + first + "-" + last + "/" + bytes.length);
      reply(exchange, 206, Arrays.copyOfRange(bytes, first, last + 1));
    }
  }

  void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    sent.add(new Sent(exchange.getRequestURI(), body.length));
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
