package dev.weir.datasets.models;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Folders;
import dev.weir.datasets.project.Environment;
import dev.weir.datasets.project.Manifest;
import dev.weir.datasets.template.Datum;
import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.wiring.DatasetSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/// A project in a folder of the test's, on a real Weir.
final class TestProject implements AutoCloseable {
  static final Call OWNER = Call.by(Caller.OWNER);
  static final Call MEMBER = Call.by(new Caller.User("portal-1", "mara"));

  private final Path root;
  private final TestWeir weir;
  private final ModelRuntime runtime;

  TestProject(Path root) {
    this(root, Map.of());
  }

  TestProject(Path root, Map<String, String> settings) {
    this.root = root;
    weir = new TestWeir(root, settings);
    runtime = DatasetSources.runtime(weir.weir());
  }

  TestWeir weir() {
    return weir;
  }

  /// Starts over, with these connections in YAML's inline form.
  @CanIgnoreReturnValue
  TestProject reset(String... connections) throws IOException {
    for (String folder : List.of("models", "seeds", "macros", ".weir/builds/live.duckdb")) {
      Folders.delete(root.resolve(folder));
    }
    return write(
        "squirrels.yml",
        "project_variables: {name: shop, major_version: 1, vat: 21}\nconnections: "
            + List.of(connections));
  }

  @CanIgnoreReturnValue
  TestProject write(String file, String text) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    Files.writeString(root.resolve(file), text);
    return this;
  }

  /// Runs statements on a DuckDB file, once Weir has let go of it.
  void duckDb(String file, String statements) throws SQLException {
    try (Connection duckdb = DuckDb.open(Map.of())) {
      await()
          .pollDelay(Duration.ZERO)
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  DuckDb.execute(
                      duckdb,
                      Sql.of("ATTACH %s AS theirs", Sql.literal(root.resolve(file).toString()))));
      DuckDb.execute(duckdb, Sql.of("USE theirs; " + statements));
    }
  }

  void sqlite(String file, String statements) throws SQLException {
    try (Connection sqlite = DriverManager.getConnection("jdbc:sqlite:" + root.resolve(file));
        java.sql.Statement statement = sqlite.createStatement()) {
      statement.executeUpdate(statements);
    }
  }

  Models load() throws IOException {
    Environment environment = Environment.read(root, Map.of());
    return runtime.load(Manifest.read(root, environment), environment);
  }

  @CanIgnoreReturnValue
  BuildReport build() throws IOException, InterruptedException {
    return load().build(OWNER, Refresh.INCREMENTAL);
  }

  Table run(String model) throws IOException, InterruptedException {
    return run(OWNER, model, Map.of());
  }

  Table run(Call call, String model, Map<String, Datum> variables)
      throws IOException, InterruptedException {
    Models models = load();
    return models.run(call, models.plan(model, variables, new Placeholders()));
  }

  /// Each row as its values between bars.
  List<String> lines(String model) throws IOException, InterruptedException {
    return lines(run(model));
  }

  static List<String> lines(Table table) {
    return table.head(Integer.MAX_VALUE).stream()
        .map(
            row ->
                row.stream()
                    .map(value -> value.isNull() ? "null" : value.text())
                    .collect(joining("|")))
        .toList();
  }

  static List<String> types(Table table) {
    return table.columns().stream().map(Column::type).toList();
  }

  @Override
  public void close() {
    runtime.close();
    weir.close();
  }
}
