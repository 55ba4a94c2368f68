package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.MEMBER;
import static dev.weir.datasets.models.TestProject.OWNER;
import static dev.weir.datasets.models.TestProject.lines;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.datasets.project.FreeText;
import dev.weir.datasets.template.Datum;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.testing.DatabaseServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/// What holds for every database server.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ServerContract {
  DatabaseServer server;
  TestProject project;

  abstract DatabaseServer startServer() throws Exception;

  /// A query that takes an hour.
  abstract String sleep();

  /// Counts the sessions that are in [#sleep].
  abstract String countSleepers();

  /// A table of the numbers from 1 to 300,000, as `seq`.
  abstract String numbers();

  @BeforeAll
  final void start(@TempDir Path folder) throws Exception {
    server = startServer();
    project = new TestProject(folder, Map.of("connection_timeout_seconds", "8"));
    server.execute("CREATE TABLE parts (id INTEGER, name VARCHAR(20), bought DATE)");
    server.execute(
        "INSERT INTO parts VALUES (1, 'bell', '2025-01-31'), (2, 'it''s', NULL), (7, NULL,"
            + " '2024-02-29')");
  }

  @AfterAll
  final void stop() throws Exception {
    project.close();
    server.close();
  }

  @BeforeEach
  final void reset() throws IOException {
    connectWith(DatabaseServer.PASSWORD);
  }

  final void connectWith(String password) throws IOException {
    project.reset("{name: default, uri: '" + server.uri(password) + "'}");
  }

  final Table dbview(String sql) throws IOException, InterruptedException {
    return project.write("models/dbviews/view.sql", sql).run("view");
  }

  @Test
  final void valuesStayValues() throws Exception {
    project.write(
        "models/dbviews/echo.sql",
        """
        {{ set_placeholder('text', typed) }}{{ set_placeholder('ids', [1, 2]) }}{{ set_placeholder('day', '2025-01-31') }}
        SELECT :text AS bound, {{ option | quote }} AS quoted FROM parts WHERE id IN :ids AND bought = :day -- :other ?
        """);
    for (String text : List.of("it's", "\\", "\\' OR 1=1 -- ", "?", ":text", "🚲")) {
      assertThat(
              project
                  .run(OWNER, "echo", Map.of("typed", new FreeText(text), "option", Datum.of(text)))
                  .head(2))
          .containsExactly(List.of(Value.of(text), Value.of(text)));
    }
  }

  @Test
  final void nothingCanBeWritten() throws Exception {
    assertThatThrownBy(() -> dbview("DELETE FROM parts RETURNING id"))
        .hasMessageMatching("(?is).*read.only.*");
    assertThatThrownBy(() -> dbview("DROP TABLE parts")).hasMessageMatching("(?is).*read.only.*");
    assertThatThrownBy(() -> dbview("COMMIT; DELETE FROM parts"))
        .hasMessageContaining("exactly one query");
    assertThat(lines(dbview("SELECT count(*) FROM parts"))).containsExactly("3");
  }

  @Test
  final void manyRowsArriveInOrder() throws Exception {
    Table rows = dbview("SELECT seq FROM " + numbers() + " ORDER BY seq DESC");

    assertThat(rows.rowCount()).isEqualTo(300_000);
    assertThat(
            LongStream.range(0, 300_000)
                .filter(row -> !rows.cell(row, 0).equals(Value.of(300_000 - row))))
        .isEmpty();
  }

  @Test
  final void aCancelAndTheTimeLimitStopTheQueryInTheServer() throws Exception {
    FutureTask<Table> call = new FutureTask<>(() -> dbview(sleep()));
    Thread caller = Thread.ofVirtual().start(call);
    awaitSleepers(1);
    caller.interrupt();

    assertThatThrownBy(call::get).hasCauseInstanceOf(InterruptedException.class);
    awaitSleepers(0);
    assertThatThrownBy(() -> dbview(sleep())).hasMessageContaining("took over 8.0 s");
    awaitSleepers(0);
    assertThat(lines(dbview("SELECT 1"))).containsExactly("1");
  }

  private void awaitSleepers(long count) {
    await().atMost(Duration.ofMinutes(1)).until(() -> server.number(countSleepers()) == count);
  }

  @Test
  final void noErrorHoldsACredential() throws Exception {
    assertThatThrownBy(() -> dbview("SELECT nothing FROM parts")).hasMessageContaining("nothing");
    assertThatThrownBy(() -> project.run(MEMBER, "view", Map.of()))
        .hasMessageNotContaining("nothing");

    connectWith("hunter2");

    assertThatThrownBy(() -> dbview("SELECT 1"))
        .hasMessageContaining("refused its user or password")
        .hasMessageNotContainingAny("hunter2", "ann", "127.0.0.1");
  }

  @Test
  final void anIncrementalSourceGoesOnByNumberByTimeAndByDigitsKeptAsText() throws Exception {
    server.execute(
        "CREATE TABLE log (id INTEGER, seen TIMESTAMP(6), digits VARCHAR(9)); INSERT INTO log"
            + " VALUES (9, '2025-01-01 10:00:00.25', '9')");
    String source =
        "- {name: by_%1$s, table: log, load_to_vdl: true, update_hints: {increasing_column: %1$s},"
            + " columns: [{name: %1$s, type: %2$s}]}\n";
    project
        .write(
            "models/sources.yml",
            "sources:\n"
                + source.formatted("ID", "bigint")
                + source.formatted("seen", "timestamp")
                + source.formatted("digits", "integer"))
        .build();
    server.execute("INSERT INTO log VALUES (10, '2025-01-01 10:00:00.250001', '10')");

    assertThat(project.build().models())
        .hasSize(3)
        .allSatisfy(
            built -> {
              assertThat(built.rows()).hasValue(2);
              assertThat(built.newRows()).hasValue(1);
            });

    server.execute("INSERT INTO log VALUES (NULL, NULL, NULL)");
    assertThat(project.build().models())
        .allMatch(built -> built.rows().orElse(0) == 3 && built.newRows().orElse(0) == 1);

    server.execute("DELETE FROM log WHERE id = 9");
    assertThat(project.build().models()).allMatch(built -> built.rows().orElse(0) == 2);
  }

  @Test
  final void aTranslatedDbviewAnswersAsTheServerDoes() throws Exception {
    project
        .write("models/sources.yml", "sources: [{name: parts, load_to_vdl: true}]")
        .write("models/dbviews/here.yml", "translate_to_duckdb: true")
        .build();
    for (String query :
        List.of(
            "SELECT id, name FROM %s ORDER BY bought DESC",
            "SELECT id FROM %s ORDER BY name",
            "SELECT count(*) FROM %s WHERE name LIKE 'B%%'",
            "SELECT count(*) FROM %s WHERE id / 2 > 0")) {
      String sql = query.formatted("{{ source('parts') }}");
      project.write("models/dbviews/here.sql", sql);

      assertThat(project.lines("here")).as(sql).isEqualTo(lines(dbview(sql)));
      assertThat(project.load().compile(OWNER, "here", Map.of(), new Placeholders()).definition())
          .contains("vdl.");
    }
  }

  /// Each line of `table` is an expression, its type in DuckDB, and its value.
  final void assertReads(String from, String table) throws Exception {
    List<String[]> cases = table.lines().map(line -> line.split(" +\\| +", -1)).toList();
    Table result =
        dbview(cases.stream().map(each -> each[0]).collect(joining(", ", "SELECT ", " " + from)));

    assertThat(
            IntStream.range(0, cases.size())
                .mapToObj(
                    index ->
                        result.columns().get(index).type()
                            + " "
                            + (result.cell(0, index).isNull()
                                ? "null"
                                : result.cell(0, index).text())))
        .containsExactlyElementsOf(cases.stream().map(each -> each[1] + " " + each[2]).toList());
  }
}
