package dev.weir.lakehouse.load;

import dev.weir.engine.ServerAddress;
import dev.weir.tool.Json;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// What was loaded and how, as it is stored for a refresh. Paths are absolute, and passwords are
/// left out.
public record Recipe(Input input, Reading reading) {
  public String toJson() {
    ObjectNode json = Json.object();
    switch (input) {
      case Input.File(Path file, Optional<String> sheet) -> {
        json.put("kind", "file").put("path", absolute(file));
        sheet.ifPresent(name -> json.put("sheet", name));
      }
      case Input.Union(List<Selection> selections, Optional<String> sheet) -> {
        ArrayNode all = json.put("kind", "union").putArray("selections");
        selections.forEach(
            each -> all.addObject().put("path", absolute(each.path())).put("glob", each.glob()));
        sheet.ifPresent(name -> json.put("sheet", name));
      }
      case Input.SqliteTable(Path file, String table) ->
          json.put("kind", "sqlite").put("path", absolute(file)).put("table", table);
      case Input.ServerTable(ServerAddress server, String schema, String table) -> {
        json.put("kind", "server")
            .put("url", server.url())
            .put("schema", schema)
            .put("table", table);
        server.withoutPasswords().options().forEach(json.putObject("connection")::put);
      }
    }
    reading.typeNames().forEach(json.putObject("types")::put);
    reading.options().forEach(json.putObject("options")::put);
    return json.toString();
  }

  public static Recipe parse(String text) {
    JsonNode json = Json.MAPPER.readTree(text);
    return new Recipe(
        input(json), Reading.of(strings(json.path("types")), strings(json.path("options"))));
  }

  private static Input input(JsonNode json) {
    Optional<String> sheet = json.optional("sheet").map(JsonNode::asString);
    String kind = json.path("kind").asString();
    return switch (kind) {
      case "file" -> new Input.File(path(json), sheet);
      case "union" ->
          new Input.Union(
              json.path("selections")
                  .valueStream()
                  .map(each -> new Selection(path(each), each.path("glob").asString()))
                  .toList(),
              sheet);
      case "sqlite" -> new Input.SqliteTable(path(json), json.path("table").asString());
      case "server" ->
          new Input.ServerTable(
              new ServerAddress(json.path("url").asString(), strings(json.path("connection"))),
              json.path("schema").asString(),
              json.path("table").asString());
      default -> throw new IllegalStateException("Unknown kind of source: " + kind);
    };
  }

  private static String absolute(Path path) {
    return path.toAbsolutePath().toString();
  }

  private static Path path(JsonNode json) {
    return Path.of(json.path("path").asString());
  }

  private static Map<String, String> strings(JsonNode object) {
    Map<String, String> strings = new LinkedHashMap<>();
    object.forEachEntry((name, value) -> strings.put(name, value.asString()));
    return strings;
  }
}
