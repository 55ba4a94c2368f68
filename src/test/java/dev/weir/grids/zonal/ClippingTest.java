package dev.weir.grids.zonal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.testing.TestWeir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.PrecisionModel;
import org.locationtech.jts.geom.util.AffineTransformation;
import org.locationtech.jts.operation.overlayng.OverlayNG;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;
import tools.jackson.databind.JsonNode;

/// Compares `zonal_stats` with clipping each cell by JTS, on random grids and polygons.
///
/// A scene is drawn in units in which every edge and centre is exact, so the oracle meets ties
/// exactly. Weir gets the scene scaled by a tenth, where rounding blurs them and the tolerance has
/// to bring them back.
class ClippingTest {
  private static final GeometryFactory FACTORY = new GeometryFactory();
  private static final int POLYGONS = 30;

  @TempDir static Path folder;
  @AutoClose static TestWeir weir;

  @BeforeAll
  static void start() {
    weir = new TestWeir(folder);
  }

  /// The cells along one axis, in the scene's units and in stored order.
  private record Line(List<Double> centres, List<Double> edges, int chunk) {
    static Line draw(Random random, int size) {
      boolean isEven = random.nextInt(3) > 0;
      List<Double> centres = new ArrayList<>(List.of(1.0));
      while (centres.size() < size) {
        centres.add(centres.getLast() + (isEven ? 2 : 1 + random.nextInt(3)));
      }
      List<Double> edges = new ArrayList<>(List.of(1.5 * centres.get(0) - 0.5 * centres.get(1)));
      IntStream.range(1, size)
          .forEach(cell -> edges.add((centres.get(cell - 1) + centres.get(cell)) / 2));
      edges.add(2 * centres.getLast() - edges.getLast());
      int chunk = random.nextInt(4) == 0 ? size : 1 + random.nextInt(7);
      return random.nextBoolean()
          ? new Line(centres, edges, chunk)
          : new Line(centres.reversed(), edges.reversed(), chunk);
    }

    PlainGrid.Dimension scaled(String name, double origin) {
      return new PlainGrid.Dimension(
          name, centres.stream().mapToDouble(centre -> origin + centre / 10).toArray(), chunk);
    }
  }

  private record Cell(double value, double share, double area) {}

  @SuppressWarnings("ArrayRecordComponent") // Scenes are never compared.
  private record Scene(Line x, Line y, double[][] values) {
    static final double WEST = 179.3;
    static final double SOUTH = 60.7;

    List<Cell> cells(Geometry polygon, String convention) {
      List<Cell> cells = new ArrayList<>();
      for (int row = 0; row < values.length; row++) {
        for (int column = 0; column < values[row].length; column++) {
          Envelope box =
              new Envelope(
                  x.edges().get(column),
                  x.edges().get(column + 1),
                  y.edges().get(row),
                  y.edges().get(row + 1));
          if (Double.isNaN(values[row][column]) || !box.intersects(polygon.getEnvelopeInternal())) {
            continue;
          }
          double share =
              convention.equals("centroid")
                  ? (polygon.contains(
                          FACTORY.createPoint(
                              new Coordinate(
                                  x.centres().get(column) + 1e-6, y.centres().get(row) - 1e-11)))
                      ? 1
                      : 0)
                  : OverlayNGRobust.overlay(
                              polygon, FACTORY.toGeometry(box), OverlayNG.INTERSECTION)
                          .getArea()
                      / box.getArea();
          double area = box.getWidth() * (sine(box.getMaxY()) - sine(box.getMinY()));
          if (share > 1e-13) {
            cells.add(
                convention.equals("area_weighted")
                    ? new Cell(values[row][column], share, share * area)
                    : new Cell(values[row][column], 1, 1));
          }
        }
      }
      return cells;
    }

    private static double sine(double y) {
      return Math.sin(Math.toRadians(SOUTH + y / 10));
    }
  }

  static Stream<Object[]> scenes() {
    return Stream.of("centroid", "all_touched", "area_weighted")
        .flatMap(
            convention ->
                IntStream.range(0, Integer.getInteger("scenes", 12))
                    .mapToObj(seed -> new Object[] {convention, seed}));
  }

