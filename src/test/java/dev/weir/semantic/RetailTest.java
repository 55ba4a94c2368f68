package dev.weir.semantic;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The retail cases, and all else that needs no more than their tables and models.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RetailTest {
  private static final String QUERY = "query_semantic_model";
  private static final String DESCRIBE = "describe_semantic_model";

  @AutoClose private Shop shop;

  @BeforeAll
  void load(@TempDir Path folder) throws Exception {
    shop = Shop.retail(folder);
  }

  @TestFactory
  Stream<DynamicTest> cases() throws IOException {
    return casesAskedOf(shop.weir().owner(), shop.database());
  }

  static Stream<DynamicTest> casesAskedOf(Agent agent, String database) throws IOException {
    return Files.readAllLines(Shop.CASES.resolve("cases.jsonl")).stream()
        .map(Json.MAPPER::readTree)
        .map(each -> dynamicTest(each.get("name").asString(), () -> check(agent, database, each)));
  }

  private static void check(Agent agent, String database, JsonNode each) {
    String tool = each.get("tool").asString();
    JsonNode arguments = ((ObjectNode) each.get("arguments")).put("database", database);
    JsonNode expect = each.get("expect");
    if (expect.has("error")) {
      String refusal = agent.refusal(tool, "%s", arguments);
      assertThat(expect.get("mentions"))
          .isNotEmpty()
          .allSatisfy(word -> assertThat(refusal).containsIgnoringCase(word.asString()));
      return;
    }
    ObjectNode answer = (ObjectNode) agent.ask(tool, "%s", arguments);
    JsonNode columns = answer.path("columns");
    answer.putArray("units").addAll(columns.findValues("unit"));
    answer.putArray("additive").addAll(columns.findValues("additive"));
    answer.putArray("columns").addAll(columns.findValues("name"));
    Cells.assertSame(answer, expect, each.get("name").asString());
  }

  @Test
  void anAnswerExplainsItself() {
    JsonNode answer =
        shop.ask(
            QUERY,
            "model: 'retail', metrics: ['revenue'], dimensions: [{field: 'STORE.name'}, {field:"
                + " 'SALE.sold_at', grain: 'year'}], filters: [{field: 'STORE.name', op: '=',"
                + " value: 'Brink'}]");

    assertThat(answer.get("model"))
        .isEqualTo(json("{database: %s, namespace: ['retail'], name: 'retail'}", shop.database()));
    assertThat(answer.get("columns"))
        .isEqualTo(
            json(
                """
                [{name: 'STORE.name', kind: 'dimension', dataset: 'STORE', field: 'name', label: 'name', via: ['sale_store'], type: 'string', grain: null, description: 'Shop name.'},
                 {name: 'SALE.sold_at:year', kind: 'dimension', dataset: 'SALE', field: 'sold_at', label: 'sold at (year)', via: [], type: 'date', grain: 'year', description: 'Moment of sale.'},
                 {name: 'revenue', kind: 'metric', label: 'revenue', unit: 'euro', additive: true, description: 'Sales before discount. Unit: euro.'}]\
                """));
    assertThat(answer.get("metrics"))
        .isEqualTo(
            json(
                "[{name: 'revenue', description: 'Sales before discount. Unit: euro.', expression:"
                    + " 'SUM(SALE.amount)', unit: 'euro', dataset: 'SALE'}]"));
    assertThat(answer.get("params")).isEqualTo(json("['Brink']"));
    assertThat(answer.get("sql").asString())
        .contains("FROM \"retail\".\"sales\" AS \"SALE\" LEFT JOIN")
        .doesNotContain("Brink", ".weir", "parquet");
    assertThat(Instant.parse(answer.get("dataAsOf").asString())).isBefore(Instant.now());
  }

  @Test
  void theHandleHoldsAllGroupsAndKnowsWhatMustNotBeSummed() {
    JsonNode answer =
        shop.ask(
            QUERY,
            "model: 'retail', metrics: ['lines', 'orders'], dimensions: [{field: 'SALE.order_id'}],"
                + " filters: [{field: 'SALE.quantity', op: '>', value: 0}], limit: 2");
    String handle = answer.get("table_handle").asString();
    JsonNode total =
        shop.ask(
                QUERY,
                "model: 'retail', metrics: ['lines', 'orders'], filters: [{field: 'SALE.quantity',"
                    + " op: '>', value: 0}]")
            .at("/rows/0");

    JsonNode summed =
        shop.weir()
            .owner()
            .ask(
                "run_sql",
                "{sql: %s}",
                "SELECT sum(lines) AS lines, count(\"SALE.order_id\") AS groups, avg(orders) FROM "
                    + handle);

    assertThat(List.of(summed.at("/rows/0/lines"), summed.at("/rows/0/groups")))
        .containsExactlyElementsOf(total);
    assertThat(summed.get("warnings"))
        .singleElement()
        .asString()
        .contains("'orders' is not additive");
  }

  @Test
  void argumentsMayComeAsClientsReallySendThem() {
    JsonNode plain =
        shop.ask(
            QUERY,
            "model: 'retail', metrics: ['lines'], filters: [{field: 'SALE.quantity', op: 'in',"
                + " value: [1, 2]}, {field: 'SALE.is_gift', op: '=', value: true}, {field:"
                + " 'SALE.channel', op: 'is_not_null'}]");

    JsonNode odd =
        shop.ask(
            QUERY,
            "model: 'retail', metrics: %s, dimensions: null, order_by: '', limit: '5', filters: %s",
            "[\"lines\"]",
            json("""
            [{field: 'SALE.quantity', metric: '', op: 'IN', value: '', values: ['1', '2'], via: null}, {field: 'SALE.quantity', op: 'between', value: '[0, 9]'},
             {field: 'SALE.is_gift', op: '=', value: 'True', values: []}, {field: 'SALE.channel', op: 'is_not_null', value: ''}]\
            """)
                .toString());

    assertThat(odd.get("rows")).isEqualTo(plain.get("rows")).isNotEqualTo(json("[[0]]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          metrics: ['revenu'] | unknown_metric | Did you mean 'revenue'
          metrics: ['turnover'] | unknown_metric | Did you mean 'revenue'
          metrics: [] | invalid_argument | 1 to 5 items
          metrics: ['lines'], limit: 201 | invalid_argument | 1 to 200
          metrics: ['lines'], filter: [] | invalid_argument | Did you mean 'filters'
          metrics: ['lines'], dimensions: [{field: 'SALE.channel', grian: 'day'}] | invalid_argument | dimensions[0].grian
          metrics: ['lines', 'lines'] | invalid_request | lines is asked for twice
          metrics: ['row_count'] | metric_unanchored | SALE or REFUND
          metrics: ['row_count', 'revenue', 'refunded'] | metric_unanchored | SALE or REFUND.
          metrics: ['lines'], dimensions: [{field: 'channel'}] | unknown_field | Did you mean 'SALE.channel'
          metrics: ['lines'], dimensions: [{field: 'STORE.name', via: ['billed_to']}] | no_path | from SALE to STORE holds all of via [billed_to]
          metrics: ['revenue', 'refunded'], dimensions: [{field: 'CITY.name', via: ['billed_to']}] | no_path | from REFUND to CITY
          metrics: ['lines'], filters: [{op: '=', value: 1}] | invalid_request | either 'field' or 'metric'
          metrics: ['lines'], filters: [{metric: 'lines', op: 'in', values: [1]}] | invalid_request | between
          metrics: ['lines'], filters: [{field: 'SALE.channel', op: '='}] | invalid_request | is_null
          metrics: ['lines'], filters: [{field: 'SALE.channel', op: 'in', value: 'web,app'}] | invalid_request | a list of 1 to 100
          metrics: ['lines'], filters: [{field: 'SALE.channel', op: 'not_in', values: ['web', null]}] | invalid_request | is_null
          metrics: ['lines'], filters: [{field: 'SALE.channel', op: 'is_null', value: false}] | invalid_request | no value
          metrics: ['lines'], filters: [{field: 'SALE.quantity', op: '=', value: 'two'}] | invalid_request | has the type int
          metrics: ['lines'], filters: [{field: 'SALE.quantity', op: '=', value: '1e999999999'}] | invalid_request | 38 digits
          metrics: ['lines'], filters: [{field: 'SALE.sold_at', op: '<', value: '2025-02-30'}] | invalid_request | ISO 8601
          """)
  void aMistakeIsRefusedWithItsRemedy(String arguments, String code, String mention) {
    assertThat(shop.refusal(QUERY, "model: 'retail', " + arguments))
        .startsWith(code)
        .contains(mention);
  }

  @Test
  void theSummaryTellsWhatCanBeAsked() {
    JsonNode summary = shop.ask(DESCRIBE, "model: 'retail'");

    assertThat(summary.propertyNames())
        .containsExactly(
            "name", "namespace", "specVersion", "entityVersion", "models", "queryable");
    assertThat(summary.at("/models/0/aiContext/0/label").asString()).isEqualTo("Instructions");
    assertThat(summary.at("/models/0/datasets/0/table"))
        .isEqualTo(json("{namespace: ['retail'], name: 'sales'}"));
    assertThat(summary.at("/models/0/datasets/0/fields/2"))
        .isEqualTo(
            json(
                "{name: 'sold_at', datatype: 'DateTimeTz', dimension: true, timeDimension: true,"
                    + " summary: 'Moment of sale.'}"));
    assertThat(summary.at("/models/0/relationships/1"))
        .isEqualTo(
            json(
                "{name: 'sale_product', from: 'SALE', to: 'PRODUCT', fromColumns: ['product_id'],"
                    + " toColumns: ['product_id']}"));
    assertThat(summary.at("/models/0/metrics/0"))
        .isEqualTo(
            json(
                "{name: 'revenue', dataset: 'SALE', unit: 'euro', expression: 'SUM(SALE.amount)',"
                    + " synonyms: ['turnover'], summary: 'Sales before discount.'}"));
    assertThat(summary.at("/queryable/metrics/row_count").isNull()).isTrue();
    assertThat(summary.at("/queryable/dimensions/SALE"))
        .contains(
            json("'SALE.channel'"),
            json("{field: 'STORE.name', path: ['sale_store']}"),
            json("{field: 'CITY.name', via: [['billed_to'], ['shipped_to']], ambiguous: true}"));
    assertThat(summary.at("/queryable/problems"))
        .singleElement()
        .asString()
        .contains("peek", "subquery");
  }

  @Test
  void aDescriptionCanBeNarrowedOrGivenInFull() {
    JsonNode found =
        shop.ask(
            DESCRIBE,
            "model: 'retail', search: 'ARTICLE name', detail: 'full', include_definition: true");
    JsonNode refunds = shop.ask(DESCRIBE, "model: 'retail', dataset: 'REFUND'");

    assertThat(found.at("/matched/fields/shown").asInt()).isEqualTo(1);
    assertThat(found.at("/matched/metrics")).isEqualTo(json("{shown: 0, of: 20}"));
    assertThat(found.at("/models/0/datasets/4/fields/0/expressions"))
        .isEqualTo(json("[{dialect: 'ANSI_SQL', expression: 'name'}]"));
    assertThat(
            Json.MAPPER
                .readTree(found.get("definition").asString())
                .at("/semantic_model/0/name")
                .asString())
        .isEqualTo("retail");
    assertThat(refunds.at("/queryable/metrics").propertyNames())
        .containsExactly("refunded", "refund_pct");
    assertThat(refunds.at("/queryable/dimensions").propertyNames()).containsExactly("REFUND");
  }

  @Test
  void aSummaryIsTheFirstSentenceCutAtAWord() {
    assertThat(Describer.summary("Costs 1.5  euro\neach. More.", 120))
        .isEqualTo("Costs 1.5 euro each.");
    assertThat(Describer.summary("one two three", 9)).isEqualTo("one two …");
  }
}
