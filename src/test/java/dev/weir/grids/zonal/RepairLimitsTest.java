package dev.weir.grids.zonal;

import static dev.weir.grids.zonal.Shapes.box;
import static dev.weir.grids.zonal.Shapes.geoJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.impl.PackedCoordinateSequence;
import org.locationtech.jts.geom.util.AffineTransformation;

/// JTS cannot be stopped while it compares edges, so it gets no polygon that would keep it long.
class RepairLimitsTest extends ZonalFixture {
  private static final GeometryFactory FACTORY = new GeometryFactory();
  private static final String TANGLED = "crosses itself too often to repair";
  private static final String CROWDED = "too many edges side by side";

  @Test
  void aScribbleIsRefused() {
    assertThat(refusal(grid, geoJson(scribble()))).contains("Feature 1", TANGLED);
  }

  @Test
  void soIsOneThatMustBeCutWhereTheMapEnds() {
    String handle =
        agent
            .ask(
                "run_sql",
                "{sql: %s}",
                "SELECT ST_SetCRS('%s'::GEOMETRY, 'EPSG:3832') AS geom"
                    .formatted(
                        AffineTransformation.scaleInstance(2e6, 2e6)
                            .translate(2.3e6, 0)
                            .transform(scribble())))
            .required("table_handle")
            .asString();

    assertThat(refusal(globe, handle)).contains(TANGLED);
  }

  @Test
  void partsThatEachCrossManyOthersAreRefused() {
    Geometry lattice =
        parts(
            1200,
            index -> {
              double at = index / 1200.0;
              return index % 2 == 0 ? box(at, -1, at + 0.0005, 2) : box(-1, at, 2, at + 0.0005);
            });

    assertThat(refusal(grid, geoJson(lattice))).contains(TANGLED);
  }

  @Test
  void manyLongEdgesSideBySideAreRefusedOnlyIfTheyTakeLong() {
    Geometry[] touching = {box(3, 1, 3.5, 1.5), box(3.5, 1.5, 4, 2)};

    assertThat(area(strips(3000))).isCloseTo(0.25, within(1e-9));
    assertThat(area(strips(800, touching))).isCloseTo(0.75, within(1e-9));
    assertThat(refusal(grid, geoJson(strips(3000, touching)))).contains(CROWDED);
    assertThat(refusal(grid, geoJson(strips(1500, box(0, 0, 0.1, 0.01))))).contains(CROWDED);
  }

  /// A country with many lakes, of which two touch, or the last is a second copy of the first.
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLongShellWithManyHolesIsRepairedRatherThanChecked(boolean overlaps) throws Exception {
    Geometry shell = Shapes.parse("POINT (0 0)").buffer(200, 25_000);
    List<Ring> rings = new ArrayList<>(List.of(ring(shell, false)));
    for (int lake = 0; lake < 2500; lake++) {
      int x = lake % 50 * 2;
      int y = lake / 50 * 2;
      rings.add(ring(box(x, y, x + 1, y + 1), true));
    }
    rings.add(ring(overlaps ? box(0, 0, 1, 1) : box(-1, -1, 0, 0), true));
    Zone zone = new Zone(rings);

    Repair.Checked checked = Repair.check(zone);

    assertThat(Contacts.judge(zone)).isEqualTo(Contacts.Verdict.RIDDLED);
    assertThat(checked.isRepaired()).isEqualTo(overlaps);
    assertThat(checked.zone().ringCount()).isEqualTo(overlaps ? 2501 : 2502);
  }

  /// As when buffers are collected into one feature. These cross a million times.
  @Test
  void partsMayOverlapAnyNumberOfOthers() {
    Geometry heap =
        parts(
            1000,
            index -> box(index / 1000.0, index / 1000.0, index / 1000.0 + 1, index / 1000.0 + 1));

    assertThat(area(heap)).isCloseTo(1 + 999 * (1 - 0.999 * 0.999), within(1e-9));
  }

  /// As when cells of a classified image are turned into one feature.
  @Test
  void partsMayTouchAtAnyNumberOfCorners() {
    Geometry chequers =
        parts(
            128 * 64,
            index -> {
              int row = index / 64;
              int column = index % 64 * 2 + row % 2;
              return box(column / 128.0, row / 128.0, (column + 1) / 128.0, (row + 1) / 128.0);
            });

    assertThat(area(chequers)).isCloseTo(0.5, within(1e-9));
  }

  @Test
  void cancellingStopsARepair() {
    List<Ring> bowTie = List.of(new Ring(new double[] {0, 0, 1, 1, 1, 0, 0, 1, 0, 0}, false));

    Thread.currentThread().interrupt();
    Throwable thrown = catchThrowable(() -> Repair.foldedRings(bowTie));
    boolean _ = Thread.interrupted();

    assertThat(thrown).isInstanceOf(InterruptedException.class);
  }

  private static double area(Geometry polygon) {
    return one(grid, polygon, "count", "area_weighted");
  }

  private static String refusal(Path uri, Object polygons) {
    return agent.refusal("zonal_stats", ASK, uri, polygons, "mean", "centroid");
  }

  private static Geometry parts(int count, IntFunction<Geometry> part) {
    return FACTORY.buildGeometry(IntStream.range(0, count).mapToObj(part).toList());
  }

  /// Slanting strips that cover a quarter of a cell, and further parts.
  private static Geometry strips(int count, Geometry... others) {
    AffineTransformation slant = AffineTransformation.shearInstance(1, 0);
    return parts(
        count + others.length,
        index ->
            index < count
                ? slant.transform(box(index / (2.0 * count), 0, (index + 0.5) / (2 * count), 1))
                : others[index - count]);
  }

  private static Ring ring(Geometry outline, boolean isHole) {
    return new Ring(
        new PackedCoordinateSequence.Double(outline.getCoordinates(), 2, 0).getRawCoordinates(),
        isHole);
  }

  private static Geometry scribble() {
    Random random = new Random(1);
    List<Coordinate> corners =
        Stream.generate(() -> new Coordinate(random.nextDouble(), random.nextDouble()))
            .limit(600)
            .toList();
    return FACTORY.createPolygon(
        Stream.concat(corners.stream(), Stream.of(corners.getFirst())).toArray(Coordinate[]::new));
  }
}
