package dev.weir.mcp;

import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import dev.weir.tool.Toolbox;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.CacheScope;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.List;
import java.util.Map;
import java.util.Set;
import reactor.core.publisher.Mono;

/// Lists and reads [Resource]s.
final class ResourceMethods implements McpFeature {
  static final String APPS_EXTENSION = "io.modelcontextprotocol/ui";

  /// [Era#STATELESS] forbids this code, and has the one for invalid parameters instead.
  private static final int RESOURCE_NOT_FOUND = -32002;

  private final Toolbox toolbox;
  private final List<Resource> resources;

  ResourceMethods(Toolbox toolbox, List<Resource> resources) {
    this.toolbox = toolbox;
    this.resources = resources;
  }

  @Override
  public Set<String> methods() {
    return Set.of(
        McpSchema.METHOD_RESOURCES_LIST,
        McpSchema.METHOD_RESOURCES_TEMPLATES_LIST,
        McpSchema.METHOD_RESOURCES_READ);
  }

  @Override
  public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
    capabilities.resources(false, false);
    if (hasApps()) {
      capabilities.extension(APPS_EXTENSION, Map.of());
    }
  }

  boolean hasApps() {
    return resources.stream().anyMatch(Resource.App.class::isInstance);
  }

  @Override
  public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext request, Object params) {
    return Mono.fromCallable(() -> McpAsyncResponse.result(answer(request, params)));
  }

  private McpSchema.Result answer(McpRequestContext request, Object params) {
    if (request.method().equals(McpSchema.METHOD_RESOURCES_READ)) {
      Exchange exchange = McpService.exchange(request.transportContext());
      return read(exchange, find(Params.text(params, "uri").orElse(""), exchange.era()));
    }
    Params.requireFirstPage(params);
    return request.method().equals(McpSchema.METHOD_RESOURCES_LIST)
        ? McpSchema.ListResourcesResult.builder(
                resources.stream().map(ResourceMethods::definition).toList())
            .ttlMs(0L)
            .cacheScope(CacheScope.PRIVATE)
            .build()
        : McpSchema.ListResourceTemplatesResult.builder(List.of())
            .ttlMs(0L)
            .cacheScope(CacheScope.PRIVATE)
            .build();
  }

  private static McpSchema.Resource definition(Resource resource) {
    return McpSchema.Resource.builder(resource.uri(), resource.name())
        .description(resource.description())
        .mimeType(resource.mediaType())
        .build();
  }

  private Resource find(String uri, Era era) {
    return resources.stream()
        .filter(resource -> resource.uri().equals(uri))
        .findFirst()
        .orElseThrow(
            () ->
                new McpException(
                    era == Era.HANDSHAKE ? RESOURCE_NOT_FOUND : McpSchema.ErrorCodes.INVALID_PARAMS,
                    "There is no resource '%s'. See resources/list.".formatted(uri),
                    Map.of("uri", uri)));
  }

  static McpSchema.TextResourceContents contents(Resource resource, String text) {
    return McpSchema.TextResourceContents.builder(resource.uri(), text)
        .mimeType(resource.mediaType())
        .meta(resource instanceof Resource.App ? Map.of("ui", Map.of("prefersBorder", true)) : null)
        .build();
  }

  private String answerOf(Exchange exchange, String tool) {
    return switch (exchange.run(call -> toolbox.call(call, tool, Json.object()), _ -> {})) {
      case Outcome.Answer(String json) -> json;
      case Outcome.Abridged(String json, Object _) -> json;
      case Outcome.Refused refused ->
          throw new McpException(McpSchema.ErrorCodes.INTERNAL_ERROR, refused.text());
    };
  }

  private McpSchema.Result read(Exchange exchange, Resource resource) {
    String text =
        switch (resource) {
          case Resource.Answer answer -> answerOf(exchange, answer.tool());
          case Resource.Document document -> document.text().get();
          case Resource.App app -> app.html().get();
        };
    return McpSchema.ReadResourceResult.builder(List.of(contents(resource, text)))
        .ttlMs(0L)
        .cacheScope(CacheScope.PRIVATE)
        .build();
  }
}
