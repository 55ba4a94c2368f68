package dev.weir.grids.zonal;

import static dev.weir.grids.zonal.PlainGrid.centres;
import static dev.weir.grids.zonal.Shapes.box;
import static dev.weir.grids.zonal.Shapes.geoJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.grids.zonal.PlainGrid.Dimension;
import dev.weir.testing.Agent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.locationtech.jts.geom.Geometry;
import tools.jackson.databind.JsonNode;

/// What `zonal_stats` answers, on grids small enough to work out by hand.
class ZonalStatsTest extends ZonalFixture {

  @Test
  void areaWeightedMeanCountsEachCellByItsOverlap() {
    JsonNode answer =
        agent.ask("zonal_stats", ASK, grid, geoJson(box(0, 0, 1.5, 1)), "mean", "area_weighted");

    assertThat(answer.at("/rows/0/metric").asDouble())
        .isCloseTo((10 + 40 / 2.0) / 1.5, within(1e-12));
    assertThat(answer.path("columns")).isEqualTo(Agent.json("['n', 'metric']"));
    assertThat(answer.path("metric").asString()).isEqualTo("mean");
    assertThat(answer.path("convention").asString()).isEqualTo("area_weighted");
    assertThat(answer.path("warnings")).isEmpty();
  }

  @Test
  void aColumnThatRepeatsTheFirstCountsOnce() throws IOException {
    Path cyclic =
        PlainGrid.write(
            folder.resolve("cyclic.zarr"),
            List.of(
                new Dimension("lat", centres(-45, 90, 2), 2),
                new Dimension("lon", centres(-180, 90, 5), 2)),
            _ -> 1);

    assertThat(one(cyclic, box(-180, -90, 180, 90), "sum", "area_weighted")).isEqualTo(8);
    assertThat(one(cyclic, box(170, 0, 190, 90), "count", "centroid")).isEqualTo(1);
  }

  @Test
  void planarAreaWeighsRowsAlike() {
    String question =
        "{grid_uri: %s, polygons: %s, metric: 'mean', convention: 'area_weighted', cell_area: %s}";
    String strip = geoJson(box(0, 0, 1, 3));

    assertThat(
            agent
                .ask("zonal_stats", question, grid, strip, "planar")
                .at("/rows/0/metric")
                .asDouble())
        .isCloseTo(16 / 3.0, within(1e-12));
    assertThat(
            agent.ask("zonal_stats", question, grid, strip, true).at("/rows/0/metric").asDouble())
        .isGreaterThan(16 / 3.0 + 1e-3);
  }

  @Test
  void aPolygonFarSmallerThanACellStillHasItsValue() {
    Geometry shed = box(1.3, 0.3, 1.300002, 0.300002);

    assertThat(one(grid, shed, "max", "all_touched")).isEqualTo(40);
    assertThat(one(grid, shed, "mean", "area_weighted")).isCloseTo(40, within(1e-9));
    assertThat(one(grid, shed, "count", "area_weighted")).isCloseTo(4e-12, within(1e-18));
  }

  @Test
  void overlapWithinTheToleranceIsNoOverlap() {
    assertThat(one(grid, box(1 - 5e-8, 1 - 5e-8, 2 + 5e-8, 2 + 5e-8), "count", "all_touched"))
        .isEqualTo(1);
    assertThat(one(grid, box(1 - 3e-7, 1, 2, 2), "count", "all_touched")).isEqualTo(2);
  }

