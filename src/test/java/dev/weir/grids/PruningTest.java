package dev.weir.grids;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// A pruned read must give just the cells that testing every centre gives.
class PruningTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "EPSG:4326, 0, 90, 3, 60, 120",
    "EPSG:4326, -180, 90, 3, 60, 120",
    "EPSG:32633, 200000, 6000000, 3000, 150, 170",
    "EPSG:32660, 500000, 6000000, 3000, 150, 170",
    "EPSG:3413, -1500000, 1500000, 20000, 150, 170"
  })
  void aBoxSelectsTheCellsWhoseCentresItHolds(
      String crs, double west, double north, double step, int height, int width)
      throws IOException {
    int chunk = 23;
    new CountingZarr(height, width, chunk, crs, west, north, step)
        .write(folder.resolve("grid.zarr"));
    double[] centres = new double[2 * height * width];
    Arrays.setAll(
        centres,
        i -> {
          int row = i / 2 / width;
          return i % 2 == 0 ? west + (i / 2 % width + 0.5) * step : north - (row + 0.5) * step;
        });
    Crs.parse(crs).transformTo(Crs.WGS84).apply(centres);
    Random random = new Random(crs.hashCode());
    try (TestWeir weir = new TestWeir(folder)) {
      for (int round = 0; round < 8; round++) {
        double[] lons =
            random
                .ints(2, 0, height * width)
                .mapToDouble(
                    cell -> Math.IEEEremainder(centres[2 * cell] + random.nextDouble(0.01), 360))
                .toArray();
        double[] lats =
            random
                .ints(2, 0, height * width)
                .mapToDouble(cell -> centres[2 * cell + 1] + random.nextDouble(0.01))
                .sorted()
                .toArray();
        List<Integer> expected =
            IntStream.range(0, height * width)
                .filter(
                    cell -> {
                      double lon = Math.IEEEremainder(centres[2 * cell], 360);
                      boolean isBetween =
                          lons[0] <= lons[1]
                              ? (lon >= lons[0] && lon <= lons[1])
                              : (lon >= lons[0] || lon <= lons[1]);
                      return isBetween
                          && centres[2 * cell + 1] >= lats[0]
                          && centres[2 * cell + 1] <= lats[1];
                    })
                .boxed()
                .toList();
        JsonNode arguments =
            Agent.json(
                "{uri: 'grid.zarr', limit: 100000, bbox: {lon_min: %s, lon_max: %s, lat_min: %s,"
                    + " lat_max: %s}}",
                lons[0], lons[1], lats[0], lats[1]);

        assertThat(
                weir.owner()
                    .ask("read_region", "%s", arguments)
                    .get("rows")
                    .valueStream()
                    .map(row -> row.get("value").asInt())
                    .toList())
            .isEqualTo(expected);
        JsonNode estimate = weir.owner().ask("estimate_cost", "%s", arguments).at("/estimate/0");
        assertThat(estimate.get("total_cells").asInt()).isEqualTo(expected.size());
        assertThat(estimate.get("total_chunks").asLong())
            .isEqualTo(
                expected.stream()
                    .map(cell -> List.of(cell / width / chunk, cell % width / chunk))
                    .distinct()
                    .count());
      }
    }
  }
}
