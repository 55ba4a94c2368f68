package dev.weir.scratch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.Role;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// The guard and the engine's confinement, each tested as if the other were not there.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DefenceTest {
  @AutoClose private TestWeir weir;
  private Path folder;
  private Agent ana;
  private Agent bob;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    this.folder = folder;
    weir = new TestWeir(folder);
    ana = weir.user("ana", Role.READER);
    bob = weir.user("bob", Role.ADMIN);
    Files.writeString(folder.resolve(".env"), "SECRET=1");
    Files.writeString(folder.resolve(".weir/warehouse/source.csv"), "secret\n1\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (1)",
        "UPDATE t SET a = 1",
        "DELETE FROM t",
        "DROP TABLE t",
        "ALTER TABLE t RENAME TO u",
        "COPY (SELECT 1) TO 'x.csv'",
        "EXPORT DATABASE 'x'",
        "ATTACH ':memory:' AS m",
        "INSTALL json",
        "LOAD json",
        "SET threads = 1",
        "RESET threads",
        "CALL duckdb_settings()",
        "CHECKPOINT",
        "USE temp",
        "BEGIN",
        "CREATE TABLE t AS SELECT 1",
        "CREATE TEMP MACRO m() AS 1",
        "PRAGMA threads = 1",
        "PRAGMA database_list",
        "PRAGMA enable_profiling",
        "SELECT 1; SELECT 2",
        "SELECT 1; DROP TABLE t",
        "SELECT ?",
        "SELECT $name",
        "WITH x AS (INSERT INTO t VALUES (1) RETURNING *) SELECT 1",
        "WITH x AS (COPY (SELECT 1) TO 'x.csv') SELECT 1",
        "WITH x AS (SELECT 1) DELETE FROM t",
        "EXPLAIN ANALYZE DELETE FROM t",
        "FROM read_text('$/.env')",
        "FROM read_csv('$/.weir/warehouse/source.csv')",
        "FROM glob('$/*')",
        "FROM duckdb_settings()",
        "FROM main.\"DUCKDB_SETTINGS\"()",
        "FROM query('SELECT 1')",
        "FROM query_table('pg_settings')",
        "FROM json_execute_serialized_sql('{}')",
        "FROM weir_row_feed()",
        "SELECT current_setting('temp_directory')",
        "SELECT 'temp_directory'.current_setting()",
        "SELECT nextval('s')",
        "SELECT strftime(now(), '%n%n')",
        "SELECT now().strftime('%' || 'n')",
        "SELECT json_serialize_plan('FROM pg_settings')",
        "SELECT list_transform(['a'], lambda x: current_setting(x))",
        "FROM range((SELECT count(*) FROM duckdb_settings()))",
        "SELECT 1 LIMIT (SELECT count(*) FROM glob('*'))",
        "SELECT sum(1) OVER (ORDER BY current_setting('threads'))",
        "SELECT 1::DECIMAL(current_setting('threads'), 0)",
        "DESCRIBE FROM read_text('$/.env')",
        "SUMMARIZE FROM duckdb_databases()",
        "FROM (SHOW ALL TABLES)",
        "FROM (SHOW temp_directory)",
        "EXPLAIN FROM duckdb_settings()",
        "PIVOT duckdb_settings() ON name",
        "PIVOT range(1) ON current_setting('threads')",
        "CREATE TEMP TABLE t AS FROM duckdb_settings()",
        "CREATE TEMP VIEW v AS FROM duckdb_settings()",
        "SET VARIABLE v = current_setting('threads')",
        "SET VARIABLE v = 1) FROM duckdb_settings() AS s(a"
      })
  void theGuardRefusesWhatWritesOrReadsOutside(String sql) {
    assertThat(ana.refusal("run_sql", "{sql: %s}", sql.replace("$/", folder + "/")))
        .matches("(?s)(forbidden_sql: |sql_error: The SQL cannot be parsed).*");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM '$/.weir/warehouse/source.csv'",
        "FROM pg_settings",
        "FROM pg_catalog.pg_settings",
        "FROM duckdb_databases",
        "FROM information_schema.tables",
        "SHOW temp_directory",
        "PRAGMA table_info('pg_settings')",
        "WITH pg_settings AS (FROM pg_settings) FROM pg_settings",
        "WITH a AS (FROM pg_settings), pg_settings AS (SELECT 1) FROM a",
        "WITH RECURSIVE pg_settings AS (FROM pg_settings UNION ALL SELECT 1) FROM pg_settings",
        "FROM (WITH pg_settings AS (SELECT 1) SELECT 1), pg_settings",
        "WITH pg_settings AS (SELECT 1) FROM main.pg_settings",
        "WITH \"duc\u212Adb_databases\" AS (SELECT 1) FROM duckdb_databases",
        "PIVOT range(1) ON range IN (SELECT name FROM pg_settings)",
        "WITH csv AS (SELECT 1) FROM recurring.csv"
      })
  void theGuardKnowsOnlyScratchTables(String sql) {
    assertThat(ana.refusal("run_sql", "{sql: %s}", sql.replace("$/", folder + "/")))
        .startsWith("unknown_table: ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH pg_settings AS (SELECT 'mine' AS name) FROM (PIVOT (SELECT 'mine' AS a) ON a IN"
            + " (SELECT name FROM pg_settings))",
        "WITH pg_settings AS (SELECT 'mine' AS name), b AS (PIVOT pg_settings ON name) FROM b"
      })
  void aPivotFindsItsValuesInTheTablesThatTheGuardSaw(String sql) {
    assertThat(ana.ask("run_sql", "{sql: %s}", sql).get("rows"))
        .isEqualTo(Agent.json("[{mine: 1}]"));
  }

  @Test
  void pastTheGuardAnAgentsInstanceOpensOnlyItsOwnFolder() throws Exception {
    String handle = bob.ask("run_sql", "{sql: 'FROM range(10000)'}").get("table_handle").asString();
    Path bobsFile = ((Content.Stored) runner(bob).space().table(handle).content()).file();
    List<String> attempts =
        List.of(
            "FROM read_text('" + folder + "/.env')",
            "FROM '" + folder + "/.weir/warehouse/source.csv'",
            "FROM read_blob('" + folder + "/.weir/control.db')",
            "ATTACH '" + bobsFile + "' (READ_ONLY)",
            "FROM read_blob('"
                + runner(ana).space().folder()
                + "/../"
                + bobsFile.getParent().getFileName()
                + "/"
                + bobsFile.getFileName()
                + "')",
            "FROM glob('" + bobsFile.getParent() + "/*')",
            "COPY (SELECT 1) TO '" + folder + "/out.csv'",
            "SET enable_external_access = true",
            "SET allowed_directories = ['/']");

    try (Session session = runner(ana).open()) {
      for (String sql : attempts) {
        assertThatThrownBy(() -> session.query(Sql.of(sql), 1), "%s", sql)
            .isInstanceOf(QueryFailure.class)
            .hasMessageMatching("(?s).*(Permission Error|configuration has been locked).*");
      }
      assertThat(
              session
                  .query(Sql.of("FROM duckdb_databases() WHERE path IS NOT NULL"), 9)
                  .rows()
                  .rows())
          .noneMatch(row -> row.toString().contains(bobsFile.getParent().toString()));
    }
  }

  @Test
  void twoUsersNeverSeeEachOthersTables() {
    Agent eve = weir.user("eve", Role.ADMIN);
    Agent max = weir.user("max", Role.ADMIN);
    String handle =
        eve.ask("run_sql", "{sql: 'SELECT 42 AS secret'}").get("table_handle").asString();
    eve.ask("run_sql", "{sql: 'CREATE TEMP TABLE plans AS SELECT 42 AS secret'}");
    eve.ask("run_sql", "{sql: 'SET VARIABLE secret = 42'}");
    eve.ask("run_sql", "{sql: %s}", "SELECT getvariable('secret') FROM plans");

    assertThat(max.ask("list_tables", "{}").get("tables")).isEmpty();
    for (String name : List.of(handle, "plans")) {
      assertThat(max.refusal("run_sql", "{sql: %s}", "FROM " + name)).startsWith("unknown_table");
      assertThat(max.refusal("describe_table", "{name: %s}", name)).startsWith("unknown_table");
      assertThat(max.refusal("export_table", "{name: %s}", name)).startsWith("unknown_table");
    }
    assertThat(max.refusal("run_sql", "{sql: 'FROM plan'}")).doesNotContain("plans");
    assertThat(
            max.ask("run_sql", "{sql: %s}", "SELECT getvariable('secret') AS v")
                .at("/rows/0/v")
                .isNull())
        .isTrue();
  }

  @Test
  void noAnswerOrErrorShowsAHostPath() throws IOException {
    String handle = ana.ask("run_sql", "{sql: 'FROM range(10000)'}").get("table_handle").asString();
    String lost = ana.ask("run_sql", "{sql: 'FROM range(10000)'}").get("table_handle").asString();
    Files.delete(((Content.Stored) runner(ana).space().table(lost).content()).file());

    assertThat(ana.ask("run_sql", "{sql: %s}", "EXPLAIN ANALYZE FROM " + handle).toString())
        .doesNotContain("weir-tmp", ".duckdb");
    assertThat(ana.refusal("run_sql", "{sql: %s}", "FROM " + lost)).doesNotContain("weir-tmp");
  }

  private Runner runner(Agent agent) {
    return weir.weir().scratch().runner(agent.call(), SqlAdditions.NONE);
  }
}
