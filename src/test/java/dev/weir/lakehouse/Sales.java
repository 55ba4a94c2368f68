package dev.weir.lakehouse;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Role;
import dev.weir.lakehouse.load.Reading;
import dev.weir.semantic.Publisher;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Loads rows into a database, and asks a model of them, as a user would.
record Sales(TestWeir weir, Path folder, String database) {
  private static final String MODEL =
      """
      {name: %s, description: 'Sales.', ai_context: 'Ask away.',
       datasets: [{name: 'sales', source: %s, primary_key: ['id'], fields: [
         {name: 'id', expression: 'id', dimension: {}}, {name: 'amount', expression: 'amount'}]}],
       metrics: [{name: 'total', description: 'Unit: euro.', expression: 'SUM(sales.amount)'}]}
      """;

  /// Ids from `first` to before `end`, each with twice that as its amount. Returns the database's
  /// id.
  @CanIgnoreReturnValue
  String load(String table, Loader.Mode mode, int first, int end)
      throws IOException, InterruptedException {
    Path file =
        Files.writeString(
            Files.createTempFile(folder, "rows", ".csv"),
            IntStream.range(first, end)
                .mapToObj(id -> id + "," + 2 * id)
                .collect(joining("\n", "id,amount\n", "\n")));
    return new Loader(weir.weir().lakehouse(), weir.weir().temp())
        .load(
            Call.by(Caller.OWNER),
            new Loader.Request(
                file,
                database,
                TableName.parse("shop." + table),
                mode,
                Reading.withTypes(Map.of())))
        .databaseId();
  }

  Database open() {
    return weir.weir().lakehouse().named(Caller.OWNER, database);
  }

  /// A model of one table, under the table's name.
  void publish(Caller caller, String table) throws IOException, InterruptedException {
    Publisher.Published _ =
        weir.weir()
            .publisher()
            .publish(
                weir.weir().lakehouse().open(caller, open().id(), Role.WRITER),
                Namespace.parse("shop"),
                Agent.json(MODEL, table, "lakehouse.shop." + table));
  }

  /// Arguments with the database and the namespace put first.
  String in(String arguments) {
    return "{database: '"
        + open().id()
        + "', namespace: ['shop']"
        + (arguments.isEmpty() ? "" : ", ")
        + arguments
        + "}";
  }

  long total(Agent agent, String model) {
    return agent
        .ask("query_semantic_model", in("model: %s, metrics: ['total']"), model)
        .at("/rows/0/0")
        .asLong();
  }

  List<String> preview(Agent agent, String table) {
    return Lake.lines(agent.ask("preview_rows", in("table: %s"), table));
  }

  /// The copies of remote files that the workspace holds.
  List<Path> copies() throws IOException {
    try (Stream<Path> files = Files.walk(weir.weir().workspace().cache())) {
      return files
          .filter(file -> Files.isRegularFile(file) && !file.toString().contains(".holds"))
          .toList();
    }
  }
}
