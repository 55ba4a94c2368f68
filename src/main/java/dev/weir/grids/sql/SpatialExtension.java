package dev.weir.grids.sql;

import static org.duckdb.DuckDBColumnType.BOOLEAN;
import static org.duckdb.DuckDBColumnType.DOUBLE;
import static org.duckdb.DuckDBColumnType.VARCHAR;

import dev.weir.engine.Extension;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.Point;
import org.locationtech.jts.geom.impl.PackedCoordinateSequence;
import org.locationtech.jts.geom.util.GeometryFixer;
import org.locationtech.jts.geom.util.LineStringExtracter;
import org.locationtech.jts.operation.overlayng.OverlayNG;
import org.locationtech.jts.operation.overlayng.OverlayNGRobust;
import org.locationtech.jts.operation.relateng.RelateNG;
import org.locationtech.jts.operation.relateng.RelatePredicate;
import org.locationtech.jts.operation.relateng.TopologyPredicate;

/// Defines the `ST_` functions in a worker, under the names that DuckDB's spatial extension uses.
///
/// A function written in Java can take neither a GEOMETRY nor a BLOB. So each is a macro around a
/// hidden function, to which geometries travel as well-known binary in base 64. The macro also
/// gives a result the coordinate system of its argument, which is part of its type.
public final class SpatialExtension implements Extension {
  private static final GeometryFactory FACTORY = new GeometryFactory();

  /// Segments in a quarter circle of a buffer, unless the caller says otherwise, and at most.
  private static final int USUAL_SEGMENTS = 8;

  private static final int MOST_SEGMENTS = 1000;

  private static final String CARRIERS =
      """
      CREATE MACRO weir_in(g) AS base64(ST_AsWKB(g));
      CREATE MACRO weir_out(text) AS ST_GeomFromWKB(from_base64(text));
      CREATE MACRO weir_like(text, g) AS cast_to_type(weir_out(text), coalesce(g, NULL::GEOMETRY));
      CREATE MACRO weir_beside(b, a) AS CASE WHEN weir_crs_differs(ST_CRS(a), ST_CRS(b)) THEN NULL ELSE weir_in(b) END;
      """;

  /// The functions whose form no other shares.
  private static final String MACROS =
      """
      CREATE MACRO ST_GeomFromText(text) AS text::GEOMETRY;
      CREATE MACRO ST_Point(x, y) AS weir_out(weir_point(x, y));
      CREATE MACRO ST_MakePoint(x, y) AS ST_Point(x, y);
      CREATE MACRO ST_MakeEnvelope(min_x, min_y, max_x, max_y) AS weir_out(weir_box(min_x, min_y, max_x, max_y));
      CREATE MACRO ST_Extent(g) AS {min_x: ST_XMin(g), min_y: ST_YMin(g), max_x: ST_XMax(g), max_y: ST_YMax(g)};
      CREATE MACRO ST_DWithin(a, b, distance) AS ST_Distance(a, b) <= distance;
      CREATE MACRO ST_Buffer(g, distance, num_triangles := %d) AS weir_like(weir_buffer(weir_in(g), distance, num_triangles), g);
      CREATE MACRO ST_Transform
        (g, source_crs, target_crs, always_xy := true) AS
          ST_SetCRS(weir_out(weir_transform(weir_in(g), source_crs, target_crs, always_xy)), target_crs),
        (g, target_crs) AS
          ST_SetCRS(weir_out(weir_transform(weir_in(g), coalesce(ST_CRS(g), ''), target_crs, true)), target_crs);
      """
          .formatted(USUAL_SEGMENTS);

  @Override
  public void register(Connection duckdb) throws SQLException {
    Definer definer = new Definer(duckdb);
    definer.function(
        "point",
        List.of(DOUBLE, DOUBLE),
        VARCHAR,
        row -> FACTORY.createPoint(new Coordinate(row.number(0), row.number(1))));
    definer.function(
        "box",
        List.of(DOUBLE, DOUBLE, DOUBLE, DOUBLE),
        VARCHAR,
        row -> box(new Envelope(row.number(0), row.number(2), row.number(1), row.number(3))));
    definer.function(
        "buffer",
        List.of(VARCHAR, DOUBLE, DOUBLE),
        VARCHAR,
        row -> buffer(row.geometry(0), row.number(1), row.number(2)));
    definer.function(
        "transform", List.of(VARCHAR, VARCHAR, VARCHAR, BOOLEAN), VARCHAR, Reprojection::transform);
    definer.function(
        "crs_differs", List.of(VARCHAR, VARCHAR), BOOLEAN, Reprojection::refuseDifferent);
    definer.execute(CARRIERS);
    defineMeasures(definer);
    defineRelations(definer);
    defineConstructions(definer);
    definer.execute(MACROS);
  }

