package dev.weir.mcp;

import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Effect;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolbox;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CallToolResult;
import io.modelcontextprotocol.modern.McpSchema.ListToolsResult;
import io.modelcontextprotocol.modern.McpSchema.TextContent;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.util.RawValue;

/// Answers `tools/list` and `tools/call` from a [Toolbox]. The SDK's own feature for them would
/// judge names and arguments first, less forgivingly and with no remedy.
final class ToolMethods implements McpFeature {
  private static final double TOTAL_PROGRESS = 100;

  private final Toolbox toolbox;

  ToolMethods(Toolbox toolbox) {
    this.toolbox = toolbox;
  }

  @Override
  public Set<String> methods() {
    return Set.of(McpSchema.METHOD_TOOLS_LIST, McpSchema.METHOD_TOOLS_CALL);
  }

  @Override
  public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
    capabilities.tools(false);
  }

  @Override
  public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext request, Object params) {
    Exchange exchange = McpService.exchange(request.transportContext());
    if (request.method().equals(McpSchema.METHOD_TOOLS_LIST)) {
      Params.requireFirstPage(params);
      return Mono.just(McpAsyncResponse.result(list(exchange.caller())));
    }
    String name =
        Params.text(params, "name")
            .orElseThrow(
                () ->
                    McpException.invalidParams("tools/call needs the tool's name in params.name"));
    Object given = Params.fields(params).get("arguments");
    JsonNode arguments = given == null ? Json.object() : Json.MAPPER.valueToTree(given);
    Function<Call, Outcome> work = call -> toolbox.call(call, name, arguments);
    if (request.progressToken() == null) {
      return Mono.fromCallable(
          () -> McpAsyncResponse.result(result(name, exchange.run(work, _ -> {}))));
    }
    if (!(request.progressToken() instanceof String || request.progressToken() instanceof Number)) {
      throw McpException.invalidParams("A progressToken is a string or a number.");
    }
    return Mono.just(
        McpAsyncResponse.streaming(
            notifier ->
                Mono.fromCallable(
                    () ->
                        result(
                            name,
                            exchange.run(
                                work,
                                percent ->
                                    notifier.progress(percent, TOTAL_PROGRESS, null).block())))));
  }

  private McpSchema.Result list(Caller caller) {
    return ListToolsResult.builder(
            toolbox.listedFor(caller).stream().map(ToolMethods::definition).toList())
        .ttlMs(0L)
        .cacheScope(McpSchema.CacheScope.PRIVATE)
        .build();
  }

  static McpSchema.Tool definition(Tool tool) {
    Effect effect = tool.effect();
    return McpSchema.Tool.builder(tool.name(), asMap(tool.inputSchema()))
        .outputSchema(tool.outputSchema().map(ToolMethods::asMap).orElse(null))
        .meta(
            tool.app()
                .map(app -> Map.<String, Object>of("ui", Map.of("resourceUri", app.uri())))
                .orElse(null))
        .title(tool.title())
        .description(tool.description())
        .annotations(
            McpSchema.ToolAnnotations.builder()
                .readOnlyHint(effect.isReadOnly())
                .destructiveHint(effect.isDestructive())
                .idempotentHint(effect.isIdempotent())
                .openWorldHint(false)
                .build())
        .build();
  }

  private static Map<String, Object> asMap(JsonNode schema) {
    return Json.MAPPER.treeToValue(schema, new TypeReference<Map<String, Object>>() {});
  }

  private boolean hasApp(String name) {
    return toolbox.all().stream()
        .anyMatch(tool -> tool.name().equals(name) && tool.app().isPresent());
  }

  private McpSchema.Result result(String name, Outcome outcome) {
    return switch (outcome) {
      case Outcome.Answer(String json) ->
          withText(json).structuredContent(new RawValue(json)).isError(false).build();
      // Hosts give `_meta` to the app, and keep it out of the model's context.
      case Outcome.Abridged(String json, Object whole) when hasApp(name) ->
          withText(json)
              .structuredContent(new RawValue(json))
              .meta(Map.of("dev.weir/whole", new Unconverted(whole)))
              .isError(false)
              .build();
      case Outcome.Abridged(String json, Object whole) ->
          withText(json).structuredContent(new Unconverted(whole)).isError(false).build();
      case Outcome.Refused refused -> withText(refused.text()).isError(true).build();
    };
  }

  private static CallToolResult.Builder withText(String text) {
    return CallToolResult.builder().addContent(TextContent.builder(text).build());
  }
}
