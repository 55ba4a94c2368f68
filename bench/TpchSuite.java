package bench;

import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.mcp.Client;
import dev.weir.mcp.Era;
import dev.weir.tool.Json;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/// Questions after four of TPC-H's, on its data from Trino's generator, beside their plain SQL on a
/// bare DuckDB that reads the same files. `TPCH_SCALES="1 10"` picks the scales; 10 takes 12 GB of
/// disk. These are not TPC-H results.
final class TpchSuite implements Suite {
  private static final int RUNS = 5;
  private static final String MODEL =
      """
      name: tpch
      description: Order lines.
      ai_context: Time, grain, missing values, owner, refresh, classification.
      datasets:
        - name: L
          source: l.tpch.lineitem
          description: d
          fields: [{name: flag, expression: l_returnflag}, {name: status, expression: l_linestatus},
            {name: shipped, expression: l_shipdate}, {name: quantity, expression: l_quantity}]
        - {name: O, source: l.tpch.orders, description: d, primary_key: [o_orderkey], fields: [{name: ordered, expression: o_orderdate}]}
        - {name: C, source: l.tpch.customer, description: d, primary_key: [c_custkey], fields: [{name: segment, expression: c_mktsegment}]}
        - {name: N, source: l.tpch.nation, description: d, primary_key: [n_nationkey], fields: [{name: name, expression: n_name}]}
        - {name: P, source: l.tpch.part, description: d, primary_key: [p_partkey], fields: [{name: brand, expression: p_brand}]}
      relationships:
        - {name: of_order, from: L, to: O, from_columns: [l_orderkey], to_columns: [o_orderkey]}
        - {name: of_part, from: L, to: P, from_columns: [l_partkey], to_columns: [p_partkey]}
        - {name: by_customer, from: O, to: C, from_columns: [o_custkey], to_columns: [c_custkey]}
        - {name: in_nation, from: C, to: N, from_columns: [c_nationkey], to_columns: [n_nationkey]}
      metrics:
        - {name: revenue, expression: SUM(L.l_extendedprice * (1 - L.l_discount)), description: 'Unit: dollar.'}
      """;

  /// `sql` goes on from `SELECT` with the revenue as its last column.
  private record Question(String label, String arguments, String sql) {}

  private static final String REVENUE = "sum(l_extendedprice * (1 - l_discount)) FROM lineitem ";
  private static final List<Question> QUESTIONS =
      List.of(
          new Question(
              "by flag and status (after query 1)",
              "'dimensions': [{'field': 'L.flag'}, {'field': 'L.status'}], 'filters': [{'field':"
                  + " 'L.shipped', 'op': '<=', 'value': '1998-09-02'}]",
              "l_returnflag, l_linestatus, " + REVENUE + "WHERE l_shipdate <= '1998-09-02'"),
          new Question(
              "by nation, in a year (after query 5)",
              "'dimensions': [{'field': 'N.name'}], 'filters': [{'field': 'O.ordered', 'op':"
                  + " 'between', 'values': ['1994-01-01', '1994-12-31']}]",
              "n_name, "
                  + REVENUE
                  + "JOIN orders ON l_orderkey = o_orderkey JOIN customer ON o_custkey = c_custkey"
                  + " JOIN nation ON c_nationkey = n_nationkey WHERE o_orderdate BETWEEN"
                  + " '1994-01-01' AND '1994-12-31'"),
          new Question(
              "a filtered total (after query 6)",
              "'filters': [{'field': 'L.shipped', 'op': 'between', 'values': ['1994-01-01',"
                  + " '1994-12-31']}, {'field': 'L.quantity', 'op': '<', 'value': 24}]",
              REVENUE
                  + "WHERE l_shipdate BETWEEN '1994-01-01' AND '1994-12-31' AND l_quantity < 24"),
          new Question(
              "by brand, in a month (after query 14)",
              "'dimensions': [{'field': 'P.brand'}], 'filters': [{'field': 'L.shipped', 'op':"
                  + " 'between', 'values': ['1995-09-01', '1995-09-30']}]",
              "p_brand, "
                  + REVENUE
                  + "JOIN part ON l_partkey = p_partkey WHERE l_shipdate BETWEEN '1995-09-01' AND"
                  + " '1995-09-30'"));

