package dev.weir.mcp;

import dev.weir.tool.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.Charset;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/// POSTs each message, and gathers the replies from JSON bodies and event streams alike.
public final class HttpPeer extends Peer {
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final URI endpoint;
  private final String key;

  public HttpPeer(URI endpoint, String key, Era era) {
    super(era);
    this.endpoint = endpoint;
    this.key = key;
  }

  /// A notification has been acted on when this returns.
  @Override
  void sendRaw(String message, Charset encoding) {
    CompletableFuture<Void> exchange =
        client
            .sendAsync(
                post(message).POST(HttpRequest.BodyPublishers.ofString(message, encoding)).build(),
                HttpResponse.BodyHandlers.ofLines())
            .thenAcceptAsync(
                response ->
                    response
                        .body()
                        .filter(line -> line.startsWith("{") || line.startsWith("data: "))
                        .forEach(
                            line ->
                                inbox.add(Json.MAPPER.readTree(line.substring(line.indexOf('{'))))),
                Thread::startVirtualThread);
    if (message.contains("notifications/")) {
      exchange.join();
    }
  }

  /// With the headers that a client of this era sends.
  public HttpRequest.Builder post(String message) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint)
            .header("Authorization", "Bearer " + key)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json, text/event-stream")
            .POST(HttpRequest.BodyPublishers.ofString(message));
    if (era == Era.STATELESS) {
      request.header("MCP-Protocol-Version", "2026-07-28");
      firstValue("method", message).ifPresent(method -> request.header("Mcp-Method", method));
      firstValue("(?:name|uri)", message).ifPresent(name -> request.header("Mcp-Name", name));
    }
    return request;
  }

  public HttpResponse<String> fetch(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return client.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  private static Optional<String> firstValue(String key, String message) {
    return Pattern.compile("\"" + key + "\":\"([^\"]+)\"")
        .matcher(message)
        .results()
        .findFirst()
        .map(found -> found.group(1));
  }

  @Override
  public void close() {
    client.shutdownNow();
  }
}
