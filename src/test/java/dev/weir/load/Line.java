package dev.weir.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.mcp.Era;
import dev.weir.mcp.HttpPeer;
import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/// One user's calls over HTTP. Every other call asks for progress, and so gets an event stream.
final class Line implements AutoCloseable {
  /// A refusal, by its code and message.
  static final class Refused extends Exception {
    private static final long serialVersionUID = 1;

    Refused(String text) {
      super(text);
    }

    String code() {
      return getMessage().split(":", 2)[0];
    }
  }

  /// A call that has been sent.
  record Pending(long id, FutureTask<JsonNode> answer) {
    void hangUp() {
      answer.cancel(true);
    }
  }

  private static final AtomicLong IDS = new AtomicLong();

  private final Supplier<HttpPeer> peers;
  private final HttpPeer peer;

  Line(URI endpoint, String key, Era era) {
    this(() -> new HttpPeer(endpoint, key, era));
  }

  private Line(Supplier<HttpPeer> peers) {
    this.peers = peers;
    peer = peers.get();
  }

  /// For a call to hang up on. If its answer is just ending, the JDK's client may close the
  /// connection after it has lent it to another call.
  Line apart() {
    return new Line(peers);
  }

  /// Arguments are in [Agent]'s relaxed JSON.
  JsonNode ask(String tool, String arguments, Object... values)
      throws IOException, InterruptedException, Refused {
    return ask(IDS.incrementAndGet(), tool, Agent.json(arguments, values));
  }

  Pending send(String tool, String arguments, Object... values) {
    long id = IDS.incrementAndGet();
    FutureTask<JsonNode> answer =
        new FutureTask<>(() -> ask(id, tool, Agent.json(arguments, values)));
    Thread.startVirtualThread(answer);
    return new Pending(id, answer);
  }

  void cancel(Pending call) throws IOException {
    peer.cancel(call.id());
  }

  String get(URI link) throws IOException, InterruptedException {
    return body(peer.fetch(peer.post("").uri(link).GET()));
  }

  private JsonNode ask(long id, String tool, JsonNode arguments)
      throws IOException, InterruptedException, Refused {
    String request =
        peer.request(
            id,
            "tools/call",
            "{name: %s, arguments: %s, _meta: " + (id % 2 == 0 ? "{}}" : "{progressToken: 1}}"),
            tool,
            arguments);
    String last = body(peer.fetch(peer.post(request))).strip().lines().toList().getLast();
    JsonNode reply = Json.MAPPER.readTree(last.substring(last.indexOf('{')));
    assertThat(reply.path("id").asLong(-1)).as("the id of %s", last).isEqualTo(id);
    JsonNode result = reply.required("result");
    if (result.path("isError").asBoolean()) {
      throw new Refused(result.at("/content/0/text").asString());
    }
    return result.required("structuredContent");
  }

  private static String body(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response::body).isEqualTo(200);
    return response.body();
  }

  @Override
  public void close() {
    peer.close();
  }
}
