package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.MEMBER;
import static dev.weir.datasets.models.TestProject.OWNER;
import static dev.weir.datasets.models.TestProject.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CallersSqlTest {
  private static final Duration AMPLE = Duration.ofMinutes(1);

  @TempDir static Path folder;
  @AutoClose private static TestProject project;
  private static Models models;

  @BeforeAll
  static void start() throws Exception {
    project = new TestProject(folder);
    project.duckDb(
        "shop.duckdb",
        "CREATE TABLE sales AS SELECT range AS id FROM range(4); CREATE TABLE pay AS SELECT 1");
    models =
        project
            .reset("{name: default, type: duckdb, uri: shop.duckdb}")
            .write("seeds/items.csv", "id,name\n1,bell\n2,lamp\n")
            .write("models/sources.yml", "sources: [{name: sold, table: sales}]")
            .write("models/builds/doubled.sql", "SELECT id, id * 2 AS twice FROM {{ ref('sold') }}")
            .write(
                "models/federates/named.sql",
                "{{ set_placeholder('n', 1) }} FROM {{ ref('items') }} WHERE id > $n")
            .write(
                "models/federates/many.sql",
                "SELECT range AS n, 7 AS _row_num FROM range(150000) ORDER BY n DESC")
            .load();
    BuildReport _ = models.build(OWNER, Refresh.FULL);
  }

  @Test
  void aSqlQuerySeesRowNumbersAndOnlyItsOwnResult() throws Exception {
    Table many = project.run("many");
    Table items = project.run("items");

    assertThat(
            lines(
                models.query(MEMBER, many, "SELECT * FROM result WHERE _row_num = 120001", AMPLE)))
        .containsExactly("29999");
    assertThat(lines(models.query(MEMBER, items, "SELECT count(*) FROM result", AMPLE)))
        .containsExactly("2");
    assertThat(lines(models.query(MEMBER, many, "SELECT sum(n) FROM result", AMPLE)))
        .containsExactly("11249925000");
    assertThatThrownBy(() -> models.query(MEMBER, many, "SELECT * FROM items", AMPLE))
        .hasMessageContaining("items");
  }

  @Test
  void aSlowSqlQueryIsStoppedAndTheNextIsAnswered() throws Exception {
    Table many = project.run("many");
    String slow =
        "SELECT count(*) FROM result a CROSS JOIN result b CROSS JOIN result c WHERE a.n + b.n >"
            + " c.n";

    assertThatThrownBy(() -> models.query(MEMBER, many, slow, Duration.ofMillis(50)))
        .hasMessageContaining("timed out");
    assertThat(lines(models.query(MEMBER, many, "SELECT count(*) FROM result", AMPLE)))
        .containsExactly("150000");
  }

  @Test
  void aQueryOverModelsJoinsEveryKind() throws Exception {
    assertThat(
            lines(
                overModels(
                    "SELECT name, twice FROM Named JOIN doubled USING (id) JOIN sold USING (id)"
                        + " JOIN items USING (id, name); -- ")))
        .containsExactly("lamp|4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM db_default.pay", "FROM vdl.doubled", "FROM doubled, vdl.weir.models",
            "FROM duckdb_databases()", "FROM 'shop.duckdb'",
        "FROM sold, query_table('db_default.pay')", "DROP TABLE items", "SELECT $n FROM named",
            "SELECT 1) UNION (SELECT 2", "SELECT nothing FROM items"
      })
  void aQueryOverModelsReadsNothingElse(String query) {
    assertThatThrownBy(() -> overModels(query))
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(refusal.code().label()).isEqualTo("invalid_sql_query"));
  }

  @Test
  void aCompiledModelShowsItsSqlAndPlaceholders() throws Exception {
    assertThat(models.compile(OWNER, "named", Map.of(), new Placeholders()))
        .isEqualTo(new Compiled("sql", "FROM \"items\" WHERE id > $n", Map.of("n", Value.of(1))));
    assertThat(models.compile(OWNER, "doubled", Map.of(), new Placeholders()).definition())
        .endsWith("FROM \"db_default\".sales");
  }

  private static Table overModels(String query) throws IOException, InterruptedException {
    return models.queryModels(MEMBER, query, Map.of(), new Placeholders());
  }
}
