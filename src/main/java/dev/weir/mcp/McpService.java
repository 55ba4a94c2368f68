package dev.weir.mcp;

import com.google.common.base.Suppliers;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Toolbox;
import dev.weir.tool.Toolset;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCNotification;
import io.modelcontextprotocol.modern.JsonRpc.JSONRPCRequest;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.node.ObjectNode;

/// A [Toolbox] as an MCP server of both eras, whatever carries the messages.
public final class McpService {
  /// The size of the largest message that either transport takes.
  public static final int MOST_MESSAGE_BYTES = 2 << 20;

  static final String TOO_LARGE =
      "A message may hold 2 MiB at most. Put large input in a file, and name that.";
  static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(Json.MAPPER);

  private static final String EXCHANGE = Exchange.class.getName();

  /// The same methods under the same instructions, for each era.
  private record Servers(McpServer stateless, Handshake handshake) {}

  private final Servers forUsers;
  private final Supplier<Servers> forGuests;
  private final Exchanges exchanges = new Exchanges();

  public McpService(Toolbox toolbox, String version, String instructions) {
    this(toolbox, List.of(), List.of(), version, instructions);
  }

  /// Guests get no prompt and no document.
  public McpService(
      Toolbox toolbox,
      List<Resource> resources,
      List<Prompt> prompts,
      String version,
      String instructions) {
    forUsers =
        servers(
            toolbox,
            Stream.concat(resources.stream(), toolbox.all().stream().flatMap(Resource.App::of))
                .toList(),
            prompts,
            version,
            instructions);
    forGuests =
        Suppliers.memoize(
            () ->
                servers(
                    toolbox,
                    resources.stream().filter(Resource.Answer.class::isInstance).toList(),
                    List.of(),
                    version,
                    Instructions.about(List.of(Toolset.DATASETS))));
  }

  private static Servers servers(
      Toolbox toolbox,
      List<Resource> resources,
      List<Prompt> prompts,
      String version,
      String instructions) {
    McpSchema.Implementation identity =
        McpSchema.Implementation.builder("weir", version).title("Weir").build();
    McpServer.Builder builder =
        McpServer.builder()
            .serverInfo(identity)
            .instructions(instructions)
            .jsonMapper(MAPPER)
            .requestStateCodec(new NoRequestState())
            .discoverCache(0, McpSchema.CacheScope.PRIVATE)
            .feature(new ToolMethods(toolbox));
    ObjectNode greeting =
        Json.object().putPOJO("serverInfo", identity).put("instructions", instructions);
    greeting.withObject("/capabilities/tools").put("listChanged", false);
    if (!resources.isEmpty()) {
      ResourceMethods methods = new ResourceMethods(toolbox, resources);
      builder.feature(methods);
      greeting.withObject("/capabilities/resources").put("listChanged", false);
      if (methods.hasApps()) {
        greeting.withObject("/capabilities/extensions").putObject(ResourceMethods.APPS_EXTENSION);
      }
    }
    if (!prompts.isEmpty()) {
      builder.feature(new PromptMethods(prompts));
      greeting.withObject("/capabilities/prompts").put("listChanged", false);
    }
    McpServer server = builder.build();
    return new Servers(server, new Handshake(server, greeting));
  }

  /// Cancels the calls that are running, and waits a moment for them to end.
  public void stopCalls() throws InterruptedException {
    exchanges.stopAll();
  }

  Exchanges exchanges() {
    return exchanges;
  }

  /// The work is done on the thread that subscribes.
  Mono<McpTransportResponse> handle(McpTransportContext context, JSONRPCRequest request) {
    Exchange exchange = exchange(context);
    Servers servers = exchange.caller().equals(Caller.GUEST) ? forGuests.get() : forUsers;
    return switch (exchange.era()) {
      case HANDSHAKE -> servers.handshake().handle(context, request);
      case STATELESS -> servers.stateless().handleBlocking(context, request);
    };
  }

  void notice(Caller caller, JSONRPCNotification notification) {
    Object requestId = Params.fields(notification.params()).get("requestId");
    if (notification.method().equals(McpSchema.METHOD_NOTIFICATION_CANCELLED)
        && requestId != null) {
      exchanges.withdraw(caller, requestId);
    }
  }

  static McpTransportContext context(Exchange exchange) {
    return McpTransportContext.create(Map.of(EXCHANGE, exchange));
  }

  static Exchange exchange(McpTransportContext context) {
    return (Exchange) context.get(EXCHANGE);
  }

  /// No tool asks the client for more input. The SDK's default would make a key, and warn of it.
  private static final class NoRequestState implements RequestStateCodec {
    @Override
    public String seal(McpRequestContext request, String state) {
      throw new UnsupportedOperationException("Weir keeps no request state");
    }

    @Override
    public @Nullable String open(McpRequestContext request, String sealed) {
      return null;
    }
  }
}