  @Test
  void warningsCountTheFeaturesWithoutAValueByCause() {
    String polygons =
        geoJson(
            box(0, 0, 1, 1),
            box(0.1, 0.1, 0.2, 0.2),
            box(50, 50, 51, 51),
            box(3, 2, 4, 3),
            Shapes.parse("POLYGON EMPTY"),
            box(0.6, 0.6, 0.7, 0.7));

    JsonNode answer =
        agent.ask(
            "zonal_stats",
            "{grid_uri: %s, polygons: %s, metrics: ['count', 'sum'], convention: 'centroid'}",
            grid,
            polygons);

    assertThat(column(answer, "count")).containsExactly("1", "0", "0", "0", "0", "0");
    assertThat(column(answer, "sum"))
        .containsExactly("10.0", "null", "null", "null", "null", "null");
    assertThat(answer.path("warnings").toString())
        .contains(
            "2 of 6 features (the first is number 2): smaller than a cell",
            "(number 3): off the grid",
            "(number 4): all of the cells there are missing",
            "(number 5): no geometry");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))                                           | 2
          MULTIPOLYGON (((0 0, 2 0, 2 2, 0 2, 0 0)), ((1 0, 3 0, 3 1, 1 1, 1 0)))       | 5
          MULTIPOLYGON (((0 0, 3 0, 3 3, 0 3, 0 0)), ((1 1, 2 1, 2 2, 1 2, 1 1)))       | 9
          POLYGON ((0 0, 1 0, 1 1, 0 1, 0 0), (2 0, 3 0, 3 1, 2 1, 2 0))                | 2
          POLYGON ((0 0, 2 0, 2 1, 3 1.5, 2 1, 0 1, 0 0))                               | 2
          POLYGON ((0 0, 1 1, 2 2, 0 0))                                                | 0
          """)
  void invalidPolygonsAreRepairedWithAWarning(String polygon, double area) {
    JsonNode answer =
        agent.ask(
            "zonal_stats", ASK, grid, geoJson(Shapes.parse(polygon)), "count", "area_weighted");

    assertThat(answer.at("/rows/0/metric").asDouble()).isCloseTo(area, within(1e-12));
    assertThat(answer.path("warnings").toString()).contains("repaired for 1 of 1 features");
  }

  @ParameterizedTest
  @CsvSource({"-180, 180", "0, 360", "-15, 345", "-200, 250"})
  void theWholeWorldHasEachCellOnce(double west, double east) {
    Geometry world = box(west, -91, east, 90);

    assertThat(one(globe, world, "count", "all_touched")).isEqualTo(84);
    assertThat(one(globe, world, "count", "centroid")).isEqualTo(84);
    assertThat(one(globe, world, "count", "area_weighted")).isCloseTo(84, within(1e-9));
  }

  @Test
  void aPolygonAcrossTheSeamOfTheGridTakesBothSides() {
    assertThat(one(globe, box(-40, -10, 40, 10), "sum", "centroid")).isEqualTo(11 + 0 + 1);
  }

  @Test
  void byGivesARowForEachFeatureAndStep() {
    JsonNode answer =
        agent.ask(
            "zonal_stats",
            "{grid_uri: %s, polygons: %s, metric: 'max', convention: 'centroid', by: ['time',"
                + " 'level'], time: {min: '2020-01-02', max: '2020-01-03'}}",
            cube,
            geoJson(box(0, 0, 3, 2), box(0, 0, 1, 1)));

    assertThat(answer.path("columns"))
        .isEqualTo(Agent.json("['n', 'time', 'level', 'metric', 'time_iso']"));
    assertThat(column(answer, "metric"))
        .containsExactly("102.0", "112.0", "202.0", "212.0", "100.0", "110.0", "200.0", "210.0");
    assertThat(answer.at("/rows/2/time_iso").asString()).isEqualTo("2020-01-03T00:00:00Z");
    assertThat(answer.at("/rows/3/level").asDouble()).isEqualTo(500);
  }

  @Test
  void timeIsPooledWithAWarning() {
    JsonNode answer =
        agent.ask(
            "zonal_stats",
            "{grid_uri: %s, polygons: %s, metrics: ['count', 'mean', 'median', 'p0', 'p100',"
                + " 'stddev'], convention: 'all_touched', select: {level: 500}}",
            cube,
            geoJson(box(0, 0, 3, 2)));

    assertThat(answer.at("/rows/0").deepCopy().asObject().without("stddev").toString())
        .isEqualTo(
            "{\"n\":0,\"count\":30,\"mean\":211.0,\"median\":211.0,\"p0\":10.0,\"p100\":412.0}");
    assertThat(answer.at("/rows/0/stddev").asDouble())
        .isCloseTo(Math.sqrt(20_000 + 2 / 3.0), within(1e-9));
    assertThat(answer.path("warnings").toString()).contains("pools 5 time steps");
  }

  @Test
  void aScratchTableGivesPolygonsAndTheHandleCanKeepThem() {
    agent.ask(
        "run_sql",
        "{sql: %s}",
        "CREATE TEMP VIEW sites AS SELECT 'mill' AS metric, ST_Transform(ST_MakeEnvelope(1.2, 0.2,"
            + " 1.8, 0.8), 'EPSG:4326', 'EPSG:32631') AS outline");

    JsonNode answer =
        agent.ask(
            "zonal_stats",
            "{grid_uri: %s, polygons: 'sites', metric: 'max', convention: 'all_touched',"
                + " keep_geometry: true}",
            grid);
    JsonNode kept =
        agent.ask(
            "run_sql",
            "{sql: %s}",
            "SELECT round(ST_X(ST_Transform(ST_Centroid(geom), 'EPSG:4326')), 3) AS x FROM "
                + answer.path("table_handle").asString());

    assertThat(answer.at("/rows/0").toString())
        .isEqualTo("{\"metric_1\":\"mill\",\"metric\":40.0}");
    assertThat(kept.at("/rows/0/x").asDouble()).isEqualTo(1.5);
  }

  @Test
  void aTableWithoutACrsIsTakenToBeInTheGrids() {
    String handle =
        agent
            .ask("run_sql", "{sql: 'SELECT ST_Buffer(ST_Point(0.5, 1.5), 0.1) AS geom'}")
            .path("table_handle")
            .asString();

    JsonNode answer = agent.ask("zonal_stats", ASK, grid, handle, "min", "all_touched");

    assertThat(column(answer, "metric")).containsExactly("5.0");
    assertThat(answer.path("warnings").toString()).contains("declare no CRS");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          metric: 'mean'                                      | 2 values along 'level'
          metric: 'mean', by: ['height']                      | Those are: time, level
          metric: 'mean', select: {level: 500, lon: 0.5}      | cannot name 'lon' or 'lat'
          metric: 'max'                                       | no meaning under the convention area_weighted
          metrics: ['mean', 'p101']                           | not 'p101'
          metric: 'mean', metrics: ['sum']                    | either 'metric'
          limit: 5                                            | either 'metric'
          metric: 'mean', value_col: 'tas'                    | Choose a variable with asset
          metric: 'mean', layer: 'a'                          | only for a GeoPackage
          """)
  void aQuestionWithoutOneAnswerIsRefused(String arguments, String message) {
    assertThat(
            agent.refusal(
                "zonal_stats",
                "{grid_uri: %s, polygons: %s, convention: 'area_weighted', " + arguments + "}",
                cube,
                geoJson(box(0, 0, 1, 1))))
        .contains(message);
  }

  @Test
  void metresWithoutACrsAndLinesAreRefused() {
    assertThat(
            agent.refusal(
                "zonal_stats",
                ASK,
                grid,
                geoJson(box(500_000, 0, 500_100, 100)),
                "mean",
                "centroid"))
        .contains("no longitude and latitude");
    assertThat(
            agent.refusal(
                "zonal_stats",
                ASK,
                grid,
                Agent.json("{type: 'LineString', coordinates: [[0, 0], [1, 1]]}"),
                "mean",
                "centroid"))
        .contains("feature 1", "has a line");
  }
}
