package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.tool.Caller;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCMessage;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.McpHttp.Headers;
import io.modelcontextprotocol.modern.server.McpRequestManager;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Base64;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/// Streamable HTTP without sessions, on the SDK's servlet. The reply is plain JSON, or an event
/// stream for a call that has a progress token.
public final class HttpTransport {
  public static final String PATH = "/mcp";

  private static final String CONTEXT = McpTransportContext.class.getName();

  private final McpService service;
  private final HttpServletMcpTransport servlet;

  public HttpTransport(McpService service) {
    this.service = service;
    servlet =
        HttpServletMcpTransport.builder(new Requests())
            .endpoint(PATH)
            // Its default would turn away every Origin, the allowed ones too.
            .httpHeaderValidator(_ -> {})
            .jsonMapper(McpService.MAPPER)
            .contextExtractor(
                request ->
                    request.getAttribute(CONTEXT) instanceof McpTransportContext context
                        ? context
                        : McpTransportContext.EMPTY)
            .build();
  }

  /// Answers a POST whose `Host`, `Origin` and credentials have been checked.
  public void serve(
      Caller caller,
      HttpServletRequest request,
      HttpServletResponse response,
      BooleanSupplier hasHungUp)
      throws IOException, ServletException {
    byte[] body = request.getInputStream().readNBytes(McpService.MOST_MESSAGE_BYTES + 1);
    if (body.length > McpService.MOST_MESSAGE_BYTES) {
      response.sendError(HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE, McpService.TOO_LARGE);
      return;
    }
    JSONRPCMessage message = parse(body);
    if (message instanceof JSONRPCRequest asked) {
      Era era = Era.of(asked.params(), request.getHeader(Headers.MCP_PROTOCOL_VERSION));
      Exchange exchange = service.exchanges().open(caller, asked.id(), era, hasHungUp);
      try {
        request.setAttribute(CONTEXT, McpService.context(exchange));
        servlet.service(
            new ReplayedRequest(request, body, era == Era.HANDSHAKE ? mirrored(asked) : Map.of()),
            response);
      } finally {
        service.exchanges().close(exchange, asked.id());
      }
      return;
    }
    if (message instanceof JSONRPCNotification notification) {
      service.notice(caller, notification);
    }
    servlet.service(new ReplayedRequest(request, body, Map.of()), response);
  }

  /// Null for a malformed message, which the servlet will explain.
  private static @Nullable JSONRPCMessage parse(byte[] body) {
    try {
      return JsonRpc.deserializeMessage(McpService.MAPPER, new String(body, UTF_8));
    } catch (IOException | JsonRpc.InvalidMessageException _) {
      return null;
    }
  }

  /// The headers that the servlet demands, and that clients of the older era do not send.
  private static Map<String, String> mirrored(JSONRPCRequest request) {
    String name =
        Params.text(request.params(), "name")
            .or(() -> Params.text(request.params(), "uri"))
            .orElse("");
    String encoded = Base64.getEncoder().encodeToString(name.getBytes(UTF_8));
    return Map.of(
        Headers.MCP_METHOD,
        request.method(),
        Headers.MCP_NAME,
        Headers.BASE64_VALUE_PREFIX + encoded + Headers.BASE64_VALUE_SUFFIX);
  }

  private final class Requests implements McpRequestManager {
    @Override
    public Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
      return service.handle(context, request);
    }

    @Override
    public Mono<McpTransportResponse> handleBlocking(
        McpTransportContext context, JSONRPCRequest request) {
      return service.handle(context, request);
    }

    @Override
    public Mono<Void> handleNotification(
        McpTransportContext context, JSONRPCNotification notification) {
      return Mono.empty();
    }
  }
}
