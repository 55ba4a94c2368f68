package dev.weir.semantic;

import static dev.weir.semantic.Shop.dataset;
import static dev.weir.semantic.Shop.formulas;
import static dev.weir.semantic.Shop.model;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TimeAndSizeTest {
  private static final String QUERY = "query_semantic_model";

  @AutoClose private Shop shop;

  @BeforeAll
  void load(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
    shop.load(
        "counts",
        """
        day:date, at:timestamptz, item:string, units:int
        2025-01-15,2025-01-15T23:30:00Z,Café,1
        2025-01-31,2025-01-31T23:30:00Z,Café,2
        2025-01-31,2025-01-31T23:30:00Z,tea,4
        2025-02-28,2025-02-28T12:00:00Z,tea,8
        """);
    shop.load("days", "day:date, month:string\n2025-01-15,jan\n2025-01-31,jan\n2025-02-28,feb");
  }

  private void publish() throws Exception {
    List<JsonNode> metrics =
        formulas("counted = SUM(C.units)", "closing = SUM(C.units)", "opening = SUM(C.units)");
    ((ObjectNode) metrics.get(1))
        .set("custom_extensions", extension("{snapshot: {over: 'C.day', take: 'last'}}"));
    ((ObjectNode) metrics.get(2))
        .set("custom_extensions", extension("{snapshot: {over: 'D.day', take: 'first'}}"));
    shop.publish(
        model(
            "custom_extensions: %s, datasets: %s, relationships: [{name: 'on', from: 'C', to: 'D',"
                + " from_columns: ['day'], to_columns: ['day']}], metrics: %s",
            extension(
                "{time_zone: 'Europe/Amsterdam', questions: [{text: 'Stock now?', arguments:"
                    + " {metrics: ['closing']}}]}"),
            List.of(
                dataset("C", "counts", List.of(), "day", "at", "item"),
                dataset("D", "days", List.of("day"), "day", "month")),
            metrics));
  }

  private static JsonNode extension(String data) {
    return json("[{vendor_name: 'WEIR', data: %s}]", json(data).toString());
  }

  private JsonNode ask(String arguments) throws Exception {
    publish();
    return shop.ask(QUERY, "model: 'm', " + arguments);
  }

  @Test
  void aSnapshotMetricIsNeverSummedOverTime() throws Exception {
    JsonNode byMonthName =
        ask("metrics: ['counted', 'closing', 'opening'], dimensions: [{field: 'D.month'}]");

    assertThat(byMonthName.get("rows")).isEqualTo(json("[['feb', 8, 8, 8], ['jan', 7, 6, 1]]"));
    assertThat(byMonthName.get("columns").findValues("additive"))
        .map(JsonNode::asBoolean)
        .containsExactly(true, false, false);
    assertThat(ask("metrics: ['counted', 'closing'], dimensions: [{field: 'C.item'}]").get("rows"))
        .as("the time is the same for every group")
        .isEqualTo(json("[['Café', 3, null], ['tea', 12, 8]]"));
    assertThat(
            ask("metrics: ['closing'], filters: [{field: 'D.day', op: '<', value: '2025-02-01'}]")
                .get("rows"))
        .isEqualTo(json("[[6]]"));
  }

  @Test
  void theModelsZoneMovesInstantsAndNoDates() throws Exception {
    String byMonth = "metrics: ['counted'], dimensions: [{field: '%s', grain: 'month'}]";

    assertThat(ask(byMonth.formatted("C.at")).get("rows"))
        .isEqualTo(json("[['2025-01-01', 1], ['2025-02-01', 14]]"));
    assertThat(ask(byMonth.formatted("C.at") + ", time_zone: 'UTC'").get("rows"))
        .isEqualTo(ask(byMonth.formatted("C.day")).get("rows"))
        .isEqualTo(json("[['2025-01-01', 7], ['2025-02-01', 8]]"));
    assertThat(
            shop.refusal(QUERY, "model: 'm', metrics: ['counted'], time_zone: 'Europe/Amsterdan'"))
        .contains("Did you mean 'Europe/Amsterdam'");
    assertThat(
            shop.ask("describe_semantic_model", "model: 'm'")
                .at("/models/0/questions/0/text")
                .asString())
        .isEqualTo("Stock now?");
  }

  @Test
  void aCalculationMovesAFilterOnTheJoinedKeyAndWarnsOfOneThatItCannot() throws Exception {
    String previous =
        "metrics: ['counted'], dimensions: [{field: 'D.day', grain: 'month'}], calculations:"
            + " [{metric: 'counted', kind: 'previous_period'}], filters: [%s]";

    JsonNode byKey = ask(previous.formatted("{field: 'C.day', op: '>=', value: '2025-02-01'}"));

    assertThat(byKey.get("rows")).isEqualTo(json("[['2025-02-01', 8, 7]]"));
    assertThat(byKey.at("/columns/2/name").asString()).isEqualTo("counted:previous_period");
    assertThat(
            ask(previous.formatted("{field: 'D.month', op: '=', value: 'feb'}"))
                .get("warnings")
                .toString())
        .contains("filter on D.month may also hide");
    assertThat(shop.refusal(QUERY, "model: 'm', metrics: ['counted'], fill_gaps: true"))
        .contains("exactly one dimension with a grain");
  }

  @Test
  void aTextThatMatchesNothingGetsTheNearestSpellings() throws Exception {
    assertThat(
            ask("metrics: ['counted'], filters: [{field: 'C.item', op: 'in', values: ['tea',"
                    + " 'cafe']}]")
                .get("warnings"))
        .isEqualTo(json("[%s]", "C.item has no value 'cafe'. The nearest are 'Café', 'tea'."));
    assertThat(
            ask("metrics: ['counted'], filters: [{field: 'C.item', op: '=', value: 'tea'}]")
                .get("warnings"))
        .isEmpty();
  }

  @Test
  void asOfReadsAndNamesTheSnapshotsOfThatInstant() throws Exception {
    shop.load("ledger", "n:int\n1");
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("L", "ledger", List.of(), "n"), formulas("total = SUM(n)")));
    JsonNode before = shop.ask(QUERY, "model: 'm', metrics: ['total']");
    Instant then = Instant.parse(before.get("dataAsOf").asString());
    shop.load("ledger", "n:int\n2");

    JsonNode past = shop.ask(QUERY, "model: 'm', metrics: ['total'], as_of: %s", then);

    assertThat(past.get("rows")).isEqualTo(json("[[1]]"));
    assertThat(past.get("snapshots"))
        .isEqualTo(before.get("snapshots"))
        .isNotEqualTo(shop.ask(QUERY, "model: 'm', metrics: ['total']").get("snapshots"));
    assertThat(
            shop.refusal(QUERY, "model: 'm', metrics: ['total'], as_of: %s", then.minusMillis(1)))
        .contains("retail.ledger", "history starts at " + then);
  }

  @Test
  void instantsInNanosecondsAreGroupedFilteredAndSearchedAsShown() throws Exception {
    shop.load(
        "log",
        """
        at:timestamptz_ns, n:int
        2024-01-31T23:59:59.999999999Z,1
        2024-02-01T00:00:00.000000001Z,2
        2024-02-01T00:00:00Z,4
        """);
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("L", "log", List.of(), "at"), formulas("total = SUM(n)")));

    assertThat(
            shop.ask(
                    QUERY,
                    "model: 'm', metrics: ['total'], dimensions: [{field: 'L.at', grain: 'month'}]")
                .get("rows"))
        .isEqualTo(json("[['2024-01-01', 1], ['2024-02-01', 6]]"));
    assertThat(
            shop.ask(
                    QUERY,
                    "model: 'm', metrics: ['total'], filters: [{field: 'L.at', op: '>', value:"
                        + " '2024-02-01'}]")
                .get("rows"))
        .isEqualTo(json("[[2]]"));
    assertThat(
            shop.ask("list_dimension_values", "model: 'm', field: 'L.at', search: '01t00:00:00z'")
                .get("values"))
        .hasSize(1);
  }

  @Test
  void aSettingThatWouldBeIgnoredIsAnError() {
    JsonNode model =
        model(
            "custom_extensions: %s, datasets: [%s]",
            extension("{timezone: 'UTC', time_zone: 'Mars'}"),
            dataset("C", "counts", List.of(), "day"));

    assertThat(shop.refusal("publish_semantic_model", "name: 'bad', model: %s", model))
        .contains("unknown WEIR setting 'timezone'", "\"Mars\" is not an IANA name");
  }

  @Test
  void theSummaryOfALargeModelComesInPagesThatHoldEverythingOnce() throws Exception {
    String[] fields =
        IntStream.range(0, 300)
            .mapToObj(index -> "a_field_with_a_long_name_" + index + " = units + " + index)
            .toArray(String[]::new);
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("C", "counts", List.of(), fields),
            formulas(
                IntStream.range(0, 250)
                    .mapToObj(
                        index ->
                            "metric_" + index + " = SUM(C.a_field_with_a_long_name_" + index + ")")
                    .toArray(String[]::new))));
    int count = shop.ask("describe_semantic_model", "model: 'm'").at("/page/of").asInt();

    List<JsonNode> pages =
        IntStream.rangeClosed(1, count)
            .mapToObj(page -> shop.ask("describe_semantic_model", "model: 'm', page: %s", page))
            .toList();

    assertThat(pages)
        .hasSizeGreaterThan(1)
        .allSatisfy(page -> assertThat(page.toString().length()).isLessThanOrEqualTo(40_000));
    assertThat(pages.stream().flatMap(page -> page.at("/models/0/metrics").valueStream()))
        .hasSize(250)
        .doesNotHaveDuplicates();
    assertThat(pages.stream().flatMap(page -> page.at("/queryable/dimensions/C").valueStream()))
        .hasSize(300)
        .doesNotHaveDuplicates();
    assertThat(
            shop.ask("describe_semantic_model", "model: 'm', detail: 'full'")
                .at("/models/0/datasets/0/fields"))
        .hasSize(300);
  }
}
