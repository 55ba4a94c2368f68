package dev.weir.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.config.Setting;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Json;
import dev.weir.tool.Toolset;
import dev.weir.wiring.Door;
import dev.weir.wiring.Weir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// Keeps the generated pages of the manual current. `-Ddocs.update` rewrites them.
class ReferenceTest {
  private static final String UPDATE = "mvn test -Dtest=ReferenceTest -Ddocs.update";
  private static final String NOTICE =
      "<!-- Generated from the declarations by: " + UPDATE + " -->\n";

  @TempDir private Path folder;

  @Test
  void toolsPageIsCurrent() throws Exception {
    JsonNode tools = ToolListTest.list(folder, Map.of("allow_delete", "true"));
    StringBuilder page = new StringBuilder(NOTICE);
    page.append(
        """
        # Tools

        The whole list is %d tools in %d bytes of JSON, which an agent reads in every conversation. \
        `--toolsets` narrows it. On stdio, tools that delete are there only with `--allow-delete`; over \
        HTTP, a user is listed the tools that their roles can use. A reader's list for `catalog`, `semantic` and `scratch` is %d bytes.

        """
            .formatted(tools.size(), bytes(tools), bytes(ToolListTest.readersList(folder))));
    page.append(row("Toolset", "Bytes, alone", "Tools")).append(row("---", "---:", "---"));
    for (Toolset toolset : EnumSet.complementOf(EnumSet.of(Toolset.ADMIN))) {
      JsonNode own =
          ToolListTest.list(
              toolset == Toolset.DATASETS ? demoProject() : folder,
              Map.of("allow_delete", "true", "toolsets", toolset.label()));
      String links =
          own.valueStream()
              .map(tool -> "[`%1$s`](#%1$s)".formatted(tool.path("name").asString()))
              .collect(joining(", "));
      page.append(
          row(
              code(toolset.label()),
              Integer.toString(bytes(own)),
              toolset == Toolset.DATASETS
                  ? "[Named after the project](datasets.md). This size is for one named `shop`"
                  : links));
    }
    tools.forEach(tool -> describe(tool, page));
    check("tools.md", page);
  }

  @Test
  void administratorsPageIsCurrent() throws IOException {
    StringBuilder page =
        new StringBuilder(NOTICE)
            .append(
                "# Administrators' tools\n\n"
                    + "These are served at `/admin/mcp`, and by `weir call --admin`. See"
                    + " [teams](teams.md). Four more exist when Weir [manages the issuer's"
                    + " accounts](sign-in.md).\n");
    try (TestWeir weir = new TestWeir(folder)) {
      weir.weir()
          .adminToolbox(Door.HTTP)
          .all()
          .forEach(tool -> describe(Json.MAPPER.valueToTree(ToolMethods.definition(tool)), page));
    }
    check("admin-tools.md", page);
  }

  @Test
  void settingsPageIsCurrent() throws IOException {
    StringBuilder page = new StringBuilder(NOTICE);
    page.append(
        """
        # Settings

        A setting comes from its flag, its environment variable, the workspace's `weir.yml` or its \
        default, in that order. An unknown flag or key is an error. A list is written with commas, or as \
        a list in `weir.yml`.

        ```yaml
        toolsets: [catalog, semantic, scratch]
        query_slots: 4
        ```

        """);
    page.append(row("Key in `weir.yml`", "Flag", "Variables", "Default", "Meaning"))
        .append(row("---", "---", "---", "---", "---"));
    for (Setting<?> setting : Weir.declaredSettings()) {
      String variables =
          setting.variables().stream().map(ReferenceTest::code).collect(joining(", "));
      page.append(
          row(
              code(setting.name()),
              code(setting.flag()),
              variables,
              code(setting.fallback()),
              setting.description()));
    }
    check("settings.md", page);
  }

  private Path demoProject() throws IOException {
    Path project = Files.createDirectory(folder.resolve("demo"));
    Files.copy(
        Path.of("src/main/resources/dev/weir/cli/demo/squirrels.yml"),
        project.resolve("squirrels.yml"));
    Path models = Files.createDirectories(project.resolve("models/federates"));
    Files.writeString(models.resolve("best_sellers.sql"), "SELECT 1 AS n");
    return project;
  }

  private static void describe(JsonNode tool, StringBuilder page) {
    JsonNode hints = tool.path("annotations");
    String effect =
        hints.path("destructiveHint").asBoolean()
            ? "Destructive."
            : hints.path("readOnlyHint").asBoolean() ? "Read-only." : "Writes.";
    page.append(
        "\n## %s\n\n*%s* %s\n"
            .formatted(
                tool.path("name").asString(),
                effect,
                markdown(tool.path("description").asString())));
    if (!tool.at("/inputSchema/properties").isEmpty()) {
      page.append('\n')
          .append(row("Argument", "Type", "Default", "Meaning"))
          .append(row("---", "---", "---", "---"));
      describeArguments("", tool.path("inputSchema"), page);
    }
  }

  private static void describeArguments(String prefix, JsonNode schema, StringBuilder page) {
    Set<String> required =
        schema.path("required").valueStream().map(JsonNode::asString).collect(Collectors.toSet());
    schema
        .path("properties")
        .forEachEntry(
            (name, property) -> {
              String fallback =
                  required.contains(name) ? "required" : code(property.path("default").toString());
              page.append(
                  row(
                      code(prefix + name),
                      type(property),
                      fallback,
                      property.path("description").asString()));
              describeArguments(prefix + name + ".", property, page);
              describeArguments(prefix + name + "[].", property.path("items"), page);
            });
  }

  private static String type(JsonNode schema) {
    if (schema.has("enum")) {
      return schema
          .path("enum")
          .valueStream()
          .map(choice -> code(choice.asString()))
          .collect(joining(", "));
    }
    if (schema.has("items")) {
      return "list of "
          + type(schema.path("items"))
          + (schema.has("maxItems") ? ", up to " + schema.path("maxItems") : "");
    }
    return schema.path("type").asString()
        + (schema.has("maximum")
            ? ", " + schema.path("minimum") + " to " + schema.path("maximum")
            : "");
  }

  private static int bytes(JsonNode tools) {
    return Json.MAPPER.writeValueAsBytes(tools).length;
  }

  private static String code(String text) {
    return text.isEmpty() ? "" : "`" + text + "`";
  }

  private static String markdown(String text) {
    return text.replaceAll("<(?=[A-Za-z/])", "&lt;");
  }

  private static String row(String... cells) {
    return Arrays.stream(cells)
        .map(cell -> markdown(cell).replace("|", "\\|").replace('\n', ' '))
        .collect(joining(" | ", "| ", " |\n"));
  }

  private static void check(String name, CharSequence page) throws IOException {
    Path file = Path.of("docs", name);
    if (System.getProperty("docs.update") != null) {
      Files.writeString(file, page);
    }
    assertThat(file)
        .as("%s is stale. Run: %s", file, UPDATE)
        .usingCharset(UTF_8)
        .hasContent(page.toString());
  }
}
