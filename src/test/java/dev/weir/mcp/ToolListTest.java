package dev.weir.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Json;
import dev.weir.tool.Toolset;
import dev.weir.wiring.Door;
import dev.weir.wiring.DoorWiring;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// Holds every declared tool, as it goes over the wire, to what MCP clients can take.
class ToolListTest {
  /// Cursor drops a tool when its name and the server's reach 60 characters.
  private static final int LONGEST_NAME = 48;

  /// Claude and Gemini each refuse some form of the rest: unions, references, `const`, `$schema`.
  private static final Set<String> SAFE_KEYWORDS =
      Set.of(
          "type",
          "description",
          "properties",
          "required",
          "items",
          "enum",
          "default",
          "minimum",
          "maximum",
          "maxItems");

  @TempDir private static Path folder;

  @TestFactory
  Stream<DynamicTest> everyToolSuitsEveryClient() throws Exception {
    JsonNode tools = list(folder, Map.of("allow_delete", "true"));
    assertThat(tools).isNotEmpty();
    return tools
        .valueStream()
        .map(tool -> DynamicTest.dynamicTest(tool.path("name").asString(), () -> check(tool)));
  }

  private static void check(JsonNode tool) {
    assertThat(tool.path("name").asString())
        .matches("[a-z][a-z0-9_]*")
        .hasSizeLessThanOrEqualTo(LONGEST_NAME);
    assertThat(tool.path("title").asString()).isNotBlank();
    assertThat(tool.path("description").asString()).isNotBlank().hasSizeLessThan(2000);
    assertThat(tool.path("annotations").propertyNames())
        .containsExactlyInAnyOrder(
            "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint");
    assertThat(tool.has("outputSchema"))
        .as("an output schema, which answers would have to be checked against")
        .isFalse();
    assertThat(tool.at("/inputSchema/type").asString()).isEqualTo("object");
    checkSchema(tool.path("inputSchema"));
  }

  private static void checkSchema(JsonNode schema) {
    assertThat(SAFE_KEYWORDS).containsAll(schema.propertyNames());
    assertThat(schema.path("type").stringValue())
        .isIn("object", "array", "string", "integer", "number", "boolean");
    if (schema.path("type").stringValue().equals("array")) {
      checkSchema(schema.path("items"));
    }
    assertThat(schema.path("required"))
        .allMatch(name -> schema.path("properties").has(name.asString()));
    for (JsonNode property : schema.path("properties")) {
      assertThat(property.path("description").asString()).isNotBlank();
      checkSchema(property);
    }
  }

  @Test
  void aReadersListStaysUnderTwelveKilobytes() {
    JsonNode tools = readersList(folder);

    assertThat(tools)
        .map(tool -> tool.path("name").asString())
        .contains("list_databases", "query_semantic_model", "export_table", "show_chart");
    assertThat(Json.MAPPER.writeValueAsBytes(tools).length).isLessThan(12_000);
  }

  /// What a team's reader is sent over HTTP, with catalog, semantic and scratch switched on.
  static JsonNode readersList(Path folder) {
    try (TestWeir weir =
        new TestWeir(folder.resolve("reader"), Map.of("toolsets", "catalog,semantic,scratch"))) {
      Agent reader = weir.user("ana", Role.READER);
      return Json.MAPPER.valueToTree(
          reader.toolbox().listedFor(reader.call().caller()).stream()
              .map(ToolMethods::definition)
              .toList());
    }
  }

  @Test
  void theListIsTheSameEveryTime() throws Exception {
    assertThat(list(folder, Map.of())).hasToString(list(folder, Map.of()).toString());
  }

  @Test
  void settingsNarrowTheList() throws Exception {
    assertThat(list(folder, Map.of("toolsets", "scratch")))
        .extracting(tool -> tool.path("name").asString())
        .containsExactlyInAnyOrder(
            "run_sql", "list_tables", "describe_table", "export_table", "show_chart");
    assertThat(list(folder, Map.of("read_only", "true")))
        .isNotEmpty()
        .allMatch(tool -> tool.at("/annotations/readOnlyHint").asBoolean());
    assertThat(list(folder, Map.of()))
        .isNotEmpty()
        .noneMatch(tool -> tool.at("/annotations/destructiveHint").asBoolean());
  }

  @Test
  void instructionsAreShortAndSpeakOnlyOfWhatIsSwitchedOn() {
    assertThat(Instructions.about(List.of(Toolset.values())))
        .hasSizeLessThan(2000)
        .contains("query_semantic_model", "list_databases", "zonal_stats", "run_sql");
    assertThat(Instructions.about(List.of(Toolset.GRIDS, Toolset.SCRATCH)))
        .doesNotContain("semantic", "list_databases");
    assertThat(Instructions.about(List.of(Toolset.SEMANTIC, Toolset.MANAGE)))
        .doesNotContain("run_sql", "zonal_stats");
  }

  /// What the owner is sent on stdio.
  static JsonNode list(Path folder, Map<String, String> settings) throws Exception {
    try (TestWeir weir = new TestWeir(folder, settings);
        StdioPeer peer = new StdioPeer(DoorWiring.mcp(weir.weir(), Door.STDIO), Era.STATELESS)) {
      return peer.ask("tools/list", "{}").at("/result/tools");
    }
  }
}
