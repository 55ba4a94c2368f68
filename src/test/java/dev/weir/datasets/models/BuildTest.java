package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.OWNER;
import static dev.weir.datasets.models.TestProject.lines;
import static dev.weir.datasets.models.TestProject.types;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BuildTest {
  private static final String ORDERS =
      """
      sources:
        - name: orders
          load_to_vdl: true
          primary_key: [id]
          update_hints: {increasing_column: changed, %s}
          columns: [{name: ID, type: integer}, {name: changed, type: integer}, {name: total, type: "%s"}]
      """;

  @TempDir static Path folder;
  @AutoClose private static TestProject project;

  @BeforeAll
  static void start() {
    project = new TestProject(folder);
  }

  @BeforeEach
  void reset() throws Exception {
    project.reset(
        "{name: default, uri: 'sqlite:///shop.sqlite'}",
        "{name: duck, type: duckdb, uri: shop.duckdb}");
    project.sqlite(
        "shop.sqlite",
        "DROP TABLE IF EXISTS orders; CREATE TABLE orders (id, changed TEXT, total, day DATE)");
  }

  @Test
  void aSourceThatKeepsDeletedRowsAddsNewerOnesAndReplacesByKey() throws Exception {
    project
        .write("models/sources.yml", ORDERS.formatted("keep_deleted_rows: true", "decimal(6,2)"))
        .write("models/federates/shown.sql", "FROM {{ ref('orders') }} ORDER BY id");
    project.sqlite(
        "shop.sqlite",
        "INSERT INTO orders (id, changed, total) VALUES (1, 1, 5), (1, 8, 10), (2, 9, 20)");
    project.build();
    project.sqlite(
        "shop.sqlite",
        "DELETE FROM orders; INSERT INTO orders (id, changed, total) VALUES (2, 10, 21), (2, 11,"
            + " 22.5), (3, 12, 30), (4, 9, 0)");

    assertThat(project.build().models().getFirst().newRows()).hasValue(3);
    assertThat(project.lines("shown")).containsExactly("1|8|10.00", "2|11|22.50", "3|12|30.00");

    project
        .write(
            "models/sources.yml",
            ORDERS.formatted(
                "keep_deleted_rows: true, selective_overwrite_value: 9", "decimal(6,2)"))
        .build();
    assertThat(project.lines("shown"))
        .containsExactly("1|8|10.00", "2|11|22.50", "3|12|30.00", "4|9|0.00");

    project.sqlite("shop.sqlite", "INSERT INTO orders (id, changed, total) VALUES (5, 12, 50)");
    project
        .write(
            "models/sources.yml",
            ORDERS.formatted("keep_deleted_rows: true, strictly_increasing: false", "decimal(6,2)"))
        .build();
    assertThat(project.lines("shown")).hasSize(5).endsWith("5|12|50.00");

    project.write("models/sources.yml", ORDERS.formatted("", "double")).build();
    assertThat(project.lines("shown"))
        .containsExactly("2|11|22.5", "3|12|30.0", "4|9|0.0", "5|12|50.0");

    project.sqlite("shop.sqlite", "DELETE FROM orders WHERE id > 2");
    BuildReport _ = project.load().build(OWNER, Refresh.FULL);
    assertThat(project.lines("shown")).containsExactly("2|11|22.5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"primary_key: [id],", ""})
  void anIncrementalBuildEqualsAFullOneAfterAnyChange(String key) throws Exception {
    project.write(
        "models/sources.yml",
        """
        sources:
          - {name: orders, load_to_vdl: true, %s update_hints: {increasing_column: changed},
             columns: [{name: id, type: integer}, {name: changed, type: integer}]}
        """
            .formatted(key));
    project.sqlite(
        "shop.sqlite",
        "INSERT INTO orders (id, changed) VALUES (1, 1), (1, 2), (2, 3), (3, 4), (4, 5)");
    project.build();

    for (String change :
        List.of(
            "INSERT INTO orders (id, changed) VALUES (5, NULL), (2, NULL)",
            "DELETE FROM orders WHERE id = 3; INSERT INTO orders (id, changed) VALUES (6, 0)",
            "DELETE FROM orders WHERE changed = 2",
            "UPDATE orders SET changed = NULL WHERE id = 1; UPDATE orders SET changed = 9 WHERE id"
                + " = 5",
            "DELETE FROM orders")) {
      project.sqlite("shop.sqlite", change);
      project.build();
      List<String> incremental = project.lines("orders");
      BuildReport _ = project.load().build(OWNER, Refresh.FULL);

      assertThat(incremental)
          .as(change)
          .containsExactlyInAnyOrderElementsOf(project.lines("orders"));
    }
  }

  @Test
  void aDeclaredFloatKeepsItsDigits() throws Exception {
    project.sqlite(
        "shop.sqlite", "INSERT INTO orders (id, changed, total) VALUES (1.0, 1, 1234567.89)");
    project.duckDb("shop.duckdb", "CREATE OR REPLACE TABLE rates AS SELECT 0.1::FLOAT AS rate");
    project
        .write(
            "models/sources.yml",
            ORDERS.formatted("", "float")
                + "  - {name: rates, connection: duck, load_to_vdl: true, columns: [{name: rate,"
                + " type: float}]}")
        .write("seeds/prices.csv", "price\n1234567.89\n")
        .write(
            "seeds/prices.yml", "{cast_column_types: true, columns: [{name: price, type: float}]}")
        .build();

    assertThat(project.lines("orders")).containsExactly("1|1|1234567.89");
    assertThat(project.lines("rates")).containsExactly("0.1");
    assertThat(project.lines("prices")).containsExactly("1234567.89");
  }

  @Test
  void aFailedBuildChangesNothingAndASoundOneChangesTheKey() throws Exception {
    Models models =
        project
            .write("models/builds/answer.sql", "SELECT 1")
            .write("models/builds/answer.yml", "materialization: table")
            .write(
                "models/federates/bound.sql",
                "{{ set_placeholder('n', 1) }} FROM {{ ref('answer') }} LIMIT $n")
            .load();
    assertThatThrownBy(() -> project.run("answer")).hasMessageContaining("weir build");
    project.build();
    Plan first = models.plan("answer", Map.of(), new Placeholders());

    project
        .write("models/builds/answer.sql", "SELECT 2")
        .write("models/builds/later.sql", "SELECT nothing FROM {{ ref('answer') }}");
    assertThatThrownBy(project::build).hasMessageContainingAll("'later' failed", "nothing");
    assertThat(project.lines("bound")).containsExactly("1");
    assertThat(models.plan("answer", Map.of(), new Placeholders()).key()).isEqualTo(first.key());
    assertThatThrownBy(() -> project.run("later")).hasMessageContaining("have not been built");

    project.write("models/builds/later.sql", "SELECT 3").build();
    assertThat(lines(models.run(OWNER, first))).containsExactly("2");
    assertThat(project.lines("bound")).containsExactly("2");
    assertThat(models.plan("answer", Map.of(), new Placeholders()).key()).isNotEqualTo(first.key());
    assertThat(folder.resolve(".weir/builds").toFile().list())
        .containsExactlyInAnyOrder("live.duckdb", "lock");
  }

  @Test
  void buildsReadSeedsFilesAndBothKindsOfSource() throws Exception {
    project.duckDb(
        "shop.duckdb", "CREATE SCHEMA s; CREATE TABLE s.stock AS SELECT 1 AS id, 5 AS kept");
    project.sqlite("shop.sqlite", "INSERT INTO orders VALUES (1, 'a', 2.5, '2025-03-04')");
    project
        .write("seeds/items.csv", "id,name\n1,bell\n")
        .write("assets/sizes.csv", "id,size\n1,XL\n")
        .write(
            "models/sources.yml",
            "sources: [{name: orders, load_to_vdl: true}, {name: stock, connection: duck, table:"
                + " s.stock}]")
        .write("models/builds/sizes.sql", "FROM read_csv('assets/sizes.csv')")
        .write(
            "models/builds/all.sql",
            "SELECT name, size, kept FROM {{ ref('items') }} JOIN {{ ref('stock') }} USING (id)"
                + " JOIN {{ ref('sizes') }} USING (id);")
        .build();
    project.duckDb("shop.duckdb", "UPDATE s.stock SET kept = 4");

    assertThat(project.lines("all")).containsExactly("bell|XL|4");
    assertThat(types(project.run("orders"))).containsExactly("BIGINT", "VARCHAR", "DOUBLE", "DATE");
    assertThat(lines(project.load().read(OWNER, DataOrigin.VDL, Optional.empty(), "sizes")))
        .containsExactly("1|XL");

    project.write(".env", "SECRET=1").write("models/builds/peek.sql", "FROM read_text('.env')");
    assertThatThrownBy(project::build).hasMessageContainingAll("'peek' failed", "Permission");
  }

  @Test
  void aDeclaredTypeNeverRoundsAValue() throws Exception {
    project.sqlite(
        "shop.sqlite",
        "INSERT INTO orders (id, changed, total) VALUES (1, 1, 1234567.89), (2, 2, 0.1 + 0.2)");
    for (String type : List.of("integer", "decimal(9,1)")) {
      assertThatThrownBy(project.write("models/sources.yml", ORDERS.formatted("", type))::build)
          .hasMessageContaining("1234567.89 in 'total' would be rounded");
    }

    project.write("models/sources.yml", ORDERS.formatted("", "decimal(9,2)")).build();
    assertThat(project.lines("orders")).containsExactly("1|1|1234567.89", "2|2|0.30");
    project.write("models/sources.yml", ORDERS.formatted("", "float")).build();
    assertThat(project.lines("orders")).startsWith("1|1|1234567.89");
  }

  @Test
  void mistakesAreRefusedByName() throws Exception {
    project.sqlite("shop.sqlite", "INSERT INTO orders (id, changed) VALUES (1, 1), (1, 1)");
    assertThatThrownBy(project.write("models/sources.yml", ORDERS.formatted("", "double"))::build)
        .hasMessageContainingAll("'orders'", "same primary key (id)");

    project
        .write("models/builds/a.sql", "FROM {{ ref('b') }}")
        .write("models/builds/b.sql", "FROM {{ ref('a') }}");
    assertThatThrownBy(project::load).hasMessageContaining("a → b → a");
    project
        .write("models/builds/b.sql", "FROM {{ ref('f') }}")
        .write("models/federates/f.sql", "SELECT 1");
    assertThatThrownBy(project::load).hasMessageContainingAll("b.sql", "federate 'f'");
    project
        .write("models/builds/b.sql", "FROM {{ ref('orders') }}")
        .write("models/sources.yml", "sources: [{name: orders}]");
    assertThatThrownBy(project::load).hasMessageContainingAll("b.sql", "load_to_vdl");
  }

  @Test
  void callersSeeOneWholeBuildOrTheNextWhileBuildsRun() throws Exception {
    project
        .write("models/builds/one.sql", "SELECT uuid() AS mark")
        .write("models/builds/one.yml", "materialization: table")
        .write("models/builds/many.sql", "SELECT mark FROM {{ ref('one') }}, range(20000)")
        .write("models/builds/many.yml", "materialization: TABLE")
        .write(
            "models/federates/agreeing.sql",
            "SELECT count(*) FROM {{ ref('many') }} JOIN {{ ref('one') }} USING (mark)")
        .build();
    Models models = project.load();

    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<BuildReport>> builds =
          Stream.generate(() -> threads.submit(project::build)).limit(2).toList();
      Callable<Set<String>> caller =
          () -> {
            Set<String> seen = new HashSet<>();
            do {
              seen.addAll(
                  lines(models.run(OWNER, models.plan("agreeing", Map.of(), new Placeholders()))));
            } while (!builds.stream().allMatch(Future::isDone));
            return seen;
          };
      for (Future<Set<String>> seen : threads.invokeAll(Collections.nCopies(16, caller))) {
        assertThat(seen.get()).containsExactly("20000");
      }
      for (Future<BuildReport> build : builds) {
        assertThat(build.get().models()).hasSize(2);
      }
    }
  }
}
