package dev.weir.semantic;

import static dev.weir.semantic.Shop.dataset;
import static dev.weir.semantic.Shop.formulas;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class CheckTest {
  @TempDir private static Path folder;
  @AutoClose private static Shop shop;

  @BeforeAll
  static void load() throws Exception {
    shop = new Shop(folder);
    shop.load(
        "sales",
        """
        id:int, shop:int, amount:int, text:string, gone:int
        1,1,10,5,
        2,1,20,6,
        3,2,30,seven,
        4,9,40,8,
        5,9,50,9,
        6,,60,10,\
        """);
    shop.load(
        "shops",
        """
        id:int, code:string, city:string, far:int
        1,1,Ede,101
        2,01,Ede,102
        ,3,Oss,103\
        """);
  }

  private static JsonNode check(JsonNode model) {
    return shop.ask("check_semantic_model", "model: %s", model);
  }

  private static ObjectNode sales(List<String> fields, String... metrics) {
    return Shop.model(
        "datasets: [%s], metrics: %s",
        dataset("SALE", "sales", List.of("id"), fields.toArray(String[]::new)), formulas(metrics));
  }

  private static ObjectNode joinedOn(String key) {
    return Shop.model(
        "datasets: [%s, %s], metrics: %s, relationships: [{name: 'at', from: 'SALE', to: 'SHOP',"
            + " from_columns: ['shop'], to_columns: [%s]}]",
        dataset("SALE", "sales", List.of("id"), "amount"),
        dataset("SHOP", "shops", List.of(key), "city"),
        formulas("revenue = SUM(SALE.amount)"),
        key);
  }

  /// As `kind: message`, without the remarks on how the model is documented.
  private static List<String> found(JsonNode report, String level) {
    return report
        .path(level)
        .valueStream()
        .map(finding -> finding.path("kind").asString() + ": " + finding.path("message").asString())
        .filter(finding -> level.equals("failures") || !finding.startsWith("definition"))
        .toList();
  }

  @Test
  void aSoundModelPassesWithItsTotalsAndIsNotStored() {
    JsonNode report =
        check(
            sales(
                    List.of("amount", "today = CURRENT_DATE"),
                    "revenue = SUM(SALE.amount)",
                    "lines = COUNT(*)")
                .put("name", "unseen"));

    assertThat(report.path("passed").asBoolean()).isTrue();
    assertThat(report.path("checked"))
        .isEqualTo(json("{fields: 2, keys: 1, relationships: 0, metrics: 2, questions: 0}"));
    assertThat(report.path("totals")).isEqualTo(json("{revenue: 210, lines: 6}"));
    assertThat(shop.ask("list_semantic_models", "").toString()).doesNotContain("unseen");
  }

  @Test
  void namesEachFieldAndMetricThatFailsOnOneRowAndRunsTheRest() {
    JsonNode report =
        check(
            sales(
                List.of(
                    "amount", "number = CAST(text AS INTEGER)", "gone", "nothing = missing + 1"),
                "revenue = SUM(SALE.amount)",
                "numbers = SUM(SALE.number)",
                "plain = SALE.amount",
                "most = MAX(SALE.amount)",
                "none = SUM(SALE.gone)"));

    assertThat(report.path("passed").asBoolean()).isFalse();
    assertThat(found(report, "failures"))
        .satisfiesExactly(
            failure ->
                assertThat(failure)
                    .startsWith("field: Field 'SALE.number' fails")
                    .contains("could not be converted")
                    .doesNotContain("seven"),
            failure ->
                assertThat(failure).startsWith("field: Field 'SALE.nothing' reads 'missing'"),
            failure -> assertThat(failure).startsWith("metric: Metric 'plain' is no aggregate"),
            failure -> assertThat(failure).startsWith("metric: Metric 'numbers' fails"));
    assertThat(found(report, "warnings"))
        .satisfiesExactly(
            warning ->
                assertThat(warning).isEqualTo("field: Field 'SALE.gone' is NULL in all 6 rows."),
            warning -> assertThat(warning).startsWith("metric: Metric 'none' has no value"));
    assertThat(report.path("totals")).isEqualTo(json("{revenue: 210, most: 60, none: null}"));
  }

  @Test
  void orphansAndEmptyKeysAreCountedAndOnlyWarnedOf() {
    JsonNode report = check(joinedOn("id"));

    assertThat(report.path("passed").asBoolean()).isTrue();
    assertThat(found(report, "warnings"))
        .satisfiesExactly(
            warning ->
                assertThat(warning)
                    .startsWith("empty_key: The key (id) of dataset SHOP is NULL in 1 row,"),
            warning ->
                assertThat(warning)
                    .startsWith("orphans: ")
                    .contains("2 of the 5 rows", "such as '9'"));
  }

  @Test
  void aJoinThatWouldBeRefusedOrMatchesNothingFails() {
    assertThat(found(check(joinedOn("city")), "failures"))
        .first()
        .asString()
        .startsWith("duplicate_key: The key (city) of dataset SHOP")
        .contains("1 value in 2 rows, such as 'Ede'");
    assertThat(found(check(joinedOn("code")), "failures"))
        .singleElement()
        .asString()
        .startsWith("duplicate_key: ")
        .contains("once it is converted");
    assertThat(found(check(joinedOn("far")), "failures"))
        .singleElement()
        .asString()
        .startsWith("orphans: ")
        .contains("all of them");
  }

  @Test
  void aWindowIsRunWithTheDimensionThatItNeeds() {
    JsonNode report =
        check(
            sales(
                List.of("id", "amount"),
                "so_far = SUM(SUM(SALE.amount)) OVER (ORDER BY SALE.id)",
                "bad = SUM(SUM(CAST(SALE.text AS INTEGER))) OVER (ORDER BY SALE.id)"));

    assertThat(found(report, "failures"))
        .singleElement()
        .asString()
        .contains("'bad'", "could not be converted");
  }

  @Test
  void savedQuestionsAreAskedAndHeldToTheirRows() throws Exception {
    JsonNode questions =
        json(
            """
            {questions: [
              {text: 'right', arguments: {metrics: ['revenue'], dimensions: [{field: 'SALE.shop'}], limit: 2}, rows: [[1, 30.0], [2, 30]]},
              {text: 'stale', arguments: {metrics: ['revenue']}, rows: [[209]]},
              {text: 'renamed', arguments: {metrics: ['revenu']}},
              {text: 'misspelt', arguments: {metrics: ['revenue'], limt: 1}},
              {text: 'empty', arguments: {metrics: ['revenue'], dimensions: [{field: 'SALE.shop'}], filters: [{field: 'SALE.shop', op: '=', value: 77}]}}]}\
            """);
    ObjectNode model = sales(List.of("shop", "amount"), "revenue = SUM(SALE.amount)");
    shop.publish(
        model.set(
            "custom_extensions", json("[{vendor_name: 'WEIR', data: %s}]", questions.toString())));

    JsonNode report = shop.ask("check_semantic_model", "name: 'm'");

    assertThat(found(report, "failures"))
        .satisfiesExactly(
            failure -> assertThat(failure).contains("'stale'", "row 1 is [210], not [209]"),
            failure -> assertThat(failure).contains("'renamed'", "Did you mean 'revenue'"),
            failure -> assertThat(failure).contains("'misspelt'", "limt"));
    assertThat(found(report, "warnings"))
        .singleElement()
        .asString()
        .contains("'empty' gives no rows");
    assertThat(shop.ask("describe_semantic_model", "model: 'm'").toString())
        .contains("stale")
        .doesNotContain("[[209]]");
  }

  @Test
  void whatCannotBePublishedOrReadFails() {
    ObjectNode tableless = Shop.model("datasets: [%s]", dataset("LOST", "lost", List.of(), "id"));

    assertThat(found(check(sales(List.of("amonut"))), "failures"))
        .singleElement()
        .asString()
        .startsWith("definition: ")
        .contains("Did you mean 'amount'");
    assertThat(found(check(tableless), "failures"))
        .singleElement()
        .asString()
        .startsWith("table: ")
        .contains("retail.lost");
    assertThat(check(json("{}")).path("passed").asBoolean()).isFalse();
    assertThat(shop.refusal("check_semantic_model", "")).contains("Say which model");
    assertThat(shop.refusal("check_semantic_model", "name: 'absent'")).startsWith("not_found");
  }
}
