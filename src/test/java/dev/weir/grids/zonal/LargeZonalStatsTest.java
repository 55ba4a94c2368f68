package dev.weir.grids.zonal;

import static dev.weir.grids.zonal.PlainGrid.centres;
import static dev.weir.grids.zonal.Shapes.box;
import static dev.weir.grids.zonal.Shapes.geoJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.weir.grids.zonal.PlainGrid.Dimension;
import dev.weir.testing.Agent;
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
import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Geometry;
import tools.jackson.databind.JsonNode;

/// `zonal_stats` on many chunks, values and vertices.
class LargeZonalStatsTest extends ZonalFixture {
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
}
