package dev.weir.scratch.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.AccessLevel;
import dev.weir.access.Keys;
import dev.weir.access.Role;
import dev.weir.access.Users;
import dev.weir.http.HttpDoor;
import dev.weir.store.Store;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.wiring.DoorWiring;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The chart as an MCP App, in Chromium, under the official host library. Screenshots go to
/// `target/charts`.
@Timeout(180)
class ChartAppIT {
  private static final String MARKUP = "<img src=x onerror=alert(1)></script>";

  private static JsonNode seen;

  @BeforeAll
  static void showAll(@TempDir Path folder) throws Exception {
    ObjectNode charts = Json.object();
    charts.set(
        "line",
        chart(
            """
            SELECT (DATE '2024-01-01' + to_months(m))::DATE AS month, country,
              if(m = 9 AND c = 2, NULL, round(90000 * c + 4000 * m + 30000 * sin(m / 2 + c))) AS revenue
            FROM range(24) t(m), (VALUES (1, 'Germany'), (2, 'Belgium'), (3, 'Netherlands')) u(c, country) ORDER BY c, m\
            """,
            "{unit: 'euro'}"));
    charts.set(
        "bar",
        chart(
            "FROM (VALUES ('Amsterdam', 400), ('Liège', 100), ('%s', -200), (NULL, 50), ('Ghent', NULL)) t(city, profit)"
                .formatted(MARKUP),
            "{unit: 'euro'}"));
    charts.set(
        "scatter",
        chart(
            """
            SELECT 20 + i / 4 AS floor_area, round(300 + i * (2 + i % 2) + 150 * sin(i * i)) AS rent,
              if(i % 2 = 0, 'Suburb', 'Centre') AS location FROM range(300) t(i)\
            """,
            "{x: 'floor_area', y: 'rent', color: 'location', unit: 'euro'}"));
    charts.set(
        "heatmap",
        chart(
            """
            SELECT 3.05 + x / 10 AS lon, 50.05 + y / 10 AS lat, if(x + y < 8, NULL, 760 + 4 * y + 60 * sin(x / 6)) AS value
            FROM range(70) t(x), range(40) u(y)\
            """,
            "{unit: 'mm', title: 'Rain in 2025'}"));
    charts.set(
        "choropleth",
        chart(
            """
            SELECT concat('Area ', x, y) AS area, if(x = 2 AND y = 2, NULL, x + y - 3.5) AS change,
              ST_Buffer(ST_Point(500000 + 1000 * x + 500 * (y % 2), 870 * y), 490) AS geom FROM range(8) t(x), range(4) u(y) ORDER BY 1\
            """,
            "{unit: '%'}"));
    charts.set(
        "calendar",
        chart(
            """
            SELECT (DATE '2025-01-01' + to_months(m))::DATE AS month, shop, 10 + m * length(shop) AS orders
            FROM range(12) t(m), (VALUES ('Ghent'), ('Amsterdam'), ('Utrecht')) u(shop)\
            """,
            "{kind: 'heatmap'}"));
    charts.set(
        "narrow",
        chart(
                "SELECT 'Q' || (1 + q) AS quarter, channel, 1200000 + q * 90000 * length(channel)"
                    + " AS revenue FROM range(4) t(q), (VALUES ('web'), ('shop')) u(channel) ORDER"
                    + " BY 1",
                "{}")
            .put("width", 340));
    charts.set(
        "large",
        chart(
            "SELECT TIMESTAMP '2025-01-01' + to_minutes(i) AS time, sin(i / 900) AS level FROM"
                + " range(50000) t(i)",
            "{}"));
    charts.set(
        "gaps",
        chart(
            "SELECT (DATE '2025-01-01' + to_months(m))::DATE AS month, m * m AS orders FROM"
                + " range(8) t(m) WHERE m <> 4",
            "{}"));
    charts.set("vast", chart("FROM (VALUES ('a', 9007199254740993), ('b', 1)) t(k, bytes)", "{}"));
    charts.set(
        "level",
        chart(
            "FROM (VALUES ('a', 'c', 1013.1), ('b', 'c', 1013.4)) t(k, l, pressure)",
            "{kind: 'heatmap'}"));
    charts.set("refused", chart("FROM (VALUES ('a', 1.5), ('a', 2.5)) t(k, v)", "{kind: 'bar'}"));

    try (TestWeir weir = new TestWeir(folder, Map.of("port", "0"));
        HttpDoor door = DoorWiring.serveHttp(weir.weir())) {
      Store store = weir.weir().store();
      Caller.User user =
          new Users(store).add(new Users.NewUser("ana", Role.READER, AccessLevel.MEMBER, false));
      JsonNode job =
          Agent.json(
              "{url: %s, key: %s, shots: %s, charts: %s}",
              door.endpoint(),
              new Keys(store).create(user),
              Path.of("target/charts").toAbsolutePath(),
              charts);
      WeirProcess.Finished run =
          WeirProcess.finish(
              new ProcessBuilder("node", "chart-host.js", job.toString())
                  .directory(new File("src/test/clients")));
      assertThat(run.status()).as(run.err()).isZero();
      seen = Json.MAPPER.readTree(run.out());
    }
  }

