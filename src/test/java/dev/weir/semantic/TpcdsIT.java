package dev.weir.semantic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.Yaml;
import dev.weir.engine.DuckDb;
import dev.weir.engine.Sql;
import dev.weir.testing.Agent;
import dev.weir.testing.WeirProcess;
import dev.weir.tool.Json;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.io.BufferedWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/// Five metrics on generated TPC-DS data, through the command line, against plain SQL on the same
/// files. `-Dtpcds.model=FILE` checks another model that has these names, such as Apache Ossie's
/// example, and `-Dtpcds.launcher=./weir` runs each command through that program.
class TpcdsIT {
  private static final Path MODEL =
      Path.of(System.getProperty("tpcds.model", "src/test/resources/cases/tpcds.yaml"));
  private static final String LAUNCHER = System.getProperty("tpcds.launcher", "");
  private static final double SCALE = 0.01;

  private static final String SALES =
      """
      FROM store_sales
      LEFT JOIN date_dim ON ss_sold_date_sk = d_date_sk
      LEFT JOIN item ON ss_item_sk = i_item_sk
      LEFT JOIN store ON ss_store_sk = s_store_sk
      LEFT JOIN customer ON ss_customer_sk = c_customer_sk
      """;

  @TempDir static Path folder;
  @AutoClose private static Connection oracle;
  private static String database;

  @BeforeAll
  static void loadAndPublish() throws Exception {
    oracle = DuckDb.open(Map.of());
    for (Table table :
        List.of(Table.STORE_SALES, Table.DATE_DIM, Table.CUSTOMER, Table.ITEM, Table.STORE)) {
      weir("load", generated(table), "--database", "tpcds", "--table", "public." + table.getName());
    }
    weir("publish", MODEL.toAbsolutePath(), "--database", "tpcds", "--namespace", "public");
    database = call("list_databases", "{}").at("/databases/0/id").asString();
  }

  /// Each as the model names it, and as SQL does.
  static Stream<Arguments> groupings() {
    return Stream.of(
        arguments("", ""),
        arguments("{field: 'item.i_brand'}", "i_brand"),
        arguments(
            "{field: 'date_dim.d_year'}, {field: 'date_dim.d_month_name'}", "d_year, d_month_name"),
        arguments(
            "{field: 'date_dim.d_date', grain: 'quarter'}", "date_trunc('quarter', d_date)::DATE"),
        arguments(
            "{field: 'store.s_store_name'}, {field: 'item.i_category'}",
            "s_store_name, i_category"),
        arguments("{field: 'customer.customer_full_name'}", "c_first_name || ' ' || c_last_name"));
  }

  @ParameterizedTest
  @MethodSource("groupings")
  void theSumsEqualPlainSql(String dimensions, String keys) throws Exception {
    assertAnswers(
        "metrics: ['total_sales', 'total_profit', 'sales_by_brand'], dimensions: ["
            + dimensions
            + "]",
        "SELECT %s sum(ss_ext_sales_price), sum(ss_net_profit), sum(ss_ext_sales_price) %s GROUP BY ALL"
            .formatted(keys.isEmpty() ? "" : keys + ",", SALES));
  }

  /// The metric counts the rows of `customer`, which no brand can split.
  @Test
  void salesForEachCustomerEqualPlainSql() throws Exception {
    assertAnswers(
        "metrics: ['customer_lifetime_value']",
        "SELECT sum(ss_ext_sales_price) / (SELECT count(*) FROM customer) FROM store_sales");
    assertAnswers(
        "metrics: ['customer_lifetime_value'], dimensions: [{field:"
            + " 'customer.customer_full_name'}]",
        salesPer("count(*)", "customer", "c_first_name || ' ' || c_last_name"));
    assertThatThrownBy(
            () ->
                ask("metrics: ['customer_lifetime_value'], dimensions: [{field: 'item.i_brand'}]"))
        .hasMessageContaining("fan_out");
  }

  /// A store's employees count once, however many sales it has.
  @Test
  void salesForEachEmployeeEqualPlainSql() throws Exception {
    assertAnswers(
        "metrics: ['store_productivity']",
        "SELECT sum(ss_ext_sales_price) / (SELECT sum(s_number_employees) FROM store) FROM"
            + " store_sales");
    for (String field : List.of("s_store_name", "s_city")) {
      assertAnswers(
          "metrics: ['store_productivity'], dimensions: [{field: 'store." + field + "'}]",
          salesPer("sum(s_number_employees)", "store", field));
    }
  }

