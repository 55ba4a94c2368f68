package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.MEMBER;
import static dev.weir.datasets.models.TestProject.OWNER;
import static dev.weir.datasets.models.TestProject.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.datasets.project.FreeText;
import dev.weir.datasets.template.Datum;
import dev.weir.engine.Guard;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FederateTest {
  @TempDir static Path folder;
  @AutoClose private static TestProject project;

  @BeforeAll
  static void start() {
    project = new TestProject(folder);
  }

  @BeforeEach
  void writeSeed() throws IOException {
    project
        .reset()
        .write("seeds/shop/items.csv", "id,name,price\n1,bell,4.5\n2,lamp,20\n3,lock,NA\n");
  }

  @Test
  void aChainOfModelsSharesMacrosAndPlaceholders() throws Exception {
    project
        .write(
            "macros/tax.jinja",
            "{% macro gross(c) %}{{ c }} * (100 + {{ proj_vars.vat }}) / 100{% endmacro %}")
        .write(
            "models/federates/dear.sql", "FROM {{ ref('items') }} WHERE price > $floor; -- the end")
        .write("models/federates/unused.sql", "SELECT $floor AS floor")
        .write("models/federates/report.yml", "depends_on: [unused]")
        .write(
            "models/federates/report.sql",
            """
            {{ set_placeholder("floor", 5) }}
            WITH own AS (SELECT name, {{ gross("price") }} AS gross FROM {{ ref("dear") }})
            SELECT *, '$floor; ?' AS "$floor", {{ is_placeholder("floor") }}, DATE '2025-01-01' + $floor FROM own
            """);

    assertThat(project.lines("report")).containsExactly("lamp|24.2|$floor; ?|true|2025-01-06");
  }

  @Test
  void aNegativeNumberAfterAMinusStartsNoComment() throws Exception {
    project.write(
        "models/federates/less.sql",
        """
        {% set n = -2 %} -- it's negative
        SELECT 'a-{{ n }}', 5-{{ n }}
        """);

    assertThat(project.lines("less")).containsExactly("a--2|7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'; DROP TABLE items; --", "$name", "?", "\\", "", "{{ 1 }}", "自転車"})
  void freeTextStaysText(String text) throws Exception {
    project.write(
        "models/federates/echo.sql",
        "{{ set_placeholder('name', typed) }} SELECT $name, /* $name */ $name");

    assertThat(project.run(OWNER, "echo", Map.of("typed", new FreeText(text))).row(0))
        .containsExactly(Value.of(text), Value.of(text));
  }

  @Test
  void listsAndDatesAreBoundInTheirTypes() throws Exception {
    project.write(
        "models/federates/picked.sql",
        """
        {{ set_placeholder('ids', [1, 3]) }}{{ set_placeholder('none', []) }}{{ set_placeholder('day', day) }}
        SELECT name, len($ids), year($day) FROM {{ ref('items') }} WHERE id IN $ids AND id NOT IN $none ORDER BY id DESC
        """);

    assertThat(
            lines(project.run(OWNER, "picked", Map.of("day", Datum.of(LocalDate.of(2024, 2, 29))))))
        .containsExactly("lock|2|2024", "bell|2|2024");
  }

  @Test
  void anEagerModelIsWorkedOutOnceAndLeavesNothingBehind() throws Exception {
    project
        .write("models/federates/draw.sql", "SELECT random() AS luck")
        .write("models/federates/draw.yml", "eager: true")
        .write(
            "models/federates/twice.sql",
            "SELECT (FROM {{ ref('draw') }}) = (FROM {{ ref('draw') }})")
        .write("models/federates/broken.sql", "SELECT nothing FROM {{ ref('draw') }}");

    assertThatThrownBy(() -> project.run("broken"))
        .hasMessageContainingAll("'broken' failed", "nothing");
    assertThat(project.lines("twice")).containsExactly("true");
    assertThat(project.lines("twice")).containsExactly("true");
  }

  @Test
  void aLargeResultKeepsItsOrder() throws Exception {
    project
        .write(
            "models/federates/numbers.sql",
            "SELECT range AS n, range AS N FROM range(300000) ORDER BY range DESC")
        .write("models/federates/outer.sql", "FROM {{ ref('numbers') }}");

    Table result = project.run("outer");

    assertThat(result.columns().stream().map(column -> Guard.fold(column.name())))
        .doesNotHaveDuplicates();
    assertThat(
            LongStream.range(0, 300_000)
                .filter(row -> !result.cell(row, 0).equals(Value.of(299_999 - row))))
        .isEmpty();
  }

  @Test
  void mistakesAreRefusedByName() throws Exception {
    project
        .write("models/federates/a.sql", "FROM {{ ref('b') }}")
        .write("models/federates/b.sql", "FROM {{ ref('a') }}")
        .write("models/federates/typo.sql", "\nFROM {{ ref('itmes') }}")
        .write("models/federates/unset.sql", "SELECT $floor")
        .write("models/federates/two.sql", "SELECT 1; SELECT 2");

    assertThatThrownBy(() -> project.run("a")).hasMessageContaining("a → b → a");
    assertThatThrownBy(() -> project.run("typo"))
        .hasMessageContainingAll("typo.sql, line 2", "'itmes'", "Did you mean 'items'");
    assertThatThrownBy(() -> project.run("unset")).hasMessageContainingAll("'unset'", "'floor'");
    assertThatThrownBy(() -> project.run("two"))
        .hasMessageContaining("'two' must be exactly one query");
    assertThatThrownBy(() -> project.write("models/builds/ITEMS.sql", "SELECT 1").load())
        .hasMessageContainingAll("seeds/shop/items.csv", "models/builds/ITEMS.sql");
  }

  @Test
  void onlyTheOwnerReadsAnErrorThatHoldsData() throws Exception {
    project.write(
        "models/federates/bad.sql", "SELECT CAST(name AS INTEGER) FROM {{ ref('items') }}");

    assertThatThrownBy(() -> project.run("bad")).hasMessageContaining("bell");
    assertThatThrownBy(() -> project.run(MEMBER, "bad", Map.of()))
        .hasMessageContaining("'bad' failed")
        .hasMessageNotContaining("bell");
  }

  @Test
  void aModelCannotReadTheProjectsFiles() throws Exception {
    project
        .write(".env", "SECRET=1")
        .write("models/federates/peek.sql", "FROM read_text('" + folder + "/.env')");

    assertThatThrownBy(() -> project.run("peek")).hasMessageContaining("Permission");
  }

  @Test
  void plansHaveOneKeyExactlyWhenTheirSqlAndValuesAgree() throws Exception {
    Models models =
        project
            .write("models/federates/q.sql", "{{ set_placeholder('b', b) }} SELECT {{ a }}, $b")
            .load();
    Function<List<Integer>, Plan.Key> key =
        given ->
            models
                .plan(
                    "q",
                    Map.of(
                        "a",
                        Datum.of(given.get(0)),
                        "b",
                        Datum.of(given.get(1)),
                        "user",
                        Datum.of(given.get(2))),
                    new Placeholders())
                .key();

    assertThat(key.apply(List.of(1, 2, 3)))
        .isEqualTo(key.apply(List.of(1, 2, 4)))
        .isNotIn(key.apply(List.of(9, 2, 3)), key.apply(List.of(1, 9, 3)));
  }

  @Test
  void columnsInheritThroughAChainAndLineageFollowsRefs() throws Exception {
    project
        .write(
            "seeds/shop/items.yml",
            "columns: [{name: price, type: float, category: measure, description: Net}]")
        .write("models/builds/stock.sql", "FROM {{ ref('it' ~ 'ems') }}")
        .write(
            "models/builds/stock.yml",
            "columns: [{name: price, pass_through: true, depends_on: [items.price], condition:"
                + " always}]")
        .write("models/federates/shown.sql", "FROM {{ ref('stock') }}")
        .write(
            "models/federates/shown.yml",
            "columns: [{name: cost, pass_through: true, depends_on: [stock.price], description:"
                + " Own}]");
    Models models = project.load();

    assertThat(models.find("shown").orElseThrow().columns())
        .containsExactly(new ColumnInfo("cost", "float", "Own", "measure", "always"));
    assertThat(models.lineage())
        .containsExactly(
            new Dependency("runtime", "stock", "shown"),
            new Dependency("buildtime", "items", "stock"));
    assertThatThrownBy(
            () -> project.write("seeds/shop/items.yml", "columns: [{name: prize}]").load())
        .hasMessageContainingAll("stock.yml", "no column 'price'", "'prize'");
  }

  @Test
  void aDataSourceIsASeedOrAQuery() throws Exception {
    Models models = project.write("seeds/sizes.csv", "size\n10\n9\n100\n").load();

    assertThat(lines(models.read(OWNER, DataOrigin.SEEDS, Optional.empty(), "sizes")))
        .containsExactly("10", "9", "100");
    assertThat(
            lines(
                models.read(
                    OWNER,
                    DataOrigin.SEEDS,
                    Optional.empty(),
                    "Select name FROM items WHERE id < 3;")))
        .containsExactly("bell", "lamp");
  }
}
