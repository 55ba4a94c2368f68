package dev.weir.grids;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class GridToolsTest {
  private static final Path DATA = GridCasesTest.CASES.resolve("grids/data");

  @TempDir static Path folder;
  @AutoClose private static TestWeir weir;
  private static Agent agent;

  @BeforeAll
  static void start() throws IOException {
    new CountingZarr(4, 4, 2, "EPSG:4326", 0, 4, 1).write(folder.resolve("small.zarr"));
    weir = new TestWeir(folder);
    agent = weir.owner();
  }

  private static JsonNode sql(String query) {
    return agent.ask("run_sql", "{sql: %s}", query).get("rows");
  }

  @Test
  void sqlPassesOnAGridsWarnings() {
    try (TestWeir cases = new TestWeir(DATA)) {
      JsonNode warnings =
          cases
              .owner()
              .ask("read_region", "{uri: 'layouts_v2.zarr/zero_fill', limit: 1}")
              .get("warnings");

      assertThat(
              cases
                  .owner()
                  .ask(
                      "run_sql",
                      "{sql: %s}",
                      "SELECT count(*) FROM read_geo('layouts_v2.zarr/zero_fill')")
                  .get("warnings"))
          .isNotEmpty()
          .isEqualTo(warnings);
    }
  }

  @Test
  void sqlReadsPlansAndDescribes() {
    assertThat(
            sql(
                "SELECT list(value) AS cells FROM read_geo('small.zarr', lon_min := 2, pins :="
                    + " 'y=1')"))
        .isEqualTo(Agent.json("[{cells: [6, 7]}]"));
    assertThat(sql("FROM plan_read_geo('small.zarr', lat_max := 2)"))
        .isEqualTo(Agent.json("[{total_chunks: 2, total_bytes: 32}]"));
    assertThat(sql("SELECT array_shape, crs FROM read_zarr_metadata('small.zarr')"))
        .isEqualTo(Agent.json("[{array_shape: '[4, 4]', crs: 'EPSG:4326'}]"));
    assertThat(agent.refusal("run_sql", "{sql: %s}", "FROM read_geo('small.zarr', level := 2)"))
        .contains("no argument 'level'");
  }

  @Test
  void aScratchTableGivesThePoints() {
    JsonNode sites =
        agent.ask(
            "run_sql",
            "{sql: %s}",
            "FROM (VALUES ('mill', 1.2, 2.7), ('lost', NULL, 1)) AS sites(ID, lon, lat)");

    JsonNode answer =
        agent.ask(
            "extract_point_timeseries",
            "{uri: 'small.zarr', points_table: %s}",
            sites.get("table_handle"));

    assertThat(answer.get("rows"))
        .isEqualTo(
            Agent.json(
                "[{id: 'mill', lat: 2.5, lon: 1.5, value: 5}, {id: 'lost', lat: null, lon: null,"
                    + " value: null}]"));
  }

  @Test
  void theEstimateForPolygonsCountsTheChunksTheyTouch() {
    String strip =
        Agent.json("{type: 'Polygon', coordinates: [[[0, 0], [4, 0], [4, 1], [0, 1], [0, 0]]]}")
            .toString();

    assertThat(
            agent
                .ask("estimate_cost", "{uri: 'small.zarr', polygons: %s}", strip)
                .at("/estimate/0/total_bytes")
                .asInt())
        .isEqualTo(32);
  }

  @Test
  void theEstimateForPolygonsSkipsChunksThatOnlyTheirBoxMeets() {
    String corner =
        Agent.json("{type: 'Polygon', coordinates: [[[0, 0], [4, 0], [0, 4], [0, 0]]]}").toString();

    assertThat(
            agent.ask("estimate_cost", "{uri: 'small.zarr', polygons: %s}", corner).get("estimate"))
        .isEqualTo(Agent.json("[{total_chunks: 3, total_bytes: 48}]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "time: {min: 0} | no time axis",
        "select: {level: 1} | no dimension 'level'",
        "select: {x: 9} | no coordinate '9'",
        "mosaic: true | no STAC source",
        "asset: 'red' | single grid"
      })
  void anArgumentThatCannotApplyIsRefused(String argument, String message) {
    assertThat(agent.refusal("read_region", "{uri: 'small.zarr', " + argument + "}"))
        .contains(message);
  }

  @Test
  void aHugeGridGivesAWindowButIsRefusedWhole() throws IOException {
    new CountingZarr(400_000, 400_000, 0, "EPSG:4326", 0, 40, 1e-4)
        .metadata(folder.resolve("huge.zarr"), 500, "['bytes']");

    assertThat(
            agent
                .ask(
                    "read_region",
                    "{uri: 'huge.zarr', bbox: {lon_min: 1, lon_max: 1.01, lat_min: 1, lat_max:"
                        + " 1.01}}")
                .get("row_count")
                .asInt())
        .isEqualTo(10_000);
    assertThat(agent.refusal("read_region", "{uri: 'huge.zarr'}"))
        .contains("160,000,000,000 cells");
  }

  @Test
  void anAbsurdChunkIsRefusedBeforeItIsAllocated() throws IOException {
    new CountingZarr(4, 4, 0, "EPSG:4326", 0, 4, 1)
        .metadata(folder.resolve("absurd.zarr"), 2_000_000_000, "['bytes']");

    assertThat(agent.refusal("read_region", "{uri: 'absurd.zarr'}")).startsWith("too_large");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hazard_predictor3.tif",
        "striped_lzw.tif",
        "utm_zstd_packed.tif",
        "three_bands.tif",
        "ocean.nc"
      })
  void damageIsNeverAFaultOfTheServer(String name) throws IOException {
    byte[] sound = Files.readAllBytes(DATA.resolve(name));
    Random random = new Random(name.hashCode());
    for (int round = 0; round < 150; round++) {
      byte[] bytes =
          Arrays.copyOf(sound, round % 5 == 0 ? random.nextInt(1, sound.length) : sound.length);
      bytes[random.nextInt(Math.min(bytes.length, round % 2 == 0 ? 700 : Integer.MAX_VALUE))] =
          (byte) random.nextInt();
      Files.write(folder.resolve(name), bytes);

      assertThat(agent.attempt("read_region", "{uri: %s, limit: 1}", name).toString())
          .as("round %d", round)
          .doesNotContain("INTERNAL");
    }
  }
}
