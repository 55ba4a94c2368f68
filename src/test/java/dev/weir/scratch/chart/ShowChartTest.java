package dev.weir.scratch.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.testing.Agent;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ShowChartTest {
  @AutoClose private static Sample sample;
  private static Agent agent;
  private static String byChannel;

  @BeforeAll
  static void open(@TempDir Path folder) throws IOException {
    sample = new Sample(folder);
    agent = sample.weir().owner();
    byChannel =
        sample.question(
            "metrics: ['revenue', 'orders'], dimensions: [{field: 'SALE.channel'}], order_by:"
                + " [{name: 'revenue', desc: true}]");
  }

  private static JsonNode chart(String handle) {
    return agent.ask("show_chart", "{name: %s}", handle);
  }

  @Test
  void theTextAloneTellsWhatIsDrawn() {
    Outcome.Abridged outcome =
        (Outcome.Abridged) agent.attempt("show_chart", "{name: %s}", byChannel);
    JsonNode text = Json.MAPPER.readTree(outcome.json());

    assertThat(text.path("summary").asString())
        .isEqualTo(
            "Bar chart of 2 values of revenue (euro) by channel. Lowest: 7 at SALE.channel = shop."
                + " Highest: 45 at SALE.channel = web.");
    assertThat(text.path("rows")).hasToString("[[\"web\",45],[\"shop\",7]]");
    assertThat(text.has("points")).isFalse();
  }

  @Test
  void aSecondDimensionBecomesTheSeries() {
    JsonNode chart =
        chart(
            sample.question(
                "metrics: ['revenue'], dimensions: [{field: 'SALE.channel'}, {field:"
                    + " 'SALE.sold_on', grain: 'month'}]"));

    assertThat(chart.path("kind").asString()).isEqualTo("line");
    assertThat(chart.path("title").asString()).isEqualTo("Revenue by sold on (month) and channel");
    assertThat(chart.path("points"))
        .containsExactlyInAnyOrderElementsOf(
            Agent.json(
                "[['2025-01-01', 'web', 15], ['2025-01-01', 'shop', 7], ['2025-02-01', 'web',"
                    + " 30]]"));
  }

  @Test
  void aDraftsUnknownUnitIsNotShown() {
    JsonNode chart =
        chart(sample.question("metrics: ['largest'], dimensions: [{field: 'SALE.channel'}]"));

    assertThat(chart.path("summary").asString()).contains("of largest by channel");
  }

  @Test
  void aGridIsAHeatMapInItsUnit() {
    JsonNode chart = chart(sample.handle("read_region", "{uri: 'rain.zarr'}"));

    assertThat(chart.path("summary").asString())
        .isEqualTo(
            "Heat map of 4 values of value (mm) by lon and lat. Lowest: 10 at lon = 4.5 and lat ="
                + " 52.5. Highest: 40 at lon = 5.5 and lat = 51.5.");
  }

  @Test
  void zonesAreAMapAndOnlySomeStatisticsKeepTheUnit() {
    agent.ask(
        "run_sql",
        "{sql: %s}",
        "CREATE TEMP TABLE zones AS SELECT 'north' AS zone, ST_GeomFromText('POLYGON((4 52, 6 52, 6"
            + " 53, 4 53, 4 52))') AS geom");
    String zones =
        sample.handle(
            "zonal_stats",
            "{grid_uri: 'rain.zarr', polygons: 'zones', metrics: ['count', 'mean'], convention:"
                + " 'centroid', keep_geometry: true}");
    JsonNode chart = chart(zones);

    assertThat(chart.path("summary").asString())
        .startsWith("Map of 1 values of mean (mm) by zone. Lowest: 15.0");
    assertThat(chart.path("outlines"))
        .hasToString("[[[4.0,52.0,6.0,52.0,6.0,53.0,4.0,53.0,4.0,52.0]]]");
    assertThat(
            agent.ask("show_chart", "{name: %s, color: 'count'}", zones).at("/value/unit").isNull())
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          FROM $ WHERE revenue > 0                                                     | revenue | euro
          SELECT 'all' AS k, round(sum(revenue), 1) AS total FROM $                    | total   | euro
          WITH t AS (SELECT "SALE.channel", orders AS n FROM $) FROM t                 | n       | orders
          SELECT "SALE.channel", revenue / 1000 AS revenue FROM $                      | revenue |
          SELECT "SALE.channel", orders AS revenue FROM $                              | revenue |
          SELECT 'all' AS k, count(revenue) AS n FROM $                                | n       |
          SELECT * REPLACE (revenue * 2 AS revenue) FROM $                             | revenue |
          FROM $ t(k, orders, revenue)                                                 | revenue |
          WITH t(k, orders, revenue) AS (FROM $) FROM t                                | revenue |
          SELECT 'a' AS k, max(revenue) AS v FROM $ UNION SELECT 'b', max(orders) FROM $ | v     |
          """)
  void aUnitFollowsItsColumnThroughSqlOrIsLost(String sql, String column, String unit) {
    JsonNode chart =
        agent.ask(
            "show_chart",
            "{name: %s, y: %s, kind: 'bar'}",
            sample.sql(sql.replace("$", byChannel)),
            column);

    assertThat(chart.at("/value/unit").stringValue(null)).isEqualTo(unit);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT 2020 + i AS year, i * 1.5 AS v FROM range(3) t(i)                | line    | [year]
          SELECT i AS store_id, i * 1.5 AS v FROM range(3) t(i)                   | bar     | [store_id]
          SELECT 9007199254740993 + i AS card, i * 1.5 AS v FROM range(3) t(i)    | bar     | [card]
          SELECT nullif(2020 + i, 2020) AS year, i * 1.5 AS v FROM range(3) t(i)  | line    | [year]
          SELECT i / 2 AS width, i * i AS area FROM range(3) t(i)                 | scatter | [width]
          SELECT DATE '2025-01-01' AS day, concat('k', i) AS k, i AS v FROM range(3) t(i) | bar     | [k]
          """)
  void theKindSuitsTheColumns(String sql, String kind, String keys) {
    JsonNode chart = chart(sample.sql(sql));

    assertThat(chart.path("kind").asString()).isEqualTo(kind);
    assertThat(chart.path("keys").findValuesAsString("column")).hasToString(keys);
  }

  @Test
  void rowsThatCannotBeDrawnAreCounted() {
    JsonNode chart =
        chart(
            sample.sql(
                "FROM (VALUES (DATE '2025-01-01', 1.0::DOUBLE), (NULL, 2), ('2025-01-03', NULL),"
                    + " ('2025-01-04', 'NaN')) t(day, v)"));

    assertThat(chart.path("warnings"))
        .map(JsonNode::asString)
        .containsExactly(
            "Not drawn, for want of a day: 1 of 4 rows.",
            "Left blank, for want of a value: 2 of 4 rows.");
  }

  @Test
  void everyRowOfALargeTableIsDrawnThoughFewAreTold() {
    JsonNode chart = chart(sample.sql("SELECT i, sin(i) AS v FROM range(50000) t(i)"));

    assertThat(chart.path("points")).hasSize(50_000);
    assertThat(chart.path("rows")).hasSize(60);
    assertThat(chart.path("truncated").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          FROM (VALUES ('a', 1.5), ('a', 2.5)) t(k, v)                       | kind: 'bar'        | Several rows have k = a, and a chart never adds
          FROM (VALUES ('a', 1.5, 7), ('a', 2.5, 8)) t(k, u, v)              | x: 'k'             | Several rows have k = a
          FROM (VALUES (1, 1, 5), (1, 1, 6)) t(x, y, v)                      | kind: 'heatmap'    | Several rows have
          SELECT i, i AS v FROM range(50001) t(i)                            | kind: 'line'       | never samples
          SELECT concat('k', i) AS k, i AS v FROM range(201) t(i)            | kind: 'bar'        | 201 bars
          SELECT 1 AS x, concat('k', i) AS k, i AS v FROM range(13) t(i)     | x: 'x', color: 'k' | 'k' has 13 values
          SELECT 'a' AS k, 1 AS total                                        | y: 'totl'          | Did you mean 'total'?
          SELECT 'a' AS k, 1 AS v                                            | y: 'k'             | does not hold numbers
          SELECT 'a' AS k, 1 AS v                                            | kind: 'choropleth' | keep_geometry
          SELECT ST_Point(1, 2) AS g, 1 AS v                                 | kind: 'choropleth' | draws polygons
          SELECT 'a' AS k, 1 AS v WHERE false                                | kind: 'bar'        | no rows
          """)
  void whatCannotBeDrawnAsItIsIsRefused(String sql, String arguments, String reason) {
    assertThat(agent.refusal("show_chart", "{name: %s, " + arguments + "}", sample.sql(sql)))
        .contains(reason);
  }

  @Test
  void anotherCallersHandleIsUnknown() {
    assertThat(
            sample.weir().user("ana", Role.READER).refusal("show_chart", "{name: %s}", byChannel))
        .startsWith("unknown_table");
  }
}
