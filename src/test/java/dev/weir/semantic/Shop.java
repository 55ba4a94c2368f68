package dev.weir.semantic;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Role;
import dev.weir.config.Yaml;
import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.Namespace;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Reading;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A Weir with one database, `cases`, that tests load tables and publish models into.
final class Shop implements AutoCloseable {
  static final Path CASES = Path.of("src/test/resources/cases/semantic");

  private final Path folder;
  private final TestWeir weir;
  private String database = "";

  Shop(Path folder) {
    this.folder = folder;
    weir = new TestWeir(folder, Map.of(), () -> Instant.parse("2025-06-15T10:20:30Z"));
  }

  /// The tables and models of the cases, in the namespace `retail`.
  static Shop retail(Path folder) throws Exception {
    Shop shop = new Shop(folder);
    for (Map.Entry<String, JsonNode> table :
        Json.MAPPER.readTree(CASES.resolve("tables.json")).get("tables").properties()) {
      Map<String, String> types = new HashMap<>();
      table.getValue().forEachEntry((column, type) -> types.put(column, type.asString()));
      shop.load(
          table.getKey(),
          CASES.resolve("tables/" + table.getKey() + ".csv"),
          types,
          Loader.Mode.REPLACE);
    }
    shop.publish(Yaml.read(CASES.resolve("retail.yaml")));
    shop.publish(Yaml.read(CASES.resolve("retail_dupkey.yaml")));
    return shop;
  }

  /// Loads CSV whose header gives each column as `name:type`, in place of any earlier rows.
  void load(String table, String csv) throws Exception {
    load(table, csv, Loader.Mode.REPLACE);
  }

  /// Adds such rows, in a data file of their own.
  void append(String table, String csv) throws Exception {
    load(table, csv, Loader.Mode.APPEND);
  }

  private void load(String table, String csv, Loader.Mode mode) throws Exception {
    List<String> lines = csv.lines().toList();
    Map<String, String> types = new LinkedHashMap<>();
    for (String column : lines.getFirst().split(", ", -1)) {
      types.put(column.split(":", -1)[0], column.split(":", -1)[1]);
    }
    Path file =
        Files.write(
            folder.resolve(table + ".csv"),
            Stream.concat(Stream.of(String.join(",", types.keySet())), lines.stream().skip(1))
                .toList());
    load(table, file, types, mode);
  }

  private void load(String table, Path file, Map<String, String> types, Loader.Mode mode)
      throws Exception {
    Loader.Request request =
        new Loader.Request(
            file, "cases", TableName.parse("retail." + table), mode, Reading.withTypes(types));
    database =
        new Loader(weir.weir().lakehouse(), weir.weir().temp())
            .load(Call.by(Caller.OWNER), request)
            .databaseId();
  }

  /// A model named `m` with these further keys, in the relaxed JSON of [Agent].
  static ObjectNode model(String parts, Object... values) {
    return (ObjectNode)
        Agent.json(
            "{name: 'm', description: 'A model.', ai_context: 'Ask away.', " + parts + "}", values);
  }

  /// A dataset over a table, whose fields are columns or `name = expression`.
  static ObjectNode dataset(String name, String table, List<String> key, String... fields) {
    return (ObjectNode)
        Agent.json(
            "{name: %s, source: %s, primary_key: %s, fields: %s}",
            name, "lakehouse.retail." + table, key, formulas(fields));
  }

  /// Fields or metrics, each a bare name or `name = expression`.
  static List<JsonNode> formulas(String... definitions) {
    return Stream.of(definitions)
        .map(each -> each.split(" = ", 2))
        .map(
            parts ->
                Agent.json(
                    "{name: %s, description: 'Unit: x.', expression: %s}",
                    parts[0], parts[parts.length - 1]))
        .toList();
  }

  @CanIgnoreReturnValue
  List<String> publish(JsonNode document) throws Exception {
    return weir.weir()
        .publisher()
        .publish(
            weir.weir().lakehouse().open(Caller.OWNER, database, Role.WRITER),
            Namespace.parse("retail"),
            document)
        .warnings();
  }

  TestWeir weir() {
    return weir;
  }

  /// Arguments with the database and the namespace put first.
  String in(String arguments) {
    return "{database: '"
        + database
        + "', namespace: ['retail']"
        + (arguments.isEmpty() ? "" : ", ")
        + arguments
        + "}";
  }

  String database() {
    return database;
  }

  @CanIgnoreReturnValue
  JsonNode ask(String tool, String arguments, Object... values) {
    return weir.owner().ask(tool, in(arguments), values);
  }

  Outcome attempt(String tool, String arguments, Object... values) {
    return weir.owner().attempt(tool, in(arguments), values);
  }

  String refusal(String tool, String arguments, Object... values) {
    return weir.owner().refusal(tool, in(arguments), values);
  }

  @Override
  public void close() {
    weir.close();
  }
}
