package dev.weir.grids.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Outcome;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.locationtech.jts.io.ParseException;
import tools.jackson.databind.JsonNode;

/// Reads the same parcels as GDAL and GeoPandas write them: see `make.sh` beside the files.
class VectorFormatsTest {
  private static final String SQUARE = "[[[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]]";

  @TempDir static Path folder;
  @AutoClose static TestWeir weir;
  static Agent agent;

  @BeforeAll
  static void start() throws Exception {
    try (Stream<Path> files =
        Files.list(
            Path.of(VectorFormatsTest.class.getResource("parcels.geojson").toURI()).getParent())) {
      for (Path file : files.filter(each -> !each.toString().endsWith(".class")).toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    weir = new TestWeir(folder);
    agent = weir.owner();
  }

  private static JsonNode rows(String sql) {
    return agent.ask("run_sql", "{sql: %s}", sql).path("rows");
  }

  private static String refusal(String file) {
    return agent.refusal("run_sql", "{sql: %s}", "FROM ST_Read('" + file + "')");
  }

  @Test
  void aShapeOfTooManyVerticesIsRefusedBeforeItIsRead() throws IOException {
    ByteBuffer shapes = ByteBuffer.wrap(Files.readAllBytes(folder.resolve("parcels.shp")));
    // The lengths of the first record and of the file, in words of two bytes.
    shapes.putInt(104, Math.toIntExact(8 * (Intake.MOST_VERTICES + 1)));
    shapes.putInt(24, Math.toIntExact(8 * Intake.MOST_VERTICES + 500));
    Files.write(folder.resolve("vast.shp"), shapes.array());
    try (RandomAccessFile sparse =
        new RandomAccessFile(folder.resolve("vast.shp").toFile(), "rw")) {
      sparse.setLength(16 * Intake.MOST_VERTICES + 1000);
    }
    Files.copy(folder.resolve("parcels.dbf"), folder.resolve("vast.dbf"));

    assertThat(refusal("vast.shp")).startsWith("too_large").contains("vertices");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'parcels.geojson'",
        "'parcels.gpkg'",
        "'parcels.fgb'",
        "'parcels.shp'",
        "'parcels.parquet'",
        "'mercator.shp'",
        "'mercator.parquet'",
        "'pages_v2.parquet'",
        "'delta_gzip.parquet'",
        "'layers.gpkg', layer := 'mercator'"
      })
  void everyFormatGivesTheSameFeatures(String arguments) {
    JsonNode rows =
        rows(
            "SELECT * EXCLUDE (geom) REPLACE (sold::DATE AS sold), round(ST_Area(ST_Transform(geom,"
                + " 'EPSG:4326')), 6) AS area FROM ST_Read("
                + arguments
                + ")");

    assertThat(rows)
        .isEqualTo(
            Agent.json(
                """
                [{name: 'Åkerö', owners: 3, serial: '9007199254740993', share: 0.25, leased: true, sold: '2021-03-04', area: 12.0},
                 {name: 'islands', owners: -1, serial: 2, share: 1.0, leased: false, sold: null, area: 10.0},
                 {name: null, owners: null, serial: null, share: null, leased: null, sold: null, area: null}]
                """));
  }

  @ParameterizedTest
  @ValueSource(strings = {"parcels.gpkg", "parcels.fgb", "parcels.shp", "parcels.parquet"})
  void datesAreDates(String file) {
    assertThat(
            rows("SELECT year(sold) AS year FROM ST_Read('" + file + "') LIMIT 1")
                .at("/0/year")
                .asInt())
        .isEqualTo(2021);
  }

  /// As DuckDB writes them: several row groups, with and without a dictionary, and runs of NULL.
  @ParameterizedTest
  @CsvSource({"1, snappy, v1", "37, zstd, v2", "100000, uncompressed, v1"})
  void longParquetColumnsKeepEachGeometryInItsRow(int distinct, String codec, String version)
      throws SQLException {
    Path file = folder.resolve("long" + distinct + ".parquet");
    try (Connection duckdb = DuckDb.open(Map.of())) {
      DuckDb.execute(
          duckdb,
          Sql.of(
              """
              COPY (SELECT {geometry: n} AS nested, n, CASE WHEN n % 11 > 0 AND n NOT BETWEEN 3000 AND 6200 THEN ('POINT (' || n % %s || ' 0)')::GEOMETRY END AS geometry FROM range(9000) t(n))
              TO %s (COMPRESSION %s, PARQUET_VERSION %s, ROW_GROUP_SIZE 2048)
              """,
              Sql.number(distinct), Sql.literal(file.toString()), Sql.of(codec), Sql.of(version)));
    }

    assertThat(
            rows(
                "SELECT count(*) AS total, count_if(ST_X(geom) IS DISTINCT FROM CASE WHEN n % 11 >"
                    + " 0 AND n NOT BETWEEN 3000 AND 6200 THEN n % "
                    + distinct
                    + " END) AS wrong FROM ST_Read('"
                    + file
                    + "')"))
        .isEqualTo(Agent.json("[{total: 9000, wrong: 0}]"));
  }

  @Test
  void theIndexOfAFlatGeobufIsSkipped() {
    JsonNode row =
        rows("SELECT ST_CRS(geom) AS crs, ST_XMax(geom) AS east FROM ST_Read('indexed.fgb')")
            .path(0);

    assertThat(row.path("crs").asString()).isEqualTo("EPSG:3857");
    assertThat(row.path("east").asDouble()).isCloseTo(6_378_137 * Math.toRadians(4), within(1e-6));
  }

  @Test
  void whatCannotBeReadSaysWhatWould() throws IOException {
    Files.copy(folder.resolve("parcels.shp"), folder.resolve("alone.shp"));

    assertThat(refusal("layers.gpkg")).contains("first, mercator");
    assertThat(refusal("geoarrow.parquet")).contains("GeoArrow", "WKB");
    assertThat(refusal("alone.shp")).contains("alone.shp", ".dbf");
    assertThat(refusal("make.sh")).contains("GeoJSON", "GeoParquet");
    assertThat(refusal("absent.geojson")).contains("no file");
  }

  @Test
  void aShapefileMayHaveCapitalsAndDeletedRecords() throws IOException {
    Files.copy(folder.resolve("parcels.shp"), folder.resolve("OLD MAP.SHP"));
    byte[] table = Files.readAllBytes(folder.resolve("parcels.dbf"));
    table[ByteBuffer.wrap(table).order(ByteOrder.LITTLE_ENDIAN).getChar(8)] = '*';
    Files.write(folder.resolve("OLD MAP.DBF"), table);

    assertThat(
            rows(
                "SELECT name, ST_Area(geom) AS area, ST_CRS(geom) AS crs FROM ST_Read('OLD"
                    + " MAP.SHP') LIMIT 1"))
        .isEqualTo(Agent.json("[{name: 'islands', area: 10.0, crs: null}]"));
  }

  @Test
  void ringsAreNestedWhicheverWayTheyWind() throws ParseException {
    double[] outer = {0, 0, 4, 0, 4, 4, 0, 4, 0, 0};
    double[] inner = {0, 0, 1, 2, 2, 1, 0, 0};

    assertThat(Wkb.read(RingNesting.polygons(List.of(inner, outer))).getArea()).isEqualTo(14.5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "parcels.geojson",
        "parcels.gpkg",
        "parcels.fgb",
        "parcels.shp",
        "parcels.parquet"
      })
  void aTruncatedFileIsAnErrorThatNamesIt(String file) throws IOException {
    byte[] whole = Files.readAllBytes(folder.resolve(file));
    Files.copy(
        folder.resolve("parcels.dbf"),
        folder.resolve("cut-parcels.dbf"),
        StandardCopyOption.REPLACE_EXISTING);
    for (int length : new int[] {0, 3, whole.length / 3, whole.length / 2, whole.length * 9 / 10}) {
      Files.write(folder.resolve("cut-" + file), Arrays.copyOf(whole, length));

      assertThat(refusal("cut-" + file))
          .startsWith("corrupt_file")
          .contains("cut-" + file)
          .doesNotContain(weir.weir().temp().path().toString());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"parcels.geojson", "parcels.fgb", "parcels.shp", "parcels.dbf", "parcels.parquet"})
  void damageIsNeverAFaultOfTheServer(String file) throws IOException {
    Random random = new Random(file.hashCode());
    Path own = Files.createDirectory(folder.resolve("damaged-" + file));
    for (String part : List.of("parcels.shp", "parcels.dbf")) {
      Files.copy(folder.resolve(part), own.resolve(part));
    }
    for (int trial = 0; trial < Integer.getInteger("trials", 25); trial++) {
      byte[] bytes = Files.readAllBytes(folder.resolve(file));
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
      Files.write(own.resolve(file), bytes);

      Outcome outcome =
          agent.attempt(
              "run_sql",
              "{sql: %s}",
              "FROM ST_Read('" + own.resolve(file.replace(".dbf", ".shp")) + "')");

      assertThat(
              outcome instanceof Outcome.Refused refused && refused.code() == CommonCode.INTERNAL)
          .as("trial %d", trial)
          .isFalse();
    }
  }

  @Test
  void aDeclaredCountBeyondTheLimitIsRefusedUnread() throws IOException {
    Files.copy(folder.resolve("parcels.shp"), folder.resolve("huge.shp"));
    ByteBuffer table =
        ByteBuffer.wrap(Files.readAllBytes(folder.resolve("parcels.dbf")))
            .order(ByteOrder.LITTLE_ENDIAN);
    Files.write(folder.resolve("huge.dbf"), table.putInt(4, 2_000_001).array());

    assertThat(refusal("huge.shp")).startsWith("too_large").contains("2,000,000 features");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{type: 'Polygon', coordinates: $}",
        "{coordinates: $, bbox: [0, 0, 1, 1], type: 'polygon'}",
        "{geometry: {type: 'MultiPolygon', coordinates: [$]}, properties: null, type: 'Feature'}",
        "[{type: 'Feature', properties: [], geometry: {type: 'GeometryCollection', geometries:"
            + " [{type: 'Polygon', coordinates: $}]}}]",
        "{type: 'Polygon', coordinates: [[[0, 0, 5], [1, 0, 5], [1, 1, 5], [0, 1, 5]]]}",
        "{features: [{type: 'Feature', geometry: {type: 'Polygon', coordinates: $}}], crs: {type:"
            + " 'name', properties: {name: 'urn:ogc:def:crs:OGC:1.3:CRS84'}}}"
      })
  void geoJsonComesInManyForms(String form) throws IOException {
    Files.writeString(
        folder.resolve("form.json"), "\uFEFF" + Agent.json(form.replace("$", SQUARE)));

    assertThat(rows("SELECT ST_Area(geom) AS area FROM ST_Read('form.json')"))
        .isEqualTo(Agent.json("[{area: 1.0}]"));
  }

