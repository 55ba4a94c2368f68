package dev.weir.mcp;

import dev.weir.tool.Json;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Serves clients of [Era#HANDSHAKE] from the SDK's stateless server: it answers the two methods
/// that server lacks, and restates every other request in its terms.
final class Handshake {
  private final McpServer server;
  private final ObjectNode greeting;

  /// `greeting` is the answer to `initialize`, but for the version.
  Handshake(McpServer server, ObjectNode greeting) {
    this.server = server;
    this.greeting = greeting;
  }

  Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    return switch (request.method()) {
      case McpSchema.METHOD_INITIALIZE -> reply(request, greeting(request));
      case "ping" -> reply(request, Json.object());
      default -> server.handleBlocking(context, restated(request)).map(Handshake::withPlainStatus);
    };
  }

  private ObjectNode greeting(JSONRPCRequest request) {
    String version =
        Params.text(request.params(), "protocolVersion")
            .filter(Era.HANDSHAKE::has)
            .orElse(Era.HANDSHAKE.newestVersion());
    return Json.object().put("protocolVersion", version).setAll(greeting);
  }

  private static Mono<McpTransportResponse> reply(JSONRPCRequest request, JsonNode result) {
    return Mono.just(McpTransportResponse.result(JSONRPCResponse.result(request.id(), result)));
  }

  private static JSONRPCRequest restated(JSONRPCRequest request) {
    Map<Object, Object> meta = new LinkedHashMap<>(Params.meta(request.params()));
    meta.put(MetaKeys.PROTOCOL_VERSION, Era.STATELESS.newestVersion());
    meta.put(MetaKeys.CLIENT_CAPABILITIES, Map.of());
    Map<Object, Object> params = new LinkedHashMap<>(Params.fields(request.params()));
    params.put("_meta", meta);
    return new JSONRPCRequest(request.method(), request.id(), params);
  }

  /// These clients read a JSON-RPC error only under HTTP 200, and take a 404 for a lost session.
  private static McpTransportResponse withPlainStatus(McpTransportResponse response) {
    return response instanceof McpTransportResponse.Error error
        ? McpTransportResponse.result(error.response())
        : response;
  }
}