  @ParameterizedTest
  @MethodSource("scenes")
  void agreesWithClippingEachCell(String convention, int seed) throws IOException {
    Random random = new Random(31L * seed + convention.hashCode());
    // Every fourth grid is wider than one word of marks.
    Line x = Line.draw(random, seed % 4 == 0 ? 70 : 5 + random.nextInt(12));
    Line y = Line.draw(random, 4 + random.nextInt(9));
    double[][] values = new double[y.centres().size()][];
    Arrays.setAll(
        values,
        _ ->
            random
                .ints(x.centres().size(), -3, 40)
                .mapToDouble(value -> value < 0 ? Double.NaN : value * 1.25)
                .toArray());
    Scene scene = new Scene(x, y, values);
    Path store = folder.resolve(convention + seed + ".zarr");
    Path grid =
        random.nextBoolean()
            ? PlainGrid.write(
                store,
                List.of(y.scaled("lat", Scene.SOUTH), x.scaled("lon", Scene.WEST)),
                at -> values[at[0]][at[1]])
            : PlainGrid.write(
                store,
                List.of(x.scaled("lon", Scene.WEST), y.scaled("lat", Scene.SOUTH)),
                at -> values[at[1]][at[0]]);
    Envelope extent =
        new Envelope(
            x.edges().getFirst(), x.edges().getLast(), y.edges().getFirst(), y.edges().getLast());
    List<Geometry> polygons =
        Stream.generate(() -> polygon(random, extent))
            .filter(each -> each.isValid() && each.getArea() > 0)
            .limit(POLYGONS)
            .toList();
    List<Geometry> scaled =
        polygons.stream()
            .map(
                each ->
                    new AffineTransformation()
                        .scale(0.1, 0.1)
                        .translate(Scene.WEST - (random.nextBoolean() ? 360 : 0), Scene.SOUTH)
                        .transform(each))
            .toList();
    List<String> metrics =
        new ArrayList<>(List.of("count", "sum", "mean", "stddev", "median", "p90"));
    // A mode changes how the values are kept, so percentiles are tried with and without one.
    metrics.addAll(seed % 2 == 0 ? List.of("mode") : List.of());
    metrics.addAll(convention.equals("area_weighted") ? List.of() : List.of("min", "max"));

    JsonNode answer =
        weir.owner()
            .ask(
                "zonal_stats",
                "{grid_uri: %s, polygons: %s, metrics: %s, convention: %s}",
                grid,
                Shapes.geoJson(scaled),
                metrics,
                convention);

    for (int index = 0; index < POLYGONS; index++) {
      List<Cell> cells = scene.cells(polygons.get(index), convention);
      for (String metric : metrics) {
        JsonNode found = answer.path("rows").path(index).required(metric);
        String subject = metric + " of " + polygons.get(index);
        if (cells.isEmpty() && !metric.equals("count")) {
          assertThat(found.isNull()).as(subject).isTrue();
        } else {
          assertThat(found.asDouble(Double.NaN))
              .as(subject)
              .isCloseTo(expected(metric, cells), within(1e-6));
        }
      }
    }
  }

  private static double expected(String metric, List<Cell> cells) {
    double area = cells.stream().mapToDouble(Cell::area).sum();
    double mean = cells.stream().mapToDouble(cell -> cell.area() * cell.value()).sum() / area;
    Map<Double, Double> weights = new TreeMap<>();
    cells.forEach(cell -> weights.merge(cell.value(), cell.area(), Double::sum));
    return switch (metric) {
      case "count" -> cells.stream().mapToDouble(Cell::share).sum();
      case "sum" -> cells.stream().mapToDouble(cell -> cell.share() * cell.value()).sum();
      case "mean" -> mean;
      case "stddev" ->
          Math.sqrt(
              cells.stream()
                      .mapToDouble(cell -> cell.area() * Math.pow(cell.value() - mean, 2))
                      .sum()
                  / area);
      case "min" -> Collections.min(weights.keySet());
      case "max" -> Collections.max(weights.keySet());
      case "mode" ->
          first(
              weights,
              value -> weights.get(value) > Collections.max(weights.values()) * (1 - 1e-10));
      default ->
          first(
              weights,
              value ->
                  cells.stream().filter(cell -> cell.value() <= value).mapToDouble(Cell::area).sum()
                      > area * (metric.equals("p90") ? 0.9 : 0.5) * (1 - 1e-10));
    };
  }

  private static double first(Map<Double, Double> weights, Predicate<Double> test) {
    return weights.keySet().stream().filter(test).findFirst().orElseThrow();
  }

  private static Geometry polygon(Random random, Envelope extent) {
    Geometry one = shape(random, extent);
    Geometry other = shape(random, extent);
    if (!one.isValid() || !other.isValid()) {
      return one;
    }
    return switch (random.nextInt(4)) {
      case 0 -> OverlayNGRobust.overlay(one, other, OverlayNG.DIFFERENCE);
      case 1 -> OverlayNGRobust.overlay(one, other, OverlayNG.UNION);
      default -> one;
    };
  }

  /// A box, or a star of 3 to 60 vertices wound either way. Most have their vertices on edges and
  /// centres, and some leave the grid.
  private static Geometry shape(Random random, Envelope extent) {
    PrecisionModel snap =
        random.nextInt(3) == 0 ? new PrecisionModel() : new PrecisionModel(1 + random.nextInt(2));
    double x = random.nextDouble(extent.getMinX() - 4, extent.getMaxX() + 4);
    double y = random.nextDouble(extent.getMinY() - 4, extent.getMaxY() + 4);
    double reach = Math.pow(extent.getWidth(), random.nextDouble(-0.2, 1));
    if (random.nextInt(4) == 0) {
      return Shapes.box(
          snap.makePrecise(x - reach),
          snap.makePrecise(y - 3),
          snap.makePrecise(x + 1),
          snap.makePrecise(y + reach));
    }
    int corners = 3 + random.nextInt(random.nextBoolean() ? 4 : 58);
    double turn = (random.nextBoolean() ? 2 : -2) * Math.PI / corners;
    Coordinate[] ring = new Coordinate[corners + 1];
    for (int corner = 0; corner < corners; corner++) {
      double radius = reach * random.nextDouble(0.4, 1);
      ring[corner] =
          new Coordinate(
              x + radius * Math.cos(corner * turn), y + radius * Math.sin(corner * turn));
      snap.makePrecise(ring[corner]);
    }
    ring[corners] = ring[0];
    return FACTORY.createPolygon(ring);
  }
}
