package dev.weir.mcp;

import dev.weir.tool.Json;
import io.modelcontextprotocol.modern.McpHttp.Headers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A [Client]'s line to an HTTP endpoint. It asks for no progress, so replies are plain JSON.
record HttpLink(URI endpoint, String key, Era era) implements Client.Link {
  @Override
  public JsonNode ask(ObjectNode request) throws IOException {
    return Json.MAPPER.readTree(post(request));
  }

  @Override
  public void tell(ObjectNode notification) throws IOException {
    byte[] _ = post(notification);
  }

  private byte[] post(ObjectNode message) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) endpoint.toURL().openConnection();
    connection.setRequestProperty("Authorization", "Bearer " + key);
    connection.setRequestProperty(Headers.CONTENT_TYPE, "application/json");
    connection.setRequestProperty(Headers.ACCEPT, "application/json, text/event-stream");
    connection.setRequestProperty(Headers.MCP_PROTOCOL_VERSION, era.newestVersion());
    if (era == Era.STATELESS) {
      connection.setRequestProperty(Headers.MCP_METHOD, message.path("method").asString());
      message
          .at("/params/name")
          .stringValueOpt()
          .ifPresent(name -> connection.setRequestProperty(Headers.MCP_NAME, name));
    }
    connection.setDoOutput(true);
    try (OutputStream body = connection.getOutputStream()) {
      body.write(Json.MAPPER.writeValueAsBytes(message));
    }
    try (InputStream reply = connection.getInputStream()) {
      return reply.readAllBytes();
    }
  }

  /// The JDK keeps the connections, and closes them when they idle.
  @Override
  public void close() {}
}