  @Override
  public void run(Bench bench) throws Exception {
    for (String scale : Bench.choice("TPCH_SCALES", "0.1 1").toList()) {
      try (Site site = new Site();
          Connection duckdb = DuckDb.open(Map.of("threads", "2"))) {
        String label = "scale " + scale + ", ";
        load(bench, label, site, duckdb, Double.parseDouble(scale));
        Path model = Files.writeString(site.folder().resolve("model.yaml"), MODEL);
        site.weir("publish", model, "--database", "bench", "--namespace", "tpch");
        bench.time(
            label + "weir draft",
            0,
            1,
            () -> site.weir("draft", "--database", "bench", "--namespace", "tpch"));
        bench.time(label + "weir check", 0, 1, () -> site.weir("check"));
        try (Client client = site.stdio(Era.HANDSHAKE, "--disabled-shortcuts", "cache,rollups")) {
          for (Question question : QUESTIONS) {
            compare(bench, label, client, duckdb, question);
          }
        }
      }
    }
  }

  private static void load(Bench bench, String label, Site site, Connection duckdb, double scale)
      throws Exception {
    Distributions words = Distributions.getDefaultDistributions();
    // The standard pool of 300 MB takes long to make, and decides only the comments.
    TextPool pool = new TextPool(1 << 20, words);
    Path folder = Files.createDirectory(site.folder().resolve("csv"));
    write(folder, TpchTable.LINE_ITEM, new LineItemGenerator(scale, 1, 1, words, () -> pool));
    write(folder, TpchTable.ORDERS, new OrderGenerator(scale, 1, 1, words, () -> pool));
    write(folder, TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, () -> pool));
    write(folder, TpchTable.PART, new PartGenerator(scale, 1, 1, words, () -> pool));
    write(folder, TpchTable.NATION, new NationGenerator(words, () -> pool));
    long bytes = 0;
    double millis = 0;
    for (String table : List.of("lineitem", "orders", "customer", "part", "nation")) {
      Path file = folder.resolve(table + ".csv");
      Set<Path> before = site.dataFiles();
      millis +=
          Timing.millisOf(
              () -> site.weir("load", file, "--database", "bench", "--namespace", "tpch"));
      bytes += Files.size(file);
      Files.delete(file);
      List<String> added =
          site.dataFiles().stream()
              .filter(each -> !before.contains(each))
              .map(Path::toString)
              .toList();
      DuckDb.execute(
          duckdb,
          Sql.of(
              "CREATE VIEW %s AS FROM read_parquet([%s])",
              Sql.name(table), Sql.list(added, Sql::literal)));
    }
    bench.report(
        label + "weir load of five tables",
        Timing.of(new double[] {millis}),
        "%,d MB of CSV".formatted(bytes / 1_000_000));
    DuckDb.execute(duckdb, Sql.of("SET parquet_metadata_cache = true"));
  }

  private static <E extends TpchEntity> void write(
      Path folder, TpchTable<E> table, Iterable<E> rows) throws IOException {
    try (Writer out = Files.newBufferedWriter(folder.resolve(table.getTableName() + ".csv"))) {
      out.write(
          table.getColumns().stream()
              .map(TpchColumn::getColumnName)
              .collect(Collectors.joining("|")));
      for (E row : rows) {
        String line = row.toLine();
        out.append('\n').append(line, 0, line.length() - 1);
      }
    }
  }

  private static void compare(
      Bench bench, String label, Client client, Connection duckdb, Question question)
      throws Exception {
    JsonNode arguments =
        Site.json(
            "{\"database\": %s, \"namespace\": [\"tpch\"], \"model\": \"tpch\", \"metrics\":"
                + " [\"revenue\"], %s}",
            client.answer("list_databases", Json.object()).at("/databases/0/id"),
            question.arguments.replace('\'', '"'));
    List<BigDecimal> answered = new ArrayList<>();
    double first =
        Timing.millisOf(
            () ->
                client
                    .answer("query_semantic_model", arguments)
                    .path("rows")
                    .forEach(
                        row ->
                            answered.add(
                                new BigDecimal(row.path(row.size() - 1).asString())
                                    .stripTrailingZeros())));
    if (!answered.equals(revenues(duckdb, question))) {
      throw new IllegalStateException("The answers differ: " + question.label);
    }
    double[][] times = new double[2][RUNS];
    for (int run = 0; run < RUNS; run++) {
      times[0][run] = Timing.millisOf(() -> client.answer("query_semantic_model", arguments));
      times[1][run] = Timing.millisOf(() -> revenues(duckdb, question));
    }
    bench.report(
        label + question.label,
        Timing.of(times[0]),
        "first %s; plain SQL %s"
            .formatted(Bench.millis(first), Bench.millis(Timing.of(times[1]).median())));
  }

  private static List<BigDecimal> revenues(Connection duckdb, Question question)
      throws SQLException {
    List<BigDecimal> revenues = new ArrayList<>();
    try (Statement statement = duckdb.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT " + question.sql + " GROUP BY ALL ORDER BY ALL")) {
      while (rows.next()) {
        revenues.add(rows.getBigDecimal(rows.getMetaData().getColumnCount()).stripTrailingZeros());
      }
    }
    return revenues;
  }
}
