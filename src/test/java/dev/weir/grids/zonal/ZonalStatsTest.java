package dev.weir.grids.zonal;

import static dev.weir.grids.zonal.PlainGrid.centres;
import static dev.weir.grids.zonal.Shapes.box;
import static dev.weir.grids.zonal.Shapes.geoJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.weir.grids.zonal.PlainGrid.Dimension;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.locationtech.jts.geom.Geometry;
import tools.jackson.databind.JsonNode;

class ZonalStatsTest {
  private static final String ASK = "{grid_uri: %s, polygons: %s, metric: %s, convention: %s}";

  @TempDir static Path folder;
  @AutoClose static TestWeir weir;
  static Agent agent;
  static Path grid;
  static Path cube;
  static Path globe;

  @BeforeAll
  static void start() throws IOException {
    weir = new TestWeir(folder);
    agent = weir.owner();
    grid =
        PlainGrid.ofUnitCells(
            folder.resolve("plain.zarr"),
            """
            1  2  3  -
            5  6  7  8
            10 40 20 20
            """);
    cube =
        PlainGrid.write(
            folder.resolve("cube.zarr"),
            List.of(
                new Dimension("time", centres(0, 1, 5), 2, "units: 'days since 2020-01-01'"),
                new Dimension("lat", centres(0.5, 1, 2), 1),
                new Dimension("level", new double[] {850, 500}, 2),
                new Dimension("lon", centres(0.5, 1, 3), 2)),
            at -> 100 * at[0] + 10 * at[2] + at[3]);
    globe =
        PlainGrid.write(
            folder.resolve("globe.zarr"),
            List.of(
                new Dimension("lat", centres(90, -30, 7), 3),
                new Dimension("lon", centres(0, 30, 12), 5)),
            at -> at[1]);
  }

  private static List<String> column(JsonNode answer, String name) {
    return answer
        .path("rows")
        .valueStream()
        .map(row -> row.required(name).isNull() ? "null" : row.path(name).asString())
        .toList();
  }

  private static double one(Path uri, Geometry polygon, String metric, String convention) {
    return agent
        .ask("zonal_stats", ASK, uri, geoJson(polygon), metric, convention)
        .at("/rows/0/metric")
        .asDouble();
  }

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

  @Test
  void aScribbleIsRefusedRatherThanRepaired() {
    Random random = new Random(1);
    List<double[]> ring = Stream.generate(() -> random.doubles(2).toArray()).limit(5000).toList();

    assertThat(
            agent.refusal(
                "zonal_stats",
                ASK,
                grid,
                Agent.json("{type: 'Polygon', coordinates: [%s]}", ring),
                "mean",
                "centroid"))
        .contains("Feature 1", "crosses itself more than 20,000 times");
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
  void aLargePolygonOfManyVerticesKeepsItsArea() throws IOException {
    Path ones =
        PlainGrid.write(
            folder.resolve("ones.zarr"),
            List.of(
                new Dimension("y", centres(0.5, 1, 260), 200),
                new Dimension("x", centres(0.5, 1, 420), 210)),
            _ -> 1);
    Geometry ring =
        Shapes.parse("LINESTRING (130 130, 290 125)")
            .buffer(120, 2000)
            .difference(Shapes.parse("POINT (210 150)").buffer(60, 500));

    assertThat(one(ones, ring, "sum", "area_weighted")).isCloseTo(ring.getArea(), within(1e-7));
    assertThat(
            one(ones, ring, "sum", "centroid")
                + one(ones, box(0, 0, 420, 260).difference(ring), "sum", "centroid"))
        .isEqualTo(420 * 260);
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
  void chunksThatNoPolygonTouchesAreNotRead() throws IOException {
    Path holed =
        PlainGrid.write(
            folder.resolve("holed.zarr"),
            List.of(
                new Dimension("lat", centres(0.5, 1, 6), 2),
                new Dimension("lon", centres(0.5, 1, 6), 2)),
            _ -> 1);
    Files.writeString(holed.resolve("1.1"), "damaged");
    Geometry frame = box(0, 0, 6, 6).difference(box(2, 2, 4, 4));

    assertThat(one(holed, frame, "count", "all_touched")).isEqualTo(32);
    assertThat(
            agent.refusal(
                "zonal_stats", ASK, holed, geoJson(box(0, 0, 6, 6)), "count", "all_touched"))
        .contains("Chunk [1, 1]");
  }

  @Test
  void theAnswerIsTheSameToTheLastBitOnEveryRun() throws IOException {
    Random random = new Random(2);
    Path noise =
        PlainGrid.write(
            folder.resolve("noise.zarr"),
            List.of(
                new Dimension("lat", centres(0.5, 1, 30), 2),
                new Dimension("lon", centres(0.5, 1, 30), 3)),
            _ -> Math.exp(10 * random.nextGaussian()));

    assertThat(
            Stream.generate(() -> one(noise, box(0.3, 0.3, 29.9, 29.9), "stddev", "area_weighted"))
                .limit(10)
                .distinct())
        .hasSize(1);
  }

  @Test
  void cancellingStopsAtTheNextChunk() {
    Thread caller = Thread.currentThread();
    Agent impatient =
        agent.watching(
            _ -> {
              caller.interrupt();
              // A helper stays in its chunk until it is stopped, so the work cannot end first.
              while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
              }
            });
    try {
      assertThat(
              impatient.refusal(
                  "zonal_stats", ASK, grid, geoJson(box(0, 0, 4, 3)), "mean", "centroid"))
          .startsWith("cancelled");
    } finally {
      boolean _ = Thread.interrupted();
    }
  }

  @Test
  void percentilesOfMoreValuesThanAreHeldAtOnceAreStillExact() throws IOException {
    Random random = new Random(3);
    // Most values crowd together, so that one further pass does not tell them apart.
    double[] values =
        IntStream.range(0, 500 * 400)
            .mapToDouble(
                cell ->
                    cell % 2 == 0 ? 100 * random.nextGaussian() : 1 + random.nextDouble() * 1e-7)
            .toArray();
    Path noise =
        PlainGrid.write(
            folder.resolve("crowd.zarr"),
            List.of(
                new Dimension("y", centres(0.5, 1, 500), 250),
                new Dimension("x", centres(0.5, 1, 400), 400)),
            at -> values[400 * at[0] + at[1]]);
    double corner = values[0];
    Arrays.sort(values);

    JsonNode answer =
        agent.ask(
            "zonal_stats",
            "{grid_uri: %s, polygons: %s, metrics: ['p0', 'p10', 'median', 'p100'], convention:"
                + " 'centroid'}",
            noise,
            geoJson(box(0, 0, 1, 1), box(0, 0, 400, 500)));

    assertThat(
            Stream.of("p0", "p10", "median", "p100")
                .map(name -> answer.at("/rows/1").path(name).asDouble()))
        .containsExactly(values[0], values[19_999], values[99_999], values[199_999]);
    assertThat(answer.at("/rows/0/median").asDouble()).isEqualTo(corner);
  }

  @Test
  void aModeOfTooManyDistinctValuesIsRefused() {
    Distribution distribution = new Distribution(Allowance.forEveryValue(100_000));
    IntStream.range(0, 100_000).forEach(cell -> distribution.add(cell % 100, 1));

    assertThatThrownBy(() -> IntStream.range(0, 100_000).forEach(cell -> distribution.add(cell, 1)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("exact mode");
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
