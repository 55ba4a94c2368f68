package dev.weir.scratch;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RunSqlTest {
  @AutoClose private TestWeir weir;
  private Agent agent;
  private String sales;

  @BeforeAll
  void start(@TempDir Path folder) {
    weir = new TestWeir(folder);
    agent = weir.owner();
    sales =
        handle(
            "FROM (VALUES ('north', 2024, 10), ('north', 2025, 30), ('south', 2024, 5), ('south',"
                + " 2025, 1)) AS t(region, year, units)");
  }

  @Test
  void anAnswerIsAHeadAndAHandleToAllRows() {
    JsonNode answer =
        agent.ask("run_sql", "{sql: 'SELECT range AS n FROM range(20000);', limit: 2}");

    assertThat(answer.get("columns")).isEqualTo(json("['n']"));
    assertThat(answer.get("rows")).isEqualTo(json("[{n: 0}, {n: 1}]"));
    assertThat(answer.get("row_count").asInt()).isEqualTo(20_000);
    assertThat(answer.get("truncated").asBoolean()).isTrue();
    assertThat(
            rows(
                "SELECT sum(n) AS total, count(*) AS n FROM "
                    + answer.get("table_handle").asString()))
        .isEqualTo(json("[{total: 199990000, n: 20000}]"));
  }

  @Test
  void withoutALimitRowsStayWithin40Kilobytes() {
    String wide = "SELECT repeat('x', 1000) AS text FROM range(500)";

    JsonNode capped = agent.ask("run_sql", "{sql: %s}", wide);

    assertThat(capped.get("rows").toString().length()).isBetween(38_000, 40_000);
    assertThat(capped.get("warnings").get(0).asString())
        .contains("of 500 rows", capped.get("table_handle").asString());
    assertThat(agent.ask("run_sql", "{sql: %s, limit: 500}", wide).get("rows")).hasSize(500);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              SELECT region FROM $ QUALIFY rank() OVER (ORDER BY units DESC) = 1 | [{region: 'north'}]
              SELECT count(*) AS n FROM $ a JOIN $ b USING (region) | [{n: 8}]
              WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 4) SELECT sum(n) AS n FROM r | [{n: 10}]
              PIVOT $ ON year USING sum(units) GROUP BY region ORDER BY region LIMIT 1 | [{region: 'north', '2024': 10, '2025': 30}]
              WITH p AS (PIVOT $ ON region USING max(units) GROUP BY year) FROM p WHERE year = 2025 | [{year: 2025, north: 30, south: 1}]
              WITH a AS (SELECT year + 1 AS year, units FROM $), b AS (PIVOT a ON year USING sum(units)) FROM b | [{'2025': 15, '2026': 31}]
          WITH a AS (FROM $) PIVOT a ON year IN (SELECT max(year) FROM a) USING sum(units) GROUP BY region ORDER BY 2 LIMIT 1 | [{region: 'south', '2025': 1}]
          PIVOT (SELECT 1 AS k) a JOIN (SELECT 1 AS j, 'x' AS v) b ON k = j ON upper(v), k IN (1 AS one) USING max(j) | [{X_one: 1}]
          FROM $ PIVOT (sum(units) FOR year IN (2025) GROUP BY region) ORDER BY 2 LIMIT 1 | [{region: 'south', '2025': 1}]
              UNPIVOT (SELECT 1 AS a, 2 AS b) ON a, b | [{name: 'a', value: 1}, {name: 'b', value: 2}]
              SELECT unnest([1, 2]) AS n | [{n: 1}, {n: 2}]
              FROM unnest(['a']) AS t(letter) | [{letter: 'a'}]
              VALUES (1) | [{col0: 1}]
              TABLE $ LIMIT 0 | []
              (SELECT 1 AS n) UNION ALL BY NAME (SELECT 2 AS n) ORDER BY n DESC | [{n: 2}, {n: 1}]
              SELECT 'a;b' AS "payload FROM" -- ; DROP | [{'payload FROM': 'a;b'}]
              /* a /* nested; */ note */ SELECT E'it\\'s;' AS a, $x$;$x$ AS b;; | [{a: "it's;", b: ';'}]
              SELECT 1 AS a, 2 AS a | [{a: 1, a_1: 2}]
              SELECT list_transform([1], lambda x: x + 1) AS l, 'a'.upper() AS u, {'k': 1}.k AS k | [{l: [2], u: 'A', k: 1}]
              SELECT region, grouping(region) AS g FROM $ GROUP BY ROLLUP (region) ORDER BY g DESC LIMIT 1 | [{region: null, g: 1}]
              SELECT max(COLUMNS('units')) FROM temp.$ WHERE region SIMILAR TO 's.*' | [{units: 5}]
              SELECT column_name FROM (DESCRIBE $) LIMIT 1 | [{column_name: 'region'}]
              SELECT max FROM (SUMMARIZE $) WHERE column_name = 'units' | [{max: '30'}]
              SELECT date '2024-01-31' + INTERVAL 1 MONTH AS d, extract(year FROM date '2024-01-31') AS y | [{d: '2024-02-29T00:00:00', y: 2024}]
          """)
  void analyticSqlWorks(String sql, String expected) {
    assertThat(rows(sql.replaceAll("(?<=[ .])\\$(?!x)", sales))).isEqualTo(json(expected));
  }

  @Test
  void statementsAboutTablesWork() {
    for (String describe :
        List.of("DESCRIBE %s", "SHOW %s", "PRAGMA show('%s')", "describe select * from %s")) {
      assertThat(rows(describe.formatted(sales)).findValuesAsString("column_type"))
          .containsExactly("VARCHAR", "INTEGER", "INTEGER");
    }
    assertThat(rows("PRAGMA table_info('%s')".formatted(sales)).findValuesAsString("name"))
        .containsExactly("region", "year", "units");
    assertThat(rows("SHOW TABLES").findValuesAsString("name")).contains(sales);
    assertThat(rows("PRAGMA version").findValuesAsString("library_version").getFirst())
        .startsWith("v2.");
    assertThat(
            rows("EXPLAIN (ANALYZE, FORMAT json) SELECT 1 AS `a;b`")
                .at("/0/explain_value")
                .asString())
        .startsWith("{");
    assertThat(rows("EXPLAIN SELECT sum(units) FROM " + sales).toString())
        .containsIgnoringCase("aggregate");
  }

  @Test
  void tablesViewsAndVariablesLastAcrossCalls() {
    assertThat(
            run(
                "CREATE TEMP TABLE Totals AS SELECT region, sum(units) AS units FROM "
                    + sales
                    + " GROUP BY ALL"))
        .isEqualTo(json("{status: 'ok'}"));
    run("SET VARIABLE floor = (SELECT min(units) FROM totals)");
    run(
        "CREATE TEMPORARY VIEW large(name) AS SELECT region FROM totals WHERE units >"
            + " getvariable('floor')");
    assertThat(rows("FROM large")).isEqualTo(json("[{name: 'north'}]"));

    run("SET VARIABLE floor = 0");
    run("CREATE OR REPLACE TEMP TABLE totals AS SELECT 'west' AS region, 1 AS units");
    run("CREATE TEMP TABLE IF NOT EXISTS totals AS SELECT 0");
    assertThat(rows("FROM large")).isEqualTo(json("[{name: 'west'}]"));
    assertThat(refusal("CREATE TEMP TABLE totals AS SELECT 0")).contains("conflict", "OR REPLACE");
    assertThat(refusal("CREATE OR REPLACE TEMP VIEW totals AS FROM large")).contains("itself");

    run("SET VARIABLE pair = {'a': [1, 2]}");
    assertThat(rows("SELECT getvariable('pair').a[2] AS n")).isEqualTo(json("[{n: 2}]"));
    run("CREATE TEMP TABLE blank (a INTEGER NOT NULL, b DECIMAL(5, 2))");
    assertThat(rows("DESCRIBE blank").findValuesAsString("column_type"))
        .containsExactly("INTEGER", "DECIMAL(5,2)");
    assertThat(run("SELECT getvariable('never')").get("warnings").toString()).contains("not set");
  }

  @Test
  void aHandleNeverChanges() {
    assertThat(
            refusal(
                "CREATE OR REPLACE TEMP TABLE " + sales.toUpperCase(Locale.ROOT) + " AS SELECT 1"))
        .contains("handles never change");
    String random = handle("SELECT random() AS r FROM range(6000)");
    assertThat(rows("FROM " + random + " LIMIT 3 OFFSET 5990"))
        .isEqualTo(rows("FROM " + random + " LIMIT 3 OFFSET 5990"));
  }

  @Test
  void describesAndListsScratchTables() {
    JsonNode description =
        agent.ask(
            "describe_table",
            "{name: %s}",
            handle("SELECT range AS n, [range] AS l FROM range(9)"));

    assertThat(description.get("schema").get(1))
        .isEqualTo(
            json(
                "{column_name: 'l', column_type: 'BIGINT[]', 'null': 'YES', key: null, default:"
                    + " null, extra: null}"));
    assertThat(description.get("sample")).hasSize(5);
    assertThat(agent.ask("list_tables", "{}").findValuesAsString("table_name"))
        .contains(sales)
        .isSorted();
  }

  @Test
  void anErrorSaysWhatIsWrongAndWhere() {
    assertThat(refusal("-- units\nSELECT region,\n  unit FROM " + sales))
        .contains(
            "\"unit\" not found",
            "LINE 3:",
            "\"region\" VARCHAR, \"year\" INTEGER, \"units\" INTEGER");
    assertThat(refusal("SELECT 'é' AS a\nFORM t x"))
        .contains("cannot be parsed", "line 2, column 1");
    assertThat(refusal("SELECT summ(1)")).contains("Did you mean 'sum'");
    assertThat(refusal("FROM mcp_result_99999")).contains("unknown_table", "list_tables");
    assertThat(refusal("SELECT " + "(".repeat(5000) + "1" + ")".repeat(5000)))
        .startsWith("sql_error");
  }

  @Test
  void summingAColumnThatIsNotAdditiveWarns() {
    Table table =
        new Rows(
            List.of(new Column("buyers", "BIGINT"), new Column("units", "BIGINT")),
            List.of(List.of(Value.of(2), Value.of(3))));
    String metrics =
        weir.weir()
            .scratch()
            .keep(
                agent.call(),
                table,
                Origin.of("query_semantic_model").withNotAdditive(Set.of("buyers")));

    assertThat(agent.ask("describe_table", "{name: %s}", metrics).get("not_additive"))
        .isEqualTo(json("['buyers']"));
    assertThat(
            run("SELECT sum(units) FILTER (buyers > 1), max(buyers) FROM " + metrics)
                .get("warnings"))
        .isEmpty();
    for (String sql :
        List.of(
            "SELECT sum(buyers) FROM %s",
            "SELECT sum(value) FROM (UNPIVOT %s ON buyers)",
            "SELECT sum(a) FROM %s t(a, b)",
            "SELECT sum(b) FROM (SELECT units, buyers FROM %s) t(a, b)",
            "SELECT sum(c) FROM (SELECT 1, 2, * FROM %s) t(a, b, c)",
            "WITH t(a, b) AS (FROM %s) SELECT sum(c) FROM t u(c)",
            "SELECT sum(a) FROM (SELECT 1 AS a UNION ALL SELECT buyers FROM %s)",
            "SELECT sum(b) FROM (SELECT * RENAME (buyers AS b) FROM %s)",
            "SELECT sum(buyers_1) FROM (FROM %s a JOIN %1$s b USING (units))",
            "SELECT sum(\"3\") FROM (PIVOT %s ON units USING max(buyers))",
            "SELECT avg(b) OVER () FROM (SELECT m.Buyers * 2 AS b FROM %s m)")) {
      assertThat(run(sql.formatted(metrics)).get("warnings").toString())
          .contains("'buyers' is not additive");
    }
    assertThat(
            run("WITH t(a, b) AS (FROM %s) SELECT sum(b), sum(d) FROM t, %1$s u(c, d)"
                    .formatted(metrics))
                .get("warnings"))
        .isEmpty();
    assertThat(
            run("SELECT sum(COLUMNS('units')), sum(more), max(round(buyers)) FROM (SELECT *, units"
                    + " + 1 AS more FROM "
                    + metrics
                    + ")")
                .get("warnings"))
        .isEmpty();
    assertThat(
            agent
                .ask(
                    "describe_table",
                    "{name: %s}",
                    handle("SELECT units, round(buyers) FROM " + metrics))
                .get("not_additive"))
        .isEqualTo(json("['round(buyers)']"));
    assertThat(
            run("SELECT sum(people) FROM " + handle("SELECT buyers AS people FROM " + metrics))
                .get("warnings")
                .toString())
        .contains("not additive");
  }

  @Test
  void aSmallTableKeepsItsCollation() {
    String names =
        handle("SELECT name COLLATE nocase AS name FROM (VALUES ('Bo'), ('BO'), ('al')) t(name)");

    for (String table : List.of(names, handle("FROM " + names))) {
      assertThat(rows("SELECT count(*) AS n FROM " + table + " WHERE name = 'bo'"))
          .isEqualTo(json("[{n: 2}]"));
    }
  }

  private JsonNode run(String sql) {
    return agent.ask("run_sql", "{sql: %s}", sql);
  }

  private JsonNode rows(String sql) {
    return run(sql).get("rows");
  }

  private String handle(String sql) {
    return run(sql).get("table_handle").asString();
  }

  private String refusal(String sql) {
    return agent.refusal("run_sql", "{sql: %s}", sql);
  }
}
