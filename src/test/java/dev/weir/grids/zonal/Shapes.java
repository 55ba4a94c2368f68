package dev.weir.grids.zonal;

import dev.weir.testing.Agent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.Polygon;
import org.locationtech.jts.geom.util.PolygonExtracter;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;
import tools.jackson.databind.JsonNode;

/// Writes JTS geometries as GeoJSON.
final class Shapes {
  private Shapes() {}

  static Geometry parse(String wellKnownText) {
    try {
      return new WKTReader().read(wellKnownText);
    } catch (ParseException e) {
      throw new AssertionError(e);
    }
  }

  static Geometry box(double west, double south, double east, double north) {
    return new GeometryFactory().toGeometry(new Envelope(west, east, south, north));
  }

  static String geoJson(Geometry... geometries) {
    return geoJson(List.of(geometries));
  }

  /// Each feature has its position in the list as the attribute `n`.
  static String geoJson(List<Geometry> geometries) {
    List<JsonNode> features =
        IntStream.range(0, geometries.size())
            .mapToObj(
                index ->
                    Agent.json(
                        "{type: 'Feature', properties: {n: %s}, geometry: {type: 'MultiPolygon',"
                            + " coordinates: %s}}",
                        index, polygons(geometries.get(index))))
            .toList();
    return Agent.json("{type: 'FeatureCollection', features: %s}", features).toString();
  }

  private static List<List<List<double[]>>> polygons(Geometry geometry) {
    List<?> polygons = PolygonExtracter.getPolygons(geometry);
    return polygons.stream().map(Polygon.class::cast).map(Shapes::rings).toList();
  }

  private static List<List<double[]>> rings(Polygon polygon) {
    return Stream.concat(
            Stream.of(polygon.getExteriorRing()),
            IntStream.range(0, polygon.getNumInteriorRing()).mapToObj(polygon::getInteriorRingN))
        .map(
            ring ->
                Arrays.stream(ring.getCoordinates())
                    .map(vertex -> new double[] {vertex.x, vertex.y})
                    .toList())
        .toList();
  }
}
