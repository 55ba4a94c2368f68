package dev.weir.mcp;

import dev.weir.testing.Agent;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Doorkeeper;
import dev.weir.tool.Effect;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolbox;
import dev.weir.tool.Toolset;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The tools, resource and prompts that the conformance suite asks for by name, declared as Weir's
/// own are.
final class ConformanceFixtures {
  record Nothing() {}

  /// Uses each keyword that the suite expects to find again in the list of tools.
  private static final String RICH_SCHEMA =
      """
      {$schema: 'https://json-schema.org/draft/2020-12/schema', type: 'object',
       $defs: {address: {$anchor: 'addressDef', type: 'object'}},
       properties: {address: {$ref: '#/$defs/address'}, phone: {type: 'string'}},
       allOf: [{anyOf: [{required: ['phone']}, {required: ['address']}]}],
       if: {required: ['phone']}, then: {maxProperties: 1}, else: {required: ['address']},
       additionalProperties: false}
      """;

  private static final Resource.Document DOCUMENT =
      new Resource.Document("test://static-text", "static_text", "A fixture.", () -> "Some text.");

  private ConformanceFixtures() {}

  /// Serves them after `tools`. The tool that shows progress ends once `slowWork` has.
  static McpService beside(List<Tool> tools, Runnable slowWork) {
    Stream<Tool> fixtures =
        Stream.of(
            tool("test_simple_text", (_, _) -> Map.of("text", "Some text.")),
            tool("test_input_required_result_elicitation", (_, _) -> Map.of("asked", false)),
            tool(
                "test_error_handling",
                (_, _) -> {
                  throw Refusal.of(CommonCode.UNSUPPORTED, "This tool always refuses.");
                }),
            tool(
                "test_tool_with_progress",
                (_, _) -> {
                  slowWork.run();
                  return Map.of("done", true);
                }),
            withSchema(
                tool("json_schema_2020_12_tool", (_, _) -> Map.of()), Agent.json(RICH_SCHEMA)));
    return new McpService(
        new Toolbox(
            Stream.concat(tools.stream(), fixtures).toList(),
            Doorkeeper.ABSENT,
            Duration.ofMinutes(2)),
        List.of(DOCUMENT),
        List.of(
            prompt("test_simple_prompt"),
            prompt("test_prompt_with_arguments", "arg1", "arg2"),
            prompt("test_prompt_with_embedded_resource", "resourceUri")),
        "1.2.3",
        "Conform.");
  }

  private static Tool tool(String name, Tool.Handler<Nothing> handler) {
    return Tool.named(name, Toolset.SCRATCH)
        .describedAs("A fixture.")
        .thatOnly(Effect.READS)
        .handling(Nothing.class, handler);
  }

  private static Tool withSchema(Tool tool, JsonNode schema) {
    return new Tool(
        tool.name(),
        tool.toolset(),
        tool.description(),
        tool.effect(),
        tool.audience(),
        (ObjectNode) schema,
        Optional.empty(),
        Optional.empty(),
        tool.handler());
  }

  private static Prompt prompt(String name, String... arguments) {
    return new Prompt(
        name,
        name,
        "A fixture.",
        Stream.of(arguments).map(each -> new Prompt.Argument(each, "Any text.")).toList(),
        given -> "Given " + given,
        DOCUMENT);
  }
}
