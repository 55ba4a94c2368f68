package dev.weir.load;

import dev.weir.grids.CountingZarr;
import dev.weir.testing.Agent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/// A call that would run for a long time, of each kind of work.
///
/// @param arguments in [Agent]'s relaxed JSON
record Endless(String kind, String tool, String arguments) {
  static final Endless SQL =
      new Endless("SQL", "run_sql", "{sql: 'SELECT sum(range) FROM range(1000000000000000)'}");

  /// For the export.
  static final String VIEW =
      "CREATE TEMP VIEW endless AS SELECT sum(range) AS total FROM range(1000000000000000)";

  /// For the question and the value list. Its field works through 10,000 letters for each row.
  static final JsonNode MODEL =
      Agent.json(
          """
          {name: 'slow', description: 'Slow.', ai_context: 'Wait.',
           datasets: [{name: 'SALE', source: 'l.retail.sales', fields: [
             {name: 'amount', expression: 'amount'}, {name: 'slow', expression: %s, dimension: {}}]}],
           metrics: [{name: 'revenue', description: 'Unit: euro.', expression: 'SUM(SALE.amount)'}]}
          """,
          "LENGTH(REGEXP_REPLACE(REPLACE(REPLACE(CONCAT(region, number), 't', '%1$s'), 't', '%1$s'), '(t|s)', 'ab'))"
              .formatted("t".repeat(100)));

  private static final String GRID = "vast.zarr";
  private static final String ZONAL =
      "{grid_uri: '" + GRID + "', metric: 'mean', convention: 'area_weighted', polygons: %s}";
  private static final int CHUNKS_ALONG = 100;
  private static final int CHUNK = 2048;
  private static final double DEGREES = 50;

  static List<Endless> all(Path workspace, Ledger ledger) throws IOException {
    writeGrid(workspace.resolve(GRID));
    return List.of(
        SQL,
        new Endless(
            "one long scalar function",
            "run_sql",
            "{sql: \"SELECT levenshtein(repeat('a', 900000), repeat('b', 900000))\"}"),
        new Endless("export", "export_table", "{name: 'endless'}"),
        new Endless(
            "question",
            "query_semantic_model",
            Errands.in(
                ledger, "model: 'slow', metrics: ['revenue'], dimensions: [{field: 'SALE.slow'}]")),
        new Endless(
            "value list",
            "list_dimension_values",
            Errands.in(ledger, "model: 'slow', field: 'SALE.slow'")),
        new Endless(
            "dataset",
            "get_dataset_results_from_firm",
            "{dataset: 'everyones', parameters: {count: 1000000000000000}}"),
        new Endless(
            "zonal statistics",
            "zonal_stats",
            ZONAL.formatted(polygon(List.of(at(0, 0), at(1, 0), at(1, 1), at(0, 1))))));
  }

  Line.Pending sendOn(Line line) {
    return line.send(tool, arguments);
  }

  /// 160 GB, of which every chunk is a link to one file.
  private static void writeGrid(Path folder) throws IOException {
    int cells = CHUNKS_ALONG * CHUNK;
    CountingZarr grid = new CountingZarr(cells, cells, CHUNK, "EPSG:4326", 0, 0, DEGREES / cells);
    grid.metadata(folder, CHUNK, "['bytes']");
    Path chunk = Files.write(folder.resolve("chunk"), new byte[Integer.BYTES * CHUNK * CHUNK]);
    for (int index = 0; index < CHUNKS_ALONG * CHUNKS_ALONG; index++) {
      Files.createLink(
          folder.resolve("c." + index / CHUNKS_ALONG + "." + index % CHUNKS_ALONG), chunk);
    }
  }

  private static List<Double> at(double across, double down) {
    return List.of(across * DEGREES, -down * DEGREES);
  }

  private static String polygon(List<List<Double>> corners) {
    List<List<Double>> ring =
        IntStream.rangeClosed(0, corners.size())
            .mapToObj(index -> corners.get(index % corners.size()))
            .toList();
    return Agent.json("{type: 'Polygon', coordinates: [%s]}", ring).toString();
  }
}
