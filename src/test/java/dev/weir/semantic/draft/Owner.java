package dev.weir.semantic.draft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.lakehouse.Loader;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.load.Reading;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/// Someone with tables and no model. Each test's tables are in a namespace of its own.
final class Owner implements AutoCloseable {
  /// The answer of `draft_semantic_model`.
  record Drafted(String namespace, JsonNode model, List<String> notes) {
    /// As `FROM.columns -> TO.columns`.
    List<String> relationships() {
      return model
          .path("relationships")
          .valueStream()
          .map(
              each ->
                  "%s.%s -> %s.%s"
                      .formatted(
                          each.path("from").asString(),
                          joined(each.path("from_columns")),
                          each.path("to").asString(),
                          joined(each.path("to_columns"))))
          .toList();
    }

    /// As `DATASET.columns`.
    List<String> keys() {
      return model
          .path("datasets")
          .valueStream()
          .filter(each -> each.has("primary_key"))
          .map(each -> each.path("name").asString() + "." + joined(each.path("primary_key")))
          .toList();
    }

    /// The fields that some metric applies this function to.
    List<String> under(String function) {
      return model
          .path("metrics")
          .valueStream()
          .map(metric -> metric.path("expression").asString())
          .filter(formula -> formula.startsWith(function + "("))
          .map(formula -> formula.substring(formula.indexOf('.') + 1, formula.length() - 1))
          .toList();
    }

    List<String> dimensions() {
      return model.findValues("fields").stream()
          .flatMap(JsonNode::valueStream)
          .filter(field -> field.has("dimension"))
          .map(field -> field.path("name").asString())
          .toList();
    }

    private static String joined(JsonNode names) {
      return names.valueStream().map(JsonNode::asString).collect(Collectors.joining("+"));
    }
  }

  private final Path folder;
  private final TestWeir weir;
  private String database = "";

  Owner(Path folder) {
    this.folder = folder;
    weir = new TestWeir(folder);
  }

  /// `row` gives the CSV of each row, from 1.
  void load(String table, String header, int rows, IntFunction<String> row) throws Exception {
    load(
        table,
        header
            + "\n"
            + IntStream.rangeClosed(1, rows).mapToObj(row).collect(Collectors.joining("\n")));
  }

  /// `table` is `NS.TABLE`.
  void load(String table, String csv) throws Exception {
    load(table, Files.writeString(folder.resolve("table.csv"), csv));
  }

  void load(String table, Path file) throws Exception {
    Loader.Request request =
        new Loader.Request(
            file, "first", TableName.parse(table), Loader.Mode.CREATE, Reading.withTypes(Map.of()));
    database =
        new Loader(weir.weir().lakehouse(), weir.weir().temp())
            .load(Call.by(Caller.OWNER), request)
            .databaseId();
  }

  /// Drafts a model, which must also publish without a warning and pass its check.
  Drafted draft(String namespace) {
    JsonNode answer = ask("draft_semantic_model", namespace, "");
    JsonNode model = answer.path("model");
    assertThat(
            ask("publish_semantic_model", namespace, "name: 'm', model: %s", model)
                .path("warnings"))
        .isEmpty();
    assertThat(ask("check_semantic_model", namespace, "name: 'm'").path("failures")).isEmpty();
    return new Drafted(
        namespace, model, answer.path("notes").valueStream().map(JsonNode::asString).toList());
  }

  JsonNode rows(Drafted drafted, String question) {
    return ask("query_semantic_model", drafted.namespace(), "model: 'm', " + question).path("rows");
  }

  JsonNode ask(String tool, String namespace, String arguments, Object... values) {
    return weir.owner().ask(tool, in(namespace, arguments), values);
  }

  String in(String namespace, String arguments) {
    return "{database: '%s', namespace: ['%s']%s}"
        .formatted(database, namespace, arguments.isEmpty() ? "" : ", " + arguments);
  }

  TestWeir weir() {
    return weir;
  }

  @Override
  public void close() {
    weir.close();
  }
}
