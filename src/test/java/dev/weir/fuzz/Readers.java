package dev.weir.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.weir.config.Folders;
import dev.weir.datasets.models.dialect.Dialect;
import dev.weir.datasets.models.dialect.QueryText;
import dev.weir.datasets.models.dialect.Token;
import dev.weir.datasets.models.dialect.Translation;
import dev.weir.datasets.polars.PolarsSql;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Template;
import dev.weir.engine.Session;
import dev.weir.grids.Crs;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.codec.Codec;
import dev.weir.grids.codec.Codecs;
import dev.weir.grids.codec.Damaged;
import dev.weir.lakehouse.load.TableFileProbe;
import dev.weir.lakehouse.load.Workbench;
import dev.weir.lakehouse.scan.FooterProbe;
import dev.weir.scratch.StatementProbe;
import dev.weir.semantic.expression.Formulas;
import dev.weir.table.Column;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import dev.weir.tool.Tool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// Feeds one input to a [Parser], as near to the way a user's would come as speed allows.
final class Readers implements AutoCloseable {
  /// Small, so that a file may ask for little before it must be refused.
  private static final Map<String, String> SETTINGS =
      Map.of("grid_memory", "8MB", "scratch_memory", "2MB", "scratch_tables", "2");

  private static final Map<String, String> QUESTIONS =
      ImmutableMap.of(
          "read_region",
          "{uri: %s, asset: %s, mosaic: %s, limit: 3}",
          "extract_point_timeseries",
          "{uri: %s, asset: %s, mosaic: %s, lon: 10.7, lat: 49.2, limit: 3}",
          "zonal_stats",
          """
          {grid_uri: %s, asset: %s, mosaic: %s, metric: 'mean', convention: 'area_weighted',
           polygons: {type: 'Polygon', coordinates: [[[0, 0], [14, 52], [-9, 60], [0, 0]]]}}
          """);

  private final Path folder;
  private final Map<String, Tool> tools = new HashMap<>();
  private final Map<String, Datum> variables = new HashMap<>();
  private final List<Column> columns;
  private final PolarsSql polars = new PolarsSql();
  private Optional<TestWeir> weir = Optional.empty();
  private Optional<Workbench> bench = Optional.empty();

  Readers(Path folder) throws IOException {
    this.folder = folder;
    Files.copy(
        Samples.RESOURCES.resolve("cases/encodings/data/globe.tif"), folder.resolve("globe.tif"));
    resource("template/variables.json")
        .forEachEntry((name, value) -> variables.put(name, Datum.fromJson(value)));
    variables.put("day", Datum.of(LocalDate.parse("2024-02-29")));
    variables.put("moment", Datum.of(LocalDateTime.parse("2024-02-29T13:05:09.25")));
    columns =
        resource("polars/result.json")
            .path("columns")
            .propertyStream()
            .map(column -> new Column(column.getKey(), column.getValue().asString()))
            .toList();
  }

  private static JsonNode resource(String name) {
    return Json.MAPPER.readTree(Samples.RESOURCES.resolve("dev/weir/datasets").resolve(name));
  }

  void read(Parser parser, byte[] input) throws IOException, InterruptedException {
    String text = new String(input, UTF_8);
    switch (parser) {
      case CODECS -> decompress(input);
      case ZARR, TIFF, NETCDF -> askOfGrids(unpack(input), false);
      case STAC -> {
        String uri = unpack(input);
        askOfGrids(uri, true);
        askOfGrids(uri, false);
      }
      case FEATURES, GEOPARQUET ->
          call(
              "zonal_stats",
              "{grid_uri: 'globe.tif', polygons: %s, metric: 'sum', convention: 'area_weighted'}",
              unpack(input));
      case CRS -> {
        Crs crs = Crs.parse(text);
        crs.transformTo(Crs.WGS84).apply(new double[] {500_000, 4_000_000, 10, 50});
        Crs.WGS84.transformTo(crs).apply(new double[] {10, 50, -170, -89});
      }
      case TEMPLATES -> Template.compile(new Template.Source("model.sql", text)).render(variables);
      case SQL_TEXT -> {
        translate(text);
        StatementProbe.parse(text);
      }
      case FORMULAS ->
          Formulas.parse(
              weir().weir().engine(), List.of(new Formulas.Text(text, Formulas.Nulls.LARGEST)));
      case POLARS_SQL -> {
        try (Session session = weir().weir().engine().openForParsing()) {
          polars.translate(session, text, columns);
        }
      }
      case TABLE_FILES -> load(text.matches("(?s)[\\[{].*") ? "rows.json" : "rows.csv", input);
      case WORKBOOKS -> load("rows.xlsx", Bundle.zipped(input));
      case PARQUET_FOOTERS -> FooterProbe.read(input);
    }
  }

  private static void decompress(byte[] input) {
    Buffers buffers = new Buffers();
    for (Codec codec :
        List.of(Codecs.BLOSC, Codecs.GZIP, Codecs.ZLIB, Codecs.ZSTD, Codecs.LZ4, Codecs.LZW)) {
      try {
        Codec.undo(List.of(codec), ByteBuffer.wrap(input), 0, 1 << 14, buffers);
      } catch (Damaged | Refusal _) {
        // The next may take it.
      }
    }
  }

  private static void translate(String sql) {
    for (Dialect dialect : Dialect.values()) {
      assertThat(dialect.tokens(sql).stream().map(Token::text).collect(joining())).isEqualTo(sql);
      QueryText query = QueryText.of(sql, dialect, ':');
      Translation.toDuckDb(query).orElse(query).readsFiles();
    }
  }

  /// Gives the address of the first file, or of the store that holds it.
  private String unpack(byte[] bundle) throws IOException {
    Folders.delete(folder.resolve("input"));
    List<String> names = Bundle.unpack(bundle, folder.resolve("input"));
    return "input/" + (names.isEmpty() ? "none" : names.getFirst().replaceFirst("/.*", ""));
  }

  private void load(String name, byte[] content) throws IOException, InterruptedException {
    if (bench.isEmpty()) {
      bench = Optional.of(new Workbench(folder));
    }
    TableFileProbe.read(Files.write(folder.resolve(name), content), bench.get());
  }

  private void askOfGrids(String uri, boolean mosaic) throws IOException, InterruptedException {
    JsonNode grids = call("describe_dataset", "{uri: %s, mosaic: %s}", uri, mosaic).get("metadata");
    for (JsonNode grid : grids.valueStream().limit(2).toList()) {
      for (Map.Entry<String, String> question : QUESTIONS.entrySet()) {
        try {
          call(question.getKey(), question.getValue(), uri, grid.path("name").asString(), mosaic);
        } catch (Refusal refusal) {
          // A slip in these questions must not pass for a bad file.
          assertThat(refusal.getMessage()).doesNotStartWith("Unknown argument");
        }
      }
    }
  }

  /// Past the toolbox, which would hide a fault's stack.
  private JsonNode call(String name, String arguments, Object... values)
      throws IOException, InterruptedException {
    if (tools.isEmpty()) {
      weir().owner().toolbox().all().forEach(tool -> tools.put(tool.name(), tool));
    }
    return Json.MAPPER.valueToTree(
        tools.get(name).handler().handle(Call.by(Caller.OWNER), Agent.json(arguments, values)));
  }

  private TestWeir weir() {
    if (weir.isEmpty()) {
      weir = Optional.of(new TestWeir(folder, SETTINGS));
    }
    return weir.get();
  }

  @Override
  public void close() throws IOException {
    weir.ifPresent(TestWeir::close);
    if (bench.isPresent()) {
      bench.get().close();
    }
  }
}
