package dev.weir.grids.zonal;

import static dev.weir.grids.zonal.PlainGrid.centres;
import static dev.weir.grids.zonal.Shapes.geoJson;

import dev.weir.grids.zonal.PlainGrid.Dimension;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.locationtech.jts.geom.Geometry;
import tools.jackson.databind.JsonNode;

/// A Weir with three small grids, for the tests of `zonal_stats`.
abstract class ZonalFixture {
  static final String ASK = "{grid_uri: %s, polygons: %s, metric: %s, convention: %s}";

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

  static List<String> column(JsonNode answer, String name) {
    return answer
        .path("rows")
        .valueStream()
        .map(row -> row.required(name).isNull() ? "null" : row.path(name).asString())
        .toList();
  }

  static double one(Path uri, Geometry polygon, String metric, String convention) {
    return agent
        .ask("zonal_stats", ASK, uri, geoJson(polygon), metric, convention)
        .at("/rows/0/metric")
        .asDouble();
  }
}
