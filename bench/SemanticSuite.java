package bench;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Governed questions through each door, beside the same SQL written by hand on a bare DuckDB in
/// this process.
final class SemanticSuite implements Suite {
  /// A server's first question warms its JVM for the others.
  private static final int WARM_UPS = 500;

  private static final int FEW_WARM_UPS = 10;
  private static final int RUNS = 60;

  private static final String MODEL =
      """
      name: bench
      description: Generated orders.
      ai_context: Time, grain, missing values, owner, refresh, classification.
      datasets:
        - {name: LINE, source: l.b.lines, description: d, fields: [{name: day, expression: day, description: d}, {name: mode, expression: mode, description: d}]}
        - {name: CUSTOMER, source: l.b.customers, description: d, primary_key: [id], fields: [{name: nation, expression: nation, description: d}]}
      relationships:
        - {name: bought_by, from: LINE, to: CUSTOMER, from_columns: [customer], to_columns: [id]}
      metrics:
        - {name: revenue, expression: SUM(LINE.price), description: 'Unit: euro.'}
      """;

  private record Question(String label, String arguments, String sql) {}

  private static final List<Question> QUESTIONS =
      List.of(
          new Question("total", "", "SELECT sum(price) FROM %1$s"),
          new Question(
              "by month, filtered",
              """
              , "dimensions": [{"field": "LINE.day", "grain": "month"}], "filters": [{"field": "LINE.mode", "op": "=", "value": "m3"}]\
              """,
              "SELECT date_trunc('month', day)::DATE, sum(price) FROM %1$s WHERE mode = 'm3' GROUP"
                  + " BY 1 ORDER BY 1"),
          new Question(
              "with a join",
              """
              , "dimensions": [{"field": "CUSTOMER.nation"}]\
              """,
              "SELECT nation, sum(price) FROM %1$s l LEFT JOIN %2$s c ON l.customer = c.id GROUP BY"
                  + " 1 ORDER BY 1"));

  @Override
  public void run(Bench bench) throws Exception {
    for (int lines : List.of(1_000, 600_000)) {
      try (Site site = new Site();
          Connection duckdb = DuckDb.open(Map.of("threads", "2"))) {
        // Weir has this on too.
        DuckDb.execute(duckdb, Sql.of("SET parquet_metadata_cache = true"));
        String facts =
            load(
                site,
                duckdb,
                "lines",
                """
                SELECT (hash(range) %% %d)::INTEGER AS customer, DATE '2020-01-01' + (hash(range, 1) %% 1500)::INTEGER AS day, 'm' || hash(range, 2) %% 7 AS mode, (hash(range, 3) %% 100000 / 100)::DECIMAL(12, 2) AS price
                FROM range(%d)\
                """
                    .formatted(lines / 40, lines));
        String customers =
            load(
                site,
                duckdb,
                "customers",
                "SELECT range::INTEGER AS id, 'n' || hash(range) %% 25 AS nation FROM range(%d)"
                    .formatted(lines / 40));
        site.weir(
            "publish",
            Files.writeString(site.folder().resolve("model.yaml"), MODEL),
            "--database",
            "bench",
            "--namespace",
            "b");
        try (Client stdio = site.stdio(Era.HANDSHAKE);
            Client http = site.http(Era.HANDSHAKE)) {
          String database =
              stdio.answer("list_databases", Json.object()).at("/databases/0/id").asString();
          for (Question question : QUESTIONS) {
            JsonNode arguments =
                Site.json(
                    "{\"database\": \"%s\", \"namespace\": [\"b\"], \"model\": \"bench\","
                        + " \"metrics\": [\"revenue\"]%s}",
                    database, question.arguments());
            String label = String.format(Locale.ROOT, "%,d rows, %s", lines, question.label());
            boolean isFirst = question.equals(QUESTIONS.getFirst());
            String sql = question.sql().formatted(facts, customers);
            if (isFirst) {
              compare(
                  bench,
                  label + ", stdio, just started",
                  FEW_WARM_UPS,
                  stdio,
                  arguments,
                  duckdb,
                  sql);
            }
            int warmUps = isFirst ? WARM_UPS : FEW_WARM_UPS;
            compare(bench, label + ", stdio", warmUps, stdio, arguments, duckdb, sql);
            compare(bench, label + ", HTTP", warmUps, http, arguments, duckdb, sql);
            if (lines > 1_000 && question.equals(QUESTIONS.getLast())) {
              bench.time(
                  label + ", weir call",
                  1,
                  5,
                  () -> site.weir("call", "query_semantic_model", arguments));
            }
          }
        }
      }
    }
  }

  /// Takes turns, so that both see the same state of the machine.
  private static void compare(
      Bench bench,
      String label,
      int warmUps,
      Client client,
      JsonNode arguments,
      Connection duckdb,
      String sql)
      throws Exception {
    JsonNode rows = client.answer("query_semantic_model", arguments).path("rows");
    List<BigDecimal> answered =
        rows.valueStream().map(row -> row.path(row.size() - 1).decimalValue()).toList();
    if (!answered.equals(lastColumn(duckdb, sql))) {
      throw new IllegalStateException("The answers differ: " + label);
    }
    double[] weir = new double[RUNS];
    double[] bare = new double[RUNS];
    for (int run = -warmUps; run < RUNS; run++) {
      weir[Math.max(run, 0)] =
          Timing.millisOf(() -> client.answer("query_semantic_model", arguments));
      bare[Math.max(run, 0)] = Timing.millisOf(() -> lastColumn(duckdb, sql));
    }
    double floor = Timing.of(bare).median();
    bench.report(
        label,
        Timing.of(weir),
        String.format(
            Locale.ROOT,
            "%+.1f ms on a bare DuckDB's %.1f",
            Timing.of(weir).median() - floor,
            floor));
  }

  @CanIgnoreReturnValue
  private static List<BigDecimal> lastColumn(Connection duckdb, String sql) throws SQLException {
    try (PreparedStatement statement = duckdb.prepareStatement(sql);
        ResultSet rows = statement.executeQuery()) {
      List<BigDecimal> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getBigDecimal(rows.getMetaData().getColumnCount()));
      }
      return values;
    }
  }

  /// Returns the SQL that reads the very files that Weir wrote.
  private static String load(Site site, Connection duckdb, String table, String query)
      throws Exception {
    Path source = site.folder().resolve(table + ".parquet");
    DuckDb.execute(
        duckdb, Sql.of("COPY (%s) TO %s", Sql.of(query), Sql.literal(source.toString())));
    Set<Path> before = dataFiles(site);
    site.weir("load", source, "--database", "bench", "--table", "b." + table);
    return Sql.of(
            "read_parquet([%s])",
            Sql.list(
                dataFiles(site).stream().filter(file -> !before.contains(file)).toList(),
                file -> Sql.literal(file.toString())))
        .text();
  }

  private static Set<Path> dataFiles(Site site) throws IOException {
    try (Stream<Path> files = Files.walk(site.folder())) {
      return files
          .filter(
              file ->
                  file.startsWith(site.folder().resolve(".weir"))
                      && file.toString().endsWith(".parquet"))
          .collect(Collectors.toSet());
    }
  }
}
