package dev.weir.scratch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.Role;
import dev.weir.engine.DuckDb;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExportTest {
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
  @AutoClose private TestWeir weir;
  private Path folder;

  @BeforeAll
  void start(@TempDir Path folder) {
    this.folder = folder;
    weir = new TestWeir(folder, Map.of(), now::get);
  }

  @Test
  void inCsvTextThatASpreadsheetWouldRunStaysText() throws IOException {
    Path file =
        export(
            "csv",
            """
            FROM (VALUES ('=1+1', -1), ('+cmd|x', 2), (' @SUM(A1)', NULL), ('-5', 3), ('', 4), ('a;=1,"b"', 5)) AS t("-name", n)\
            """);

    assertThat(file).hasParent(folder.resolve("exports"));
    assertThat(Files.readAllLines(file))
        .containsExactly(
            "'-name,n",
            "'=1+1,-1",
            "'+cmd|x,2",
            "' @SUM(A1),",
            "-5,3",
            "\"\",4",
            "\"a;=1,\"\"b\"\"\",5");
  }

  @Test
  void jsonLinesHoldEveryRowInOrderWithValuesWhole() throws IOException {
    List<String> lines =
        Files.readAllLines(
            export(
                "jsonl",
                "SELECT range AS n, 'nan'::DOUBLE AS x, if(range = 0, repeat('a', 70)::BLOB, NULL)"
                    + " AS b FROM range(250000)"));

    assertThat(lines.getFirst())
        .isEqualTo("{\"n\":0,\"x\":null,\"b\":\"0x" + "61".repeat(70) + "\"}");
    assertThat(lines.stream().map(line -> Json.MAPPER.readTree(line).get("n").asInt()).toList())
        .isEqualTo(IntStream.range(0, 250_000).boxed().toList());
  }

  @Test
  void parquetKeepsHugeIntegersAndIsGeoParquetWithAGeometry() throws Exception {
    Path file =
        export("parquet", "SELECT sum(9007199254740993) AS total, 'POINT(1 2)'::GEOMETRY AS geom");

    try (Connection duckdb = DuckDb.open(Map.of());
        ResultSet row =
            duckdb
                .createStatement()
                .executeQuery(
                    "SELECT total::VARCHAR, (SELECT decode(value) FROM parquet_kv_metadata('%s') WHERE key = 'geo') FROM '%1$s'"
                        .formatted(file))) {
      assertThat(row.next()).isTrue();
      assertThat(row.getString(1)).isEqualTo("9007199254740993");
      assertThat(Json.MAPPER.readTree(row.getString(2)).get("primary_column").asString())
          .isEqualTo("geom");
    }
  }

  @Test
  void valuesThatParquetOrCsvWouldBendAreWrittenWhole() throws Exception {
    Path file =
        export(
            "parquet",
            "SELECT -INTERVAL 1 MICROSECOND AS gap, 170141183460469231731687303715884105727 AS"
                + " huge");

    try (Connection duckdb = DuckDb.open(Map.of());
        ResultSet row = duckdb.createStatement().executeQuery("FROM '" + file + "'")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getDouble(1)).isEqualTo(-0.000001);
      assertThat(row.getString(2)).isEqualTo("170141183460469231731687303715884105727");
    }
    assertThat(Files.readAllLines(export("csv", "SELECT unnest([12345678.9::DOUBLE, NULL]) AS x")))
        .containsExactly("x", "12345678.9", "\"\"");
  }

  @Test
  void anExportNeverReplacesAFile() {
    weir.owner().ask("run_sql", "{sql: 'CREATE TEMP VIEW twice AS SELECT 1 AS n'}");

    List<String> paths =
        Stream.generate(
                () -> weir.owner().ask("export_table", "{name: 'twice'}").get("path").asString())
            .limit(2)
            .toList();

    assertThat(paths)
        .map(Path::of)
        .allSatisfy(file -> assertThat(file).hasContent("n\n1\n"))
        .map(file -> file.getFileName().toString())
        .containsExactly("twice.csv", "twice-2.csv");
  }

  @Test
  void aUsersLinkEndsWithTimeOrWithTheUser() throws IOException {
    Exports exports = weir.weir().exports();
    exports.serveAt(URI.create("http://127.0.0.1:1"));
    Agent ana = weir.user("ana", Role.READER);
    ana.ask("run_sql", "{sql: 'CREATE TEMP TABLE mine AS SELECT 1 AS n'}");
    Supplier<String> token =
        () ->
            ana.ask("export_table", "{name: 'mine'}")
                .get("url")
                .asString()
                .replace("http://127.0.0.1:1/exports/", "");

    String first = token.get();
    Exports.Opener file = exports.redeem(first).orElseThrow().content();
    assertThat(file.open()).hasContent("n\n1\n");
    now.set(now.get().plusSeconds(601));
    assertThat(exports.redeem(first)).isEmpty();
    assertThatThrownBy(file::open).isInstanceOf(NoSuchFileException.class);

    String second = token.get();
    weir.weir().store().write(database -> database.update("DELETE FROM users"));
    assertThat(exports.redeem(second)).isEmpty();
  }

  private Path export(String format, String sql) {
    String handle = weir.owner().ask("run_sql", "{sql: %s}", sql).get("table_handle").asString();
    return Path.of(
        weir.owner()
            .ask("export_table", "{name: %s, format: %s}", handle, format)
            .get("path")
            .asString());
  }
}
