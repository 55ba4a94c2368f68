package dev.weir.cli;

import static java.util.stream.Collectors.joining;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// How each MCP client is told about Weir.
enum ClientSetup {
  CLAUDE(
      "Run this to add Weir to Claude Code (for the desktop app, see 'weir connect"
          + " claude-desktop')."),
  CLAUDE_DESKTOP("Merge this into claude_desktop_config.json (Settings, Developer, Edit Config)."),
  CURSOR("Merge this into .cursor/mcp.json, in your project or your home folder."),
  VSCODE("Merge this into .vscode/mcp.json in your project."),
  CODEX("Add this to ~/.codex/config.toml.");

  /// A key belongs in no file that might be committed.
  static final String KEY_VARIABLE = "WEIR_KEY";

  private final String where;

  ClientSetup(String where) {
    this.where = where;
  }

  static ClientSetup named(String name) {
    List<String> labels =
        Arrays.stream(values())
            .map(client -> client.name().toLowerCase(Locale.ROOT).replace('_', '-'))
            .toList();
    String label = name.toLowerCase(Locale.ROOT).replace(' ', '-');
    int index =
        labels.indexOf(
            Map.of("claude-code", "claude", "vs-code", "vscode").getOrDefault(label, label));
    if (index < 0) {
      List<String> all =
          Stream.concat(
                  labels.stream(), Arrays.stream(EngineSetup.values()).map(EngineSetup::label))
              .toList();
      throw Refusal.of(CommonCode.INVALID_ARGUMENT, "Weir has no set-up for '%s'.", name)
          .suggesting(Spelling.closest(name, all))
          .next("The clients are: %s.", String.join(", ", all));
    }
    return values()[index];
  }

  String where() {
    return where;
  }

  /// The set-up with which the client starts `command` and talks to it over stdio.
  String starting(List<String> command) {
    ObjectNode server = Json.object().put("command", command.getFirst());
    command.stream().skip(1).forEach(server.putArray("args")::add);
    return switch (this) {
      case CLAUDE ->
          "claude mcp add weir -- "
              + command.stream().map(ClientSetup::shellWord).collect(joining(" "));
      case CLAUDE_DESKTOP, CURSOR -> document("mcpServers", server);
      case VSCODE -> document("servers", server.put("type", "stdio"));
      case CODEX -> toml(server);
    };
  }

  /// The set-up with which the client reaches a running server.
  String reaching(URI endpoint) {
    ObjectNode server = Json.object().put("url", endpoint.toString());
    JsonNode headers = Json.object().put("Authorization", "Bearer ${env:" + KEY_VARIABLE + "}");
    return switch (this) {
      case CLAUDE ->
          "claude mcp add --transport http weir %s --header \"Authorization: Bearer $%s\""
              .formatted(shellWord(endpoint.toString()), KEY_VARIABLE);
      case CLAUDE_DESKTOP ->
          throw Refusal.of(
                  CommonCode.UNSUPPORTED,
                  "Claude Desktop's configuration file takes only local servers.")
              .next("Leave out --url.");
      case CURSOR -> document("mcpServers", server.set("headers", headers));
      case VSCODE -> document("servers", server.put("type", "http").set("headers", headers));
      case CODEX -> toml(server.put("bearer_token_env_var", KEY_VARIABLE));
    };
  }

  private static String document(String section, ObjectNode server) {
    return Json.object().set(section, Json.object().set("weir", server)).toPrettyString();
  }

  /// JSON's strings, and its arrays of them, are TOML too.
  private static String toml(ObjectNode server) {
    return server
        .propertyStream()
        .map(entry -> entry.getKey() + " = " + entry.getValue())
        .collect(joining("\n", "[mcp_servers.weir]\n", ""));
  }

  private static String shellWord(String word) {
    return word.matches("[\\w./:=,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