  @Test
  void geoJsonPropertiesTakeTheTypeThatHoldsThemAll() throws IOException {
    Files.writeString(
        folder.resolve("mixed.geojsonl"),
        Agent.json(
                "{type: 'Feature', id: 'a', geometry: {type: 'Point', coordinates: [1, 2]},"
                    + " properties: {n: 1, code: 7, N: true, geom: 'x'}}")
            + "\n"
            + Agent.json(
                "{type: 'Feature', id: 'b', geometry: null, properties: {code: '007', n: 2.5, big:"
                    + " 12345678901234567890}}"));

    assertThat(rows("FROM ST_Read('mixed.geojsonl')"))
        .isEqualTo(
            Agent.json(
                """
                [{id: 'a', n: 1.0, code: '7', N_1: true, geom_1: 'x', big: null, geom: 'POINT (1 2)'},
                 {id: 'b', n: 2.5, code: '007', N_1: null, geom_1: null, big: '12345678901234567890', geom: null}]
                """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {type: 'Polygon', coordinates: [[0, 0], [1, 0], [1, 1], [0, 0]]} | nested as deep as a Polygon
          {type: 'Point', coordinates: ['1', '2']}                         | arrays of two numbers
          {type: 'Topology', objects: {}}                                  | a FeatureCollection
          {type: 'FeatureCollection'}                                      | no 'features'
          """)
  void malformedGeoJsonSaysWhatItLacks(String json, String message) throws IOException {
    Files.writeString(folder.resolve("bad.geojson"), Agent.json(json).toString());

    assertThat(refusal("bad.geojson")).contains("bad.geojson", message);
  }
}
