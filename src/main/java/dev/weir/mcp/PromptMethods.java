package dev.weir.mcp;

import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/// Lists [Prompt]s, and fills them in.
final class PromptMethods implements McpFeature {
  private final List<Prompt> prompts;

  PromptMethods(List<Prompt> prompts) {
    this.prompts = prompts;
  }

  @Override
  public Set<String> methods() {
    return Set.of(McpSchema.METHOD_PROMPTS_LIST, McpSchema.METHOD_PROMPTS_GET);
  }

  @Override
  public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
    capabilities.prompts(false);
  }

  @Override
  public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext request, Object params) {
    return Mono.fromCallable(
        () ->
            McpAsyncResponse.result(
                request.method().equals(McpSchema.METHOD_PROMPTS_LIST)
                    ? list(params)
                    : get(params)));
  }

  private McpSchema.Result list(Object params) {
    Params.requireFirstPage(params);
    return McpSchema.ListPromptsResult.builder(
            prompts.stream().map(PromptMethods::definition).toList())
        .ttlMs(0L)
        .cacheScope(McpSchema.CacheScope.PRIVATE)
        .build();
  }

  private static McpSchema.Prompt definition(Prompt prompt) {
    return McpSchema.Prompt.builder(prompt.name())
        .title(prompt.title())
        .description(prompt.description())
        .arguments(
            prompt.arguments().stream()
                .map(
                    argument ->
                        McpSchema.PromptArgument.builder(argument.name())
                            .description(argument.description())
                            .required(false)
                            .build())
                .toList())
        .build();
  }

  private McpSchema.Result get(Object params) {
    String name = Params.text(params, "name").orElse("");
    Prompt prompt =
        prompts.stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    McpException.invalidParams(
                        "There is no prompt '%.200s'. See prompts/list.".formatted(name)));
    Resource.Document attachment = prompt.attachment();
    Stream<McpSchema.Content> contents =
        Stream.of(
            McpSchema.EmbeddedResource.builder(
                    ResourceMethods.contents(attachment, attachment.text().get()))
                .build(),
            McpSchema.TextContent.builder(prompt.text().apply(arguments(prompt, params))).build());
    return McpSchema.GetPromptResult.builder(
            contents
                .map(content -> new McpSchema.PromptMessage(McpSchema.Role.USER, content))
                .toList())
        .description(prompt.description())
        .build();
  }

  /// Clients send a field that the user left blank as empty text.
  private static Map<String, String> arguments(Prompt prompt, Object params) {
    List<String> known = prompt.arguments().stream().map(Prompt.Argument::name).toList();
    Map<String, String> filled = new HashMap<>();
    Object given = Params.fields(params).get("arguments");
    if (given != null && !(given instanceof Map)) {
      throw takesOnly(prompt, known);
    }
    Params.fields(given)
        .forEach(
            (name, value) -> {
              if (!known.contains(String.valueOf(name)) || !(value instanceof String text)) {
                throw takesOnly(prompt, known);
              }
              if (!text.isBlank()) {
                filled.put(String.valueOf(name), text);
              }
            });
    return filled;
  }

  private static McpException takesOnly(Prompt prompt, List<String> known) {
    return McpException.invalidParams(
        "The prompt %s takes only text, under these names: %s."
            .formatted(prompt.name(), String.join(", ", known)));
  }
}
