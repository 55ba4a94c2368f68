package dev.weir.mcp;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.tool.Json;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A small MCP client, for the demo, the benchmark and tests. Any number of threads may share one.
public final class Client implements Closeable {
  /// Carries JSON-RPC messages to a server.
  interface Link extends Closeable {
    /// Returns the reply that has the request's id.
    JsonNode ask(ObjectNode request) throws IOException, InterruptedException;

    void tell(ObjectNode notification) throws IOException;
  }

  private final Link link;
  private final Era era;
  private final AtomicLong ids = new AtomicLong();
  private final JsonNode greeting;

  private Client(Link link, Era era) throws IOException, InterruptedException {
    this.link = link;
    this.era = era;
    try {
      greeting =
          era == Era.HANDSHAKE
              ? shakeHands()
              : request(McpSchema.METHOD_SERVER_DISCOVER, Json.object());
    } catch (IOException | InterruptedException e) {
      link.close();
      throw e;
    }
  }

  /// Starts `server`, and talks to it until the client is closed. It keeps our standard error.
  public static Client overStdio(ProcessBuilder server, Era era)
      throws IOException, InterruptedException {
    return new Client(
        new StdioLink(server.redirectError(ProcessBuilder.Redirect.INHERIT).start()), era);
  }

  public static Client overHttp(URI endpoint, String key, Era era)
      throws IOException, InterruptedException {
    return new Client(new HttpLink(endpoint, key, era), era);
  }

  /// What the server said of itself, its `instructions` for one.
  public JsonNode greeting() {
    return greeting;
  }

  public JsonNode listTools() throws IOException, InterruptedException {
    return request(McpSchema.METHOD_TOOLS_LIST, Json.object()).path("tools");
  }

  /// The whole result of a call, which may be a refusal.
  public JsonNode call(String tool, JsonNode arguments) throws IOException, InterruptedException {
    return request(
        McpSchema.METHOD_TOOLS_CALL, Json.object().put("name", tool).set("arguments", arguments));
  }

  /// The structured answer to a call. A refusal is thrown.
  @CanIgnoreReturnValue
  public JsonNode answer(String tool, JsonNode arguments) throws IOException, InterruptedException {
    JsonNode result = call(tool, arguments);
    if (result.path("isError").asBoolean(false)) {
      throw new IOException(tool + " was refused: " + result.at("/content/0/text").asString());
    }
    return result.path("structuredContent");
  }

  private JsonNode shakeHands() throws IOException, InterruptedException {
    ObjectNode hello = Json.object().put("protocolVersion", era.newestVersion());
    hello.putObject("capabilities");
    hello.putObject("clientInfo").put("name", "weir-client").put("version", "1");
    JsonNode result = request(McpSchema.METHOD_INITIALIZE, hello);
    link.tell(message("notifications/initialized"));
    return result;
  }

  private JsonNode request(String method, ObjectNode params)
      throws IOException, InterruptedException {
    if (era == Era.STATELESS) {
      params
          .putObject("_meta")
          .put(MetaKeys.PROTOCOL_VERSION, era.newestVersion())
          .putObject(MetaKeys.CLIENT_CAPABILITIES);
    }
    JsonNode reply =
        link.ask(message(method).put("id", ids.incrementAndGet()).set("params", params));
    if (!reply.has("result")) {
      throw new IOException(method + " failed: " + reply.path("error"));
    }
    return reply.path("result");
  }

  private static ObjectNode message(String method) {
    return Json.object().put("jsonrpc", "2.0").put("method", method);
  }

  @Override
  public void close() throws IOException {
    link.close();
  }
}
