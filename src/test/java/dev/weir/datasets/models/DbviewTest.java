package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.OWNER;
import static dev.weir.datasets.models.TestProject.lines;
import static dev.weir.datasets.models.TestProject.types;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.datasets.project.FreeText;
import dev.weir.datasets.template.Datum;
import dev.weir.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DbviewTest {
  @TempDir static Path folder;
  @AutoClose private static TestProject project;

  @BeforeAll
  static void start() throws Exception {
    project = new TestProject(folder, Map.of("connection_timeout_seconds", "3"));
    project.sqlite(
        "the #1 shop?.sqlite",
        """
        CREATE TABLE parts (id INTEGER, "part name" TEXT, cost REAL, mixed);
        INSERT INTO parts VALUES (1, 'Brake', 18.5, 1), (2, 'chain', NULL, 2.5), (7, NULL, 3, NULL), (9007199254740993, 'bell', 1, 3)
        """);
  }

  @BeforeEach
  void reset() throws IOException {
    project
        .reset(
            "{name: default, uri: 'sqlite:///{project_path}/the #1 shop?.sqlite'}",
            "{name: duck, type: duckdb, uri: shop.duckdb}")
        .write(
            "models/sources.yml",
            "sources: [{name: src_parts, table: parts, load_to_vdl: true}, {name: days, connection:"
                + " duck}]");
  }

  @Test
  void sqliteRowsKeepTheirValuesAndJoinInAFederate() throws Exception {
    project
        .write(
            "models/dbviews/found.sql",
            "{{ set_placeholder('like', typed) }} SELECT *, x'00ff', ':like' FROM {{"
                + " source('src_parts') }} WHERE [part name] LIKE :like")
        .write("models/federates/counted.sql", "SELECT sum(id) FROM {{ ref('found') }}");
    Map<String, Datum> typed = Map.of("typed", new FreeText("%E%"));

    Table found = project.run(OWNER, "found", typed);

    assertThat(types(found))
        .containsExactly("BIGINT", "VARCHAR", "DOUBLE", "BIGINT", "BLOB", "VARCHAR");
    assertThat(lines(found))
        .containsExactly("1|Brake|18.5|1|0x00ff|:like", "9007199254740993|bell|1.0|3|0x00ff|:like");
    assertThat(lines(project.run(OWNER, "counted", typed))).containsExactly("9007199254740994");
    assertThat(project.run(OWNER, "found", Map.of("typed", new FreeText("' OR ''='"))).rowCount())
        .isZero();
  }

  @Test
  void aColumnWithoutValuesFitsAnyUse() throws Exception {
    project
        .write(
            "models/dbviews/none.sql",
            "SELECT cost + 1 AS more, upper([part name]) AS loud FROM parts WHERE 0")
        .write(
            "models/federates/used.sql",
            "SELECT sum(more), count(*) FROM {{ ref('none') }} WHERE loud = 'x' AND loud LIKE"
                + " 'x%'");

    assertThat(project.lines("used")).containsExactly("null|0");
  }

  @Test
  void aDbviewCannotWriteAndIsStoppedWhenItsTimeIsUp() throws Exception {
    project
        .write("models/dbviews/wipe.sql", "DELETE FROM parts RETURNING id")
        .write(
            "models/dbviews/endless.sql",
            "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM"
                + " parts, r");

    assertThatThrownBy(() -> project.run("wipe")).hasMessageContaining("readonly");
    assertThatThrownBy(() -> project.run("endless"))
        .hasMessageContainingAll("'default' took over 3.0 s");
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .untilAsserted(() -> project.sqlite("the #1 shop?.sqlite", "UPDATE parts SET cost = cost"));
  }

  @Test
  void aDuckDbFileIsReadAsItIsNowAndLetGoOf() throws Exception {
    project.duckDb("shop.duckdb", "CREATE OR REPLACE TABLE days AS SELECT 1 AS n");
    Models models =
        project
            .write(
                "models/dbviews/last.sql",
                "{{ set_placeholder('more', 10) }} SELECT max(n) + $more FROM {{ ref('days') }}")
            .write("models/dbviews/last.yml", "connection: duck")
            .write(
                "models/dbviews/wipe.sql", "WITH gone AS (DELETE FROM days RETURNING n) FROM gone")
            .write("models/dbviews/wipe.yml", "connection: duck")
            .write("models/federates/both.sql", "FROM {{ ref('last') }}, db_duck.days")
            .load();
    Plan before = models.plan("last", Map.of(), new Placeholders());
    assertThat(lines(models.run(OWNER, before))).containsExactly("11");
    assertThatThrownBy(() -> project.run("wipe")).hasMessageContaining("'wipe' failed");

    project.duckDb("shop.duckdb", "PRAGMA disable_checkpoint_on_shutdown; UPDATE days SET n = 2");

    assertThat(folder.resolve("shop.duckdb.wal")).exists();
    assertThat(models.plan("last", Map.of(), new Placeholders()).key()).isNotEqualTo(before.key());
    assertThat(project.lines("both")).containsExactly("12|2");
    assertThat(project.lines("last")).containsExactly("12");
  }

  @Test
  void theSameSqlOnTwoFilesReadsEachOfThem() throws Exception {
    project.reset(
        "{name: north, type: duckdb, uri: north.duckdb}",
        "{name: south, uri: 'duckdb:///south.duckdb'}");
    for (String name : List.of("north", "south")) {
      project.duckDb(name + ".duckdb", "CREATE TABLE site AS SELECT '" + name + "' AS name");
      project
          .write("models/dbviews/" + name + ".yml", "connection: " + name)
          .write(
              "models/dbviews/" + name + ".sql",
              "{{ set_placeholder('n', 1) }} FROM site LIMIT "
                  + (name.equals("north") ? "$n" : ":n"));
    }

    assertThat(project.lines("north")).containsExactly("north");
    assertThat(project.lines("south")).containsExactly("south");
    assertThat(project.lines("north")).containsExactly("north");
  }

  @Test
  void aTranslatedDbviewReadsTheBuildAndAnswersAsSqliteDoes() throws Exception {
    project.build();
    Map<String, Boolean> isTranslated =
        Map.of(
            "SELECT id / 2, cost / 2, ifnull(`part name`, '-') FROM %s WHERE id < 10 ORDER BY cost",
            true,
            "SELECT id, rank() OVER (ORDER BY cost, id DESC) FROM %s ORDER BY [part name] DESC"
                + " LIMIT 3",
            true,
            "SELECT count(*) FROM %s WHERE \"part name\" LIKE 'b%%'",
            true,
            "SELECT id FROM %s ORDER BY cost NULLS LAST, id",
            true,
            "SELECT CAST(cost + 0.2 AS INTEGER), substr([part name], 0, 2) FROM %s",
            false);
    for (Map.Entry<String, Boolean> query : isTranslated.entrySet()) {
      String sql = query.getKey().formatted("{{ source('src_parts') }}");
      project
          .write("models/dbviews/there.sql", sql)
          .write("models/dbviews/here.sql", sql)
          .write("models/dbviews/here.yml", "translate_to_duckdb: true");

      assertThat(project.lines("here")).as(sql).isEqualTo(project.lines("there"));
      assertThat(
              project
                  .load()
                  .compile(OWNER, "here", Map.of(), new Placeholders())
                  .definition()
                  .contains("vdl."))
          .as(sql)
          .isEqualTo(query.getValue());
    }
  }

  @Test
  void aSourceOnAnotherConnectionAndAMissingFileAreRefusedByName() throws Exception {
    project
        .write("models/dbviews/wrong.sql", "SELECT * FROM {{ source('days') }}")
        .write("models/dbviews/one.sql", "SELECT 1");
    assertThatThrownBy(() -> project.run("wrong"))
        .hasMessageContainingAll("wrong.sql", "'days'", "'default'");

    project
        .reset("{name: default, uri: 'sqlite:///gone.sqlite'}")
        .write("models/dbviews/one.sql", "SELECT 1");
    assertThatThrownBy(() -> project.run("one"))
        .hasMessageContaining("'default' failed: its file is missing");
    assertThat(folder.resolve("gone.sqlite")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mssql://ann:hunter2@127.0.0.1/shop",
        "postgresql://ann:hunter2@127.0.0.1:port/shop",
        "mysql://ann@127.0.0.1/shop?hunter2=1",
        "ann:hunter2"
      })
  void aUriThatCannotBeUsedIsRefusedWithoutItsPassword(String uri) {
    assertThatThrownBy(() -> project.reset("{name: shop, uri: '" + uri + "'}").load())
        .hasMessageContaining("the connection 'shop'")
        .hasMessageNotContaining("hunter2");
  }
}