  private static ObjectNode chart(String sql, String arguments) {
    return (ObjectNode)
        Agent.json(
            "{before: [['run_sql', {sql: %s, limit: 0}]], arguments: %s}",
            sql, Agent.json(arguments));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "line",
        "bar",
        "scatter",
        "heatmap",
        "choropleth",
        "calendar",
        "narrow",
        "large",
        "refused"
      })
  void drawsWithNoErrorOrRequestAndFollowsTheTheme(String chart) {
    assertThat(seen.path("isApp").asBoolean()).isTrue();
    assertThat(seen.required(chart).required("problems")).isEmpty();
    assertThat(seen.path(chart).path("modes")).map(JsonNode::asString).containsExactly("inline");
    assertThat(seen.path(chart).path("inks"))
        .map(JsonNode::asString)
        .containsExactly("rgb(27, 36, 48)", "rgb(230, 234, 240)");
    assertThat(seen.path(chart).path("toModel").asInt()).isLessThan(10_000);
  }

  @Test
  void barsAreAsLongAsTheirValuesAndNamesStayText() {
    JsonNode bars = seen.at("/bar/bars");
    assertThat(bars)
        .map(bar -> Math.round(400 * bar.asDouble() / bars.get(0).asDouble()))
        .containsExactly(400L, 100L, 200L, 50L, 0L);
    assertThat(seen.at("/bar/text").asString())
        .contains("<img src=x", "(none)", "profit (euro)", "Left blank");
  }

  @Test
  void theKeyboardReachesExactValuesInNoOtherZone() {
    assertThat(seen.at("/line/tip").asString())
        .isEqualTo("month: 2024-01-01\ncountry: Germany\nrevenue (euro): 115244");
    assertThat(seen.at("/line/text").asString()).contains("Jan 2024");
    assertThat(seen.at("/choropleth/tip").asString()).isEqualTo("area: Area 00\nchange (%): -3.5");
    assertThat(seen.at("/choropleth/areas").asInt()).isEqualTo(32);
  }

  @Test
  void aLineBreaksAtAPeriodThatHasNoRow() {
    assertThat(seen.at("/gaps/strokes")).hasToString("[2]");
    assertThat(seen.at("/line/strokes")).hasToString("[1,2,1]");
    assertThat(seen.at("/large/strokes")).hasToString("[1]");
  }

  @Test
  void roundedFiguresInventNoDigitAndTellALegendsEndsApart() {
    assertThat(seen.at("/vast/text").asString()).contains("9.007E15").doesNotContain("992");
    assertThat(seen.at("/level/text").asString()).contains("1,013.1", "1,013.4");
  }

  @Test
  void aRefusalIsShownInPlaceOfAChart() {
    assertThat(seen.at("/refused/text").asString()).contains("never adds rows up");
  }
}