  private static String salesPer(String divisor, String table, String key) {
    return """
    SELECT coalesce(sold.key, own.key), sales / divisor
    FROM (SELECT %1$s AS key, sum(ss_ext_sales_price) AS sales %2$s GROUP BY 1) AS sold
    FULL JOIN (SELECT %1$s AS key, %3$s AS divisor FROM %4$s GROUP BY 1) AS own
      ON sold.key IS NOT DISTINCT FROM own.key
    """
        .formatted(key, SALES, divisor, table);
  }

  private static JsonNode ask(String question) throws Exception {
    return call(
        "query_semantic_model",
        "{database: %s, namespace: ['public'], model: %s, limit: 200, " + question + "}",
        database,
        Yaml.read(MODEL).at("/semantic_model/0/name"));
  }

  private static void assertAnswers(String question, String sql) throws Exception {

    ArrayNode expected = Json.MAPPER.createArrayNode();
    try (Statement statement = oracle.createStatement();
        ResultSet rows = statement.executeQuery(sql + " ORDER BY ALL NULLS LAST LIMIT 200")) {
      while (rows.next()) {
        ArrayNode row = expected.addArray();
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          if (rows.getObject(column) instanceof Number number) {
            row.add(number.doubleValue());
          } else {
            row.add(rows.getString(column));
          }
        }
      }
    }
    assertThat(expected).isNotEmpty();
    Cells.assertSame(ask(question).get("rows"), expected, question);
  }

  /// Makes the table in the oracle, and returns it as a Parquet file.
  private static Path generated(Table table) throws Exception {
    Path text = folder.resolve(table.getName() + ".txt");
    try (BufferedWriter out = Files.newBufferedWriter(text)) {
      // A row of sales comes with those of its returns.
      for (List<List<String>> rows :
          Results.constructResults(
              table, Session.getDefaultSession().withScale(SCALE).withTable(table))) {
        out.write(
            rows.getFirst().stream()
                .map(cell -> Objects.toString(cell, ""))
                .collect(Collectors.joining("|", "", "\n")));
      }
    }
    String columns =
        Stream.of(table.getColumns())
            .map(
                column ->
                    column.getName()
                        + ": "
                        + switch (column.getType().getBase()) {
                          case IDENTIFIER -> "'BIGINT'";
                          case INTEGER -> "'INTEGER'";
                          case DECIMAL -> "'DECIMAL(7,2)'";
                          case DATE -> "'DATE'";
                          case CHAR, VARCHAR, TIME -> "'VARCHAR'";
                        })
            .collect(Collectors.joining(", "));
    Path file = folder.resolve(table.getName() + ".parquet");
    Sql name = Sql.name(table.getName());
    DuckDb.execute(
        oracle,
        Sql.of(
            "CREATE TABLE %s AS SELECT *%s FROM read_csv(%s, delim = '|', header = false, columns ="
                + " {%s}); COPY %s TO %s",
            name,
            Sql.of(table == Table.DATE_DIM ? ", monthname(d_date) AS d_month_name" : ""),
            Sql.literal(text.toString()),
            Sql.of(columns),
            name,
            Sql.literal(file.toString())));
    return file;
  }

  private static JsonNode call(String tool, String arguments, Object... values) throws Exception {
    return Json.MAPPER.readTree(weir("call", tool, Agent.json(arguments, values), "--json"));
  }

  @CanIgnoreReturnValue
  private static String weir(Object... arguments) throws Exception {
    List<String> words =
        Stream.concat(Stream.of(arguments), Stream.of("--workspace", folder))
            .map(Object::toString)
            .toList();
    WeirProcess.Finished finished =
        LAUNCHER.isEmpty()
            ? WeirProcess.runHere(words.toArray())
            : WeirProcess.finish(
                new ProcessBuilder(Stream.concat(Stream.of(LAUNCHER), words.stream()).toList()));
    assertThat(finished.status()).as(finished.err()).isZero();
    return finished.out();
  }
}
