package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCResponse;
import io.modelcontextprotocol.modern.McpHttp.Headers;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.MetaKeys;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// In [Era#STATELESS], headers repeat parts of the body, and gateways route and filter by them. So
/// a request whose headers say something else must not be served.
final class MirroredHeaders {
  private MirroredHeaders() {}

  /// The error for a message in a version that Weir does not know, whose other headers it therefore
  /// cannot judge. A body that names another version is a mismatch instead.
  static Optional<JSONRPCResponse> unknownVersion(HttpServletRequest http, JSONRPCMessage message) {
    String version = http.getHeader(Headers.MCP_PROTOCOL_VERSION);
    if (version == null || Era.STATELESS.has(version) || Era.HANDSHAKE.has(version)) {
      return Optional.empty();
    }
    Object requestId = null;
    if (message instanceof JSONRPCRequest request) {
      if (!Params.text(Params.meta(request.params()), MetaKeys.PROTOCOL_VERSION)
          .orElse(version)
          .equals(version)) {
        return Optional.empty();
      }
      requestId = request.id();
    }
    return Optional.of(
        JSONRPCResponse.error(
            requestId,
            new JSONRPCResponse.JSONRPCError(
                McpSchema.ErrorCodes.UNSUPPORTED_PROTOCOL_VERSION,
                "Unsupported protocol version",
                new McpSchema.UnsupportedProtocolVersionData(
                    List.of(Era.STATELESS.newestVersion()), version))));
  }

  /// The first header that is missing, repeated, or not what the body says.
  static Optional<String> firstWrong(HttpServletRequest http, JSONRPCRequest request) {
    Map<String, String> expected = new LinkedHashMap<>();
    expected.put(Headers.MCP_METHOD, request.method());
    Params.text(Params.meta(request.params()), MetaKeys.PROTOCOL_VERSION)
        .ifPresent(version -> expected.put(Headers.MCP_PROTOCOL_VERSION, version));
    name(request).ifPresent(name -> expected.put(Headers.MCP_NAME, name));
    return expected.entrySet().stream()
        .filter(header -> !says(http, header.getKey(), header.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static Optional<String> name(JSONRPCRequest request) {
    return switch (request.method()) {
      case McpSchema.METHOD_TOOLS_CALL, McpSchema.METHOD_PROMPTS_GET ->
          Params.text(request.params(), "name");
      case McpSchema.METHOD_RESOURCES_READ -> Params.text(request.params(), "uri");
      default -> Optional.empty();
    };
  }

  private static boolean says(HttpServletRequest http, String header, String value) {
    List<String> sent = Collections.list(http.getHeaders(header));
    return sent.equals(List.of(value))
        || (header.equals(Headers.MCP_NAME) && sent.equals(List.of(encoded(value))));
  }

  /// How a name travels that a header could not hold.
  private static String encoded(String name) {
    return Headers.BASE64_VALUE_PREFIX
        + Base64.getEncoder().encodeToString(name.getBytes(UTF_8))
        + Headers.BASE64_VALUE_SUFFIX;
  }
}
