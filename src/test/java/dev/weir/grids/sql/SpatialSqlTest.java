package dev.weir.grids.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SpatialSqlTest {
  /// A square of 4 with a square hole of 2, and a square of 2 over its corner.
  private static final String SHAPES =
      "(SELECT 'POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 1 3, 3 3, 3 1, 1 1))'::GEOMETRY AS frame,"
          + " ST_MakeEnvelope(3, 3, 5, 5) AS corner)";

  @TempDir static Path folder;
  @AutoClose static TestWeir weir;

  @BeforeAll
  static void start() {
    weir = new TestWeir(folder);
  }

  private static JsonNode evaluate(String expression) {
    return weir.owner()
        .ask("run_sql", "{sql: %s}", "SELECT " + expression + " AS it FROM " + SHAPES)
        .at("/rows/0/it");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ST_Point(1, 0.1)                                                           | 'POINT (1 0.1)'
          ST_X(ST_MakePoint(1.5, 2)) + 10 * ST_Y(ST_GeomFromText('POINT (0 3)'))     | 31.5
          ST_Extent('LINESTRING (1 2, 3 5)')                                         | {min_x: 1.0, min_y: 2.0, max_x: 3.0, max_y: 5.0}
          [ST_XMin(corner), ST_XMax(corner), ST_YMin(frame), ST_YMax(frame)]         | [3.0, 5.0, 0.0, 4.0]
          [ST_Area(frame), ST_Area(ST_Envelope(frame))]                              | [12.0, 16.0]
          [ST_Length('LINESTRING (0 0, 3 4)'), ST_Length(frame)]                     | [5.0, 0.0]
          ST_Centroid(corner)                                                        | 'POINT (4 4)'
          ST_Distance(frame, ST_Point(7, 8))                                         | 5.0
          [ST_DWithin(frame, ST_Point(2, 2), 1), ST_DWithin(frame, ST_Point(2, 2), 0.9)] | [true, false]
          [ST_Contains(frame, ST_Point(0.5, 2)), ST_Contains(frame, ST_Point(2, 2)), ST_Contains(frame, ST_Point(0, 2))] | [true, false, false]
          [ST_Within(ST_Point(4, 4), corner), ST_Within(corner, frame)]              | [true, false]
          [ST_Intersects(frame, corner), ST_Intersects(frame, ST_Point(4, 4)), ST_Intersects(frame, ST_Point(9, 9))] | [true, true, false]
          ST_Intersects(ST_Point(0.1, 1e7 + 0.1), ST_Point(0.1, 1e7 + 0.1))          | true
          [ST_Area(ST_Intersection(frame, corner)), ST_Area(ST_Union(frame, corner)), ST_Area(ST_Difference(frame, corner))] | [1.0, 15.0, 11.0]
          [round(ST_Area(ST_Buffer(ST_Point(0, 0), 1, 1)), 9), round(ST_Area(ST_Buffer(ST_Point(0, 0), 1)), 4), ST_Area(ST_Buffer(corner, -0.5))] | [2.0, 3.1214, 1.0]
          [ST_IsValid(frame), ST_IsValid('POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))')]     | [true, false]
          ST_Area(ST_MakeValid('POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))'))               | 2.0
          [ST_IsEmpty(ST_Intersection(frame, ST_Point(9, 9))), ST_IsEmpty(frame)]    | [true, false]
          ST_GeometryType(frame)                                                     | 'POLYGON'
          ST_CRS(ST_Buffer(ST_Centroid(ST_SetCRS(frame, 'EPSG:32633')), 1))          | 'EPSG:32633'
          [ST_Area(NULL), ST_X(ST_Point(NULL, 1)), ST_X('POINT EMPTY'), ST_Distance(frame, NULL), ST_XMin(ST_Buffer(NULL, 1))] | [null, null, null, null, null]
          ST_Contains(frame, NULL)                                                   | null
          """)
  void planarFunctions(String expression, String expected) {
    assertThat(evaluate(expression)).isEqualTo(Agent.json(expected));
  }

  /// A degree of the equator is a·π/180. The quarter meridian and the ellipsoid's area are WGS 84's
  /// published constants, and Flinders Peak to Buninyong is Geoscience Australia's worked example
  /// of Vincenty's formula. Mercator's x is a·λ and its y is a·ln tan(π/4 + φ/2); a UTM zone's
  /// meridian is at 500 km.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ST_Distance_Spheroid(ST_Point(179.5, 0), ST_Point(-179.5, 0))                              | 111319.49079
          ST_Distance_Spheroid(ST_Point(10, 0), ST_Point(10, 90))                                    | 10001965.7293
          ST_Distance_Spheroid(ST_Point(144.424867889, -37.951033417), ST_Point(143.926495528, -37.652821139)) | 54972.271
          8 * ST_Area_Spheroid('POLYGON ((0 0, 0 90, 90 0, 0 0))')                                   | 5.10065621724e14
          16 * ST_Area_Spheroid('POLYGON ((0 0, 90 0, 0 90, 0 0), (0 0, 45 0, 0 90, 0 0))')          | 5.10065621724e14
          ST_X(ST_Transform(ST_Point(1, 45), 'EPSG:4326', 'EPSG:3857'))                              | 111319.49079
          ST_Y(ST_Transform(ST_Point(1, 45), 'EPSG:4326', 'EPSG:3857', always_xy := true))           | 5621521.4862
          ST_X(ST_Transform(ST_SetCRS(ST_Point(500000, 5e6), 'EPSG:32633'), 'EPSG:4326'))            | 15
          """)
  void functionsOnTheEllipsoid(String expression, double expected) {
    assertThat(evaluate(expression).asDouble()).isCloseTo(expected, withinPercentage(1e-6));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ST_X(frame)                                                                | ST_X takes points, not a Polygon
          ST_Distance_Spheroid(ST_Point(0, 120), ST_Point(0, 0))                     | longitude first
          ST_Transform(frame, 'EPSG:3857')                                           | has no CRS
          ST_Transform(frame, 'EPSG:4326', 'EPSG:3857', false)                       | always takes x
          ST_Transform(frame, 'EPSG:4326', 'Mars')                                   | 'Mars'
          ST_Distance(ST_SetCRS(frame, 'EPSG:4326'), ST_SetCRS(corner, 'EPSG:3857')) | Move one with ST_Transform
          ST_Contains(ST_SetCRS(frame, 'EPSG:4326'), ST_SetCRS(ST_Point(1e5, 1e5), 'EPSG:3857')) | Move one with ST_Transform
          ST_Buffer('POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))', 1)                        | ST_MakeValid
          ST_Buffer(frame, 1, 1e9)                                                   | 1 to 1000 segments
          """)
  void misuseSaysWhatWouldWork(String expression, String message) {
    assertThat(
            weir.owner()
                .refusal("run_sql", "{sql: %s}", "SELECT " + expression + " FROM " + SHAPES))
        .contains(message)
        .doesNotContain("java.", "dev.weir");
  }

  @Test
  void aSpatialJoinSpansManyBatches() {
    JsonNode answer =
        weir.owner()
            .ask(
                "run_sql",
                "{sql: %s}",
                """
                WITH points AS MATERIALIZED (SELECT ST_Point(x + 0.5, y + 0.5) AS geom FROM range(100) a(x), range(50) b(y)),
                     squares AS MATERIALIZED (SELECT n, ST_MakeEnvelope(0, 0, n, n) AS geom FROM (VALUES (3), (60)) t(n))
                SELECT n, count(*) AS inside FROM squares JOIN points ON ST_Contains(squares.geom, points.geom) GROUP BY n ORDER BY n
                """);

    assertThat(answer.path("rows"))
        .isEqualTo(Agent.json("[{n: 3, inside: 9}, {n: 60, inside: 3000}]"));
  }
}
