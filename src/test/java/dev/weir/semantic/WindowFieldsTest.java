package dev.weir.semantic;

import static dev.weir.semantic.Shop.dataset;
import static dev.weir.semantic.Shop.formulas;
import static dev.weir.semantic.Shop.model;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A window in a field sees its whole table, whatever the question filters or joins.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WindowFieldsTest {
  @AutoClose private Shop shop;

  @BeforeAll
  void load(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
    String header = "id:int, buyer:int, day:date, amount:int\n";
    shop.load("orders", header + "1,1,2025-01-05,10\n2,2,2025-01-20,20");
    shop.append("orders", header + "3,1,2025-02-03,30\n4,3,2025-02-10,40\n5,1,2025-03-01,50");
    shop.load("buyers", "id:int, age:int\n1,30\n2,20\n3,50\n4,60");
    shop.publish(
        model(
            "datasets: [%s, %s], relationships: [{name: 'by', from: 'O', to: 'B', from_columns:"
                + " ['buyer'], to_columns: ['id']}], metrics: %s",
            dataset(
                "O",
                "orders",
                List.of("id"),
                "id",
                "day",
                "amount",
                "visit = ROW_NUMBER() OVER (PARTITION BY buyer ORDER BY day)",
                "joined = MIN(day) OVER (PARTITION BY buyer)",
                "everyone = COUNT(*) OVER ()",
                "recent = COUNT(*) FILTER (WHERE day > DATEADD(month, -5, CURRENT_DATE)) OVER ()",
                "kind = IF(LAG(id) OVER (PARTITION BY buyer ORDER BY day) IS NULL, 'new', 'back')",
                "nested = SUM(RANK() OVER (ORDER BY id)) OVER ()"),
            dataset(
                "B", "buyers", List.of("id"), "id", "seniority = RANK() OVER (ORDER BY age DESC)"),
            formulas(
                "revenue = SUM(O.amount)",
                "firsts = COUNT(O.id) FILTER (WHERE O.visit = 1)",
                "part = SUM(1 / O.everyone)",
                "lately = MAX(O.recent)")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          metrics: ['revenue'], dimensions: [{field: 'O.visit'}], filters: [{field: 'O.day', op: '>=', value: '2025-02-01'}] | [[1, 40], [2, 30], [3, 50]]
          metrics: ['firsts', 'part', 'lately'], filters: [{field: 'O.id', op: '>', value: 2}] | [[1, 0.6, 4]]
          metrics: ['revenue'], filters: [{field: 'O.visit', op: '>', value: 1}, {field: 'O.kind', op: '=', value: 'back'}] | [[80]]
          metrics: ['revenue'], dimensions: [{field: 'B.seniority'}] | [[2, 40], [3, 90], [4, 20]]
          metrics: ['revenue'], dimensions: [{field: 'O.joined', grain: 'month'}] | [['2025-01-01', 110], ['2025-02-01', 40]]
          """)
  void itIsWorkedOutBeforeFiltersAndJoins(String question, String rows) {
    Cells.assertSame(
        shop.ask("query_semantic_model", "model: 'm', " + question).get("rows"),
        json(rows),
        question);
  }

  @Test
  void itsValuesAreListedAndSuggested() {
    assertThat(shop.ask("list_dimension_values", "model: 'm', field: 'O.kind'").get("values"))
        .isEqualTo(json("[{value: 'back', rows: 2}, {value: 'new', rows: 3}]"));
    assertThat(
            shop.ask(
                    "query_semantic_model",
                    "model: 'm', metrics: ['revenue'], filters: [{field: 'O.kind', op: '=', value:"
                        + " 'New'}]")
                .get("warnings")
                .toString())
        .contains("The nearest are 'new'");
  }

  @Test
  void oneWindowCannotHoldAnother() {
    assertThat(
            shop.refusal(
                "query_semantic_model",
                "model: 'm', metrics: ['revenue'], dimensions: [{field: 'O.nested'}]"))
        .contains("'O.nested'", "inside another");
  }
}