  private static void defineMeasures(Definer definer) throws SQLException {
    definer.unary(
        "ST_X", DOUBLE, geometry -> geometry.isEmpty() ? null : point(geometry, "ST_X").getX());
    definer.unary(
        "ST_Y", DOUBLE, geometry -> geometry.isEmpty() ? null : point(geometry, "ST_Y").getY());
    definer.unary("ST_XMin", DOUBLE, geometry -> bound(geometry, Envelope::getMinX));
    definer.unary("ST_XMax", DOUBLE, geometry -> bound(geometry, Envelope::getMaxX));
    definer.unary("ST_YMin", DOUBLE, geometry -> bound(geometry, Envelope::getMinY));
    definer.unary("ST_YMax", DOUBLE, geometry -> bound(geometry, Envelope::getMaxY));
    definer.unary("ST_Area", DOUBLE, Geometry::getArea);
    definer.unary("ST_Length", DOUBLE, SpatialExtension::lengthOfLines);
    definer.unary("ST_Area_Spheroid", DOUBLE, Spheroid::area);
    definer.unary("ST_IsValid", BOOLEAN, Geometry::isValid);
    definer.unary("ST_IsEmpty", BOOLEAN, Geometry::isEmpty);
    definer.unary(
        "ST_GeometryType",
        VARCHAR,
        geometry -> geometry.getGeometryType().toUpperCase(Locale.ROOT));
    definer.binary(
        "ST_Distance",
        DOUBLE,
        "%s",
        (one, other) -> one.isEmpty() || other.isEmpty() ? null : one.distance(other));
    definer.binary(
        "ST_Distance_Spheroid",
        DOUBLE,
        "%s",
        (one, other) ->
            one.isEmpty() || other.isEmpty()
                ? null
                : Spheroid.distance(
                    point(one, "ST_Distance_Spheroid"), point(other, "ST_Distance_Spheroid")));
  }

  private static void defineRelations(Definer definer) throws SQLException {
    defineRelation(definer, "ST_Contains", RelatePredicate::contains);
    defineRelation(definer, "ST_Within", RelatePredicate::within);
    defineRelation(definer, "ST_Intersects", RelatePredicate::intersects);
  }

  /// In a join most pairs are far apart, which DuckDB can tell without calling Java.
  private static void defineRelation(
      Definer definer, String name, Supplier<TopologyPredicate> relation) throws SQLException {
    definer.binary(
        name,
        BOOLEAN,
        "CASE WHEN weir_crs_differs(ST_CRS(a), ST_CRS(b)) OR NOT ST_Intersects_Extent(a::GEOMETRY,"
            + " b::GEOMETRY) THEN false ELSE %s END",
        (one, other) -> RelateNG.relate(one, other, relation.get()));
  }

  private static void defineConstructions(Definer definer) throws SQLException {
    definer.reshaping("ST_Envelope", Geometry::getEnvelope);
    definer.reshaping("ST_Centroid", Geometry::getCentroid);
    definer.reshaping("ST_MakeValid", GeometryFixer::fix);
    defineOverlay(definer, "ST_Intersection", OverlayNG.INTERSECTION);
    defineOverlay(definer, "ST_Union", OverlayNG.UNION);
    defineOverlay(definer, "ST_Difference", OverlayNG.DIFFERENCE);
  }

  private static void defineOverlay(Definer definer, String name, int operation)
      throws SQLException {
    definer.binary(
        name,
        VARCHAR,
        "weir_like(%s, a)",
        (one, other) -> OverlayNGRobust.overlay(valid(one, name), valid(other, name), operation));
  }

  /// JTS would drop a lobe of a bow tie, or fail on it, depending on where it lies.
  private static Geometry valid(Geometry geometry, String function) {
    if (!geometry.isValid()) {
      throw new IllegalArgumentException(
          function + " needs valid geometries. Repair them with ST_MakeValid.");
    }
    return geometry;
  }

  private static Point point(Geometry geometry, String function) {
    if (geometry instanceof Point point) {
      return point;
    }
    throw new IllegalArgumentException(
        "%s takes points, not a %s. Use ST_Centroid."
            .formatted(function, geometry.getGeometryType()));
  }

  private static @Nullable Double bound(Geometry geometry, ToDoubleFunction<Envelope> side) {
    return geometry.isEmpty() ? null : side.applyAsDouble(geometry.getEnvelopeInternal());
  }

  /// As in SQL/MM, a polygon has a perimeter but no length.
  private static double lengthOfLines(Geometry geometry) {
    return LineStringExtracter.getGeometry(geometry).getLength();
  }

  private static Geometry box(Envelope box) {
    double west = box.getMinX();
    double east = box.getMaxX();
    double south = box.getMinY();
    double north = box.getMaxY();
    return FACTORY.createPolygon(
        new PackedCoordinateSequence.Double(
            new double[] {west, south, west, north, east, north, east, south, west, south}, 2, 0));
  }

  private static Geometry buffer(Geometry geometry, double distance, double segments) {
    if (!(segments >= 1 && segments <= MOST_SEGMENTS)) {
      throw new IllegalArgumentException(
          "ST_Buffer takes 1 to %d segments for a quarter circle.".formatted(MOST_SEGMENTS));
    }
    return valid(geometry, "ST_Buffer").buffer(distance, (int) segments);
  }
}
