package dev.weir.scratch.chart;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.Polygonal;
import org.locationtech.jts.geom.PrecisionModel;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/// The borders of a map's areas, with no more digits or corners than a screen shows.
final class Outlines {
  private static final int STEPS_ACROSS = 4000;
  private static final int MOST_CORNERS = 500_000;

  private Outlines() {}

  /// For each of `rows` its rings, outer and inner alike, each as x, y, x, y and so on.
  static List<List<double[]>> of(Field geometries, List<Integer> rows) {
    List<Geometry> areas = rows.stream().map(row -> area(geometries.text(row))).toList();
    Envelope extent = new Envelope();
    areas.forEach(area -> extent.expandToInclude(area.getEnvelopeInternal()));
    double step = Math.max(extent.maxExtent(), Float.MIN_NORMAL) / STEPS_ACROSS;
    PrecisionModel digits = new PrecisionModel(Math.pow(10, Math.ceil(-Math.log10(step))));
    List<List<double[]>> outlines = areas.stream().map(area -> rings(area, step, digits)).toList();
    long corners = outlines.stream().flatMap(List::stream).mapToLong(ring -> ring.length / 2).sum();
    if (corners > MOST_CORNERS) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "The areas have %d visible corners, and a map takes %d.",
              corners,
              MOST_CORNERS)
          .next("Keep fewer areas with run_sql.");
    }
    return outlines;
  }

  private static Geometry area(String text) {
    try {
      Geometry geometry = new WKTReader().read(text);
      if (geometry instanceof Polygonal) {
        return geometry;
      }
      throw Refusal.of(
              CommonCode.INVALID_ARGUMENT,
              "A choropleth draws polygons, and this table has a %s.",
              geometry.getGeometryType())
          .next("Keep the polygons with run_sql, or draw points as a scatter of ST_X and ST_Y.");
    } catch (ParseException | IllegalArgumentException e) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT, "A geometry cannot be drawn: %.200s", e.getMessage());
    }
  }

  private static List<double[]> rings(Geometry area, double step, PrecisionModel digits) {
    Geometry border = area.getBoundary();
    return IntStream.range(0, border.getNumGeometries())
        .mapToObj(ring -> corners(border.getGeometryN(ring), step, digits))
        .toList();
  }

  private static double[] corners(Geometry ring, double step, PrecisionModel digits) {
    DoubleStream.Builder kept = DoubleStream.builder();
    Coordinate last = null;
    for (Coordinate corner : ring.getCoordinates()) {
      if (last == null || corner.distance(last) >= step) {
        kept.add(digits.makePrecise(corner.x)).add(digits.makePrecise(corner.y));
        last = corner;
      }
    }
    return kept.build().toArray();
  }
}
