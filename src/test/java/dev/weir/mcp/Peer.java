package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The client's end of a conversation, in raw JSON-RPC. It shares no code with Weir's own client.
public abstract class Peer implements AutoCloseable {
  protected final Era era;
  protected final BlockingQueue<JsonNode> inbox = new LinkedBlockingQueue<>();

  protected Peer(Era era) {
    this.era = era;
  }

  public final void sendRaw(String message) throws IOException {
    sendRaw(message, UTF_8);
  }

  abstract void sendRaw(String message, Charset encoding) throws IOException;

  /// `params` is in [Agent]'s relaxed JSON.
  public final String request(Object id, String method, String params, Object... values) {
    ObjectNode request =
        (ObjectNode) Agent.json("{jsonrpc: '2.0', id: %s, method: %s}", id, method);
    request.set("params", Agent.json(params, values));
    if (era == Era.STATELESS) {
      request
          .withObject("/params/_meta")
          .put("io.modelcontextprotocol/protocolVersion", "2026-07-28")
          .putObject("io.modelcontextprotocol/clientCapabilities");
    }
    return request.toString();
  }

  public final void send(Object id, String method, String params, Object... values)
      throws IOException {
    sendRaw(request(id, method, params, values));
  }

  public final void hold(Object id, String name) throws IOException {
    send(id, "tools/call", "{name: 'hold', arguments: {name: %s}}", name);
  }

  public final void cancel(Object id) throws IOException {
    sendRaw(
        Agent.json(
                "{jsonrpc: '2.0', method: 'notifications/cancelled', params: {requestId: %s}}", id)
            .toString());
  }

  /// The next message from the server, whatever it is.
  public final JsonNode next() throws InterruptedException {
    return inbox.take();
  }

  public final JsonNode ask(String method, String params, Object... values)
      throws IOException, InterruptedException {
    send("asked", method, params, values);
    JsonNode reply = next();
    assertThat(reply.path("id").asString()).as("the id of %s", reply).isEqualTo("asked");
    return reply;
  }

  @Override
  public abstract void close() throws IOException;
}
