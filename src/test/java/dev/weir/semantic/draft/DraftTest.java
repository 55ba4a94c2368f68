package dev.weir.semantic.draft;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.weir.access.Role;
import dev.weir.config.Yaml;
import dev.weir.engine.Sql;
import dev.weir.semantic.draft.Owner.Drafted;
import dev.weir.testing.Agent;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DraftTest {
  @TempDir private static Path folder;
  @AutoClose private static Owner owner;

  private final Random random = new Random(8);

  @BeforeAll
  static void open() {
    owner = new Owner(folder);
  }

  private int upTo(int most) {
    return 1 + random.nextInt(most);
  }

  private static String row(Object... cells) {
    return Stream.of(cells).map(Object::toString).collect(Collectors.joining(","));
  }

  @Test
  void findsTheKeysAndRelationshipsOfTpchAndNoOthers() throws Exception {
    // At a smaller scale the generator repeats keys of partsupp, so a tenth of the orders is taken.
    double scale = 0.01;
    Distributions words = Distributions.getDefaultDistributions();
    TextPool pool = new TextPool(1 << 20, words);
    LineItemGenerator lines = new LineItemGenerator(scale, 1, 10, words, () -> pool);
    load(TpchTable.LINE_ITEM, lines);
    load(TpchTable.ORDERS, new OrderGenerator(scale, 1, 10, words, () -> pool));
    load(TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, words, () -> pool));
    load(TpchTable.PART, new PartGenerator(scale, 1, 1, words, () -> pool));
    load(TpchTable.PART_SUPPLIER, new PartSupplierGenerator(scale, 1, 1, () -> pool));
    load(TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, words, () -> pool));
    load(TpchTable.NATION, new NationGenerator(words, () -> pool));
    load(TpchTable.REGION, new RegionGenerator(words, () -> pool));

    Drafted draft = owner.draft("tpch");

    assertThat(draft.keys())
        .containsExactlyInAnyOrder(
            "LINEITEM.l_orderkey+l_linenumber",
            "ORDERS.o_orderkey",
            "CUSTOMER.c_custkey",
            "PART.p_partkey",
            "PARTSUPP.ps_partkey+ps_suppkey",
            "SUPPLIER.s_suppkey",
            "NATION.n_nationkey",
            "REGION.r_regionkey");
    assertThat(draft.relationships())
        .containsExactlyInAnyOrder(
            "LINEITEM.l_orderkey -> ORDERS.o_orderkey",
            "LINEITEM.l_partkey -> PART.p_partkey",
            "LINEITEM.l_suppkey -> SUPPLIER.s_suppkey",
            "LINEITEM.l_partkey+l_suppkey -> PARTSUPP.ps_partkey+ps_suppkey",
            "PARTSUPP.ps_partkey -> PART.p_partkey",
            "PARTSUPP.ps_suppkey -> SUPPLIER.s_suppkey",
            "ORDERS.o_custkey -> CUSTOMER.c_custkey",
            "CUSTOMER.c_nationkey -> NATION.n_nationkey",
            "SUPPLIER.s_nationkey -> NATION.n_nationkey",
            "NATION.n_regionkey -> REGION.r_regionkey");
    assertThat(draft.under("SUM"))
        .containsExactlyInAnyOrder(
            "l_quantity",
            "l_extendedprice",
            "o_totalprice",
            "ps_availqty",
            "c_acctbal",
            "s_acctbal");
    assertThat(owner.rows(draft, "metrics: ['total_quantity']").at("/0/0").asLong())
        .isEqualTo(Streams.stream(lines).mapToLong(LineItem::quantity).sum());
  }

  private static <E extends TpchEntity> void load(TpchTable<E> table, Iterable<E> rows)
      throws Exception {
    StringBuilder csv =
        new StringBuilder(
            table.getColumns().stream()
                .map(TpchColumn::getColumnName)
                .collect(Collectors.joining("|")));
    for (E row : rows) {
      String line = row.toLine();
      csv.append('\n').append(line, 0, line.length() - 1);
    }
    owner.load("tpch." + table.getTableName(), csv.toString());
  }

  @Test
  void matchesCodesByValueAndNamesEachRole() throws Exception {
    owner.load(
        "air.ports",
        """
        iata,state,latitude,longitude
        AAA,north,52.31,4.76
        BBB,north,51.47,-0.45
        CCC,south,41.29,2.07
        DDD,south,40.49,-3.56\
        """);
    owner.load(
        "air.trips",
        """
        origin,destination,distance
        AAA,CCC,1200
        AAA,CCC,1200
        BBB,AAA,370
        CCC,BBB,1100
        DDD,AAA,\
        """);

    Drafted draft = owner.draft("air");

    assertThat(draft.relationships())
        .containsExactly("TRIPS.origin -> PORTS.iata", "TRIPS.destination -> PORTS.iata");
    assertThat(
            owner.rows(
                draft,
                "metrics: ['trips_count', 'total_distance'], dimensions: [{field: 'PORTS.state',"
                    + " via: ['trips_origin']}]"))
        .isEqualTo(json("[['north', 3, 2770], ['south', 2, 1100]]"));
    assertThat(draft.model().path("relationships"))
        .allMatch(each -> each.path("ai_context").asString().startsWith("Guess:"));
    assertThat(draft.model().findValues("fields").getFirst())
        .allMatch(each -> each.path("description").asString().startsWith("Guess:"));
    assertThat(draft.model().toString()).as("stored values").doesNotContain("AAA", "north");
  }

  @Test
  void findsWhatTheAuthorOfTheRetailModelWroteByHand() throws Exception {
    try (Stream<Path> files = Files.list(Path.of("src/test/resources/cases/semantic/tables"))) {
      for (Path file : files.filter(each -> !each.endsWith("customers_dup.csv")).toList()) {
        owner.load("retail." + file.getFileName().toString().replace(".csv", ""), file);
      }
    }
    JsonNode byHand =
        Yaml.read(Path.of("src/test/resources/cases/semantic/retail.yaml")).at("/semantic_model/0");

    Drafted draft = owner.draft("retail");

    assertThat(joins(draft.model())).isEqualTo(joins(byHand));
    assertThat(draft.under("SUM")).containsOnly("quantity", "amount", "discount", "units");
    assertThat(draft.model().findValuesAsString("data"))
        .singleElement()
        .asString()
        .contains("STOCK.counted_on");
  }

  /// Each relationship by its tables and columns, whatever the model calls them.
  private static Set<List<Object>> joins(JsonNode model) {
    Map<JsonNode, JsonNode> sources =
        model
            .path("datasets")
            .valueStream()
            .collect(Collectors.toMap(each -> each.path("name"), each -> each.path("source")));
    return model
        .path("relationships")
        .valueStream()
        .map(
            each ->
                List.<Object>of(
                    sources.get(each.path("from")),
                    sources.get(each.path("to")),
                    each.path("from_columns").valueStream().collect(Collectors.toSet()),
                    each.path("to_columns").valueStream().collect(Collectors.toSet())))
        .collect(Collectors.toSet());
  }

  @Test
  void smallNumbersAreRelatedOnlyWhereANamePointsAtTheTable() throws Exception {
    owner.load(
        "ids.genres", "id,name,new_flag", 2, id -> row(id, "genre " + id, id == 1 ? "Y" : "N"));
    owner.load("ids.departments", "id,name,manager_id", 6, id -> row(id, "dept " + id, upTo(5)));
    owner.load(
        "ids.employees",
        "id,name,reports_to,dept_id",
        9,
        id -> row(id, "person " + id, id == 1 ? "" : upTo(2), upTo(6)));
    owner.load(
        "ids.tracks",
        "id,GenreID,disc,track_number,rating,live_flag",
        40,
        id -> row(id, upTo(2), upTo(2), upTo(9), upTo(5), id % 2 == 0 ? "Y" : "N"));
    owner.load(
        "ids.sales",
        "id,trackid,sales_rep,tenant_id,quantity,track_number",
        40,
        id -> row(id, upTo(40), upTo(9), upTo(3), upTo(4), upTo(9)));

    Drafted draft = owner.draft("ids");

    assertThat(draft.relationships())
        .containsExactlyInAnyOrder(
            "DEPARTMENTS.manager_id -> EMPLOYEES.id",
            "EMPLOYEES.reports_to -> EMPLOYEES.id",
            "EMPLOYEES.dept_id -> DEPARTMENTS.id",
            "TRACKS.genre_id -> GENRES.id",
            "SALES.trackid -> TRACKS.id",
            "SALES.sales_rep -> EMPLOYEES.id");
    assertThat(draft.under("SUM")).containsExactly("quantity");
    assertThat(draft.notes())
        .anyMatch(
            note -> note.contains("could not be related") && note.contains("sales.tenant_id"));
  }

  @Test
  void numbersThatCouldNotMatchByChanceNeedNoName() throws Exception {
    owner.load("far.accounts", "account_no,city", 30, id -> row(100_000 + id * 731, "c" + upTo(4)));
    owner.load(
        "far.transfers",
        "payer,payee,branch,amount",
        200,
        _ ->
            row(
                100_000 + upTo(30) * 731,
                100_000 + upTo(30) * 731,
                100_000 + upTo(20_000),
                upTo(90)));

    assertThat(owner.draft("far").relationships())
        .containsExactly(
            "TRANSFERS.payer -> ACCOUNTS.account_no", "TRANSFERS.payee -> ACCOUNTS.account_no");
  }

  @Test
  void aKeyKeepsThePartThatHasOneValueSoFar() throws Exception {
    owner.load(
        "once.targets",
        "year,month,shop,budget",
        36,
        id -> row(2024, 1 + id % 12, "shop " + (id - 1) / 12, upTo(900)));

    assertThat(owner.draft("once").keys()).containsExactly("TARGETS.year+month+shop");
  }

  @Test
  void saysWhyALikelyRelationshipIsLeftOut() throws Exception {
    owner.load("why.customers", "customer_id,name", 30, id -> row(id == 30 ? 7 : id, "name " + id));
    owner.load("why.products", "product_id,name", 5, id -> row(id, "product " + id));
    owner.load("why.shops", "shop_id,name", 5, id -> row("S" + id, "shop " + id));
    owner.load("why.home", "iata,city", 5, id -> row("AP" + id, "here"));
    owner.load("why.abroad", "iata,town", 6, id -> row("AP" + id, "there"));
    owner.load(
        "why.orders",
        "order_id,customer_id,product_id,shop_id,pickup",
        50,
        id -> row(id, upTo(29), 100 + upTo(5), upTo(5), "AP" + upTo(5)));

    Drafted draft = owner.draft("why");

    assertThat(draft.relationships()).containsExactly("HOME.iata -> ABROAD.iata");
    assertThat(String.join("\n", draft.notes()))
        .contains(
            "customers.customer_id looks like the key, but 2 rows share a value with another, such"
                + " as 7",
            "orders.product_id may refer to products.product_id, but only 0% of its rows match",
            "orders.shop_id (long) is named after shops.shop_id (string), but their types differ",
            "orders.pickup fits several tables");
  }

  @Test
  void aDuplicateOrAnOrphanFarDownATableStillCounts() throws Exception {
    int rows = 30_000;
    owner.load(
        "deep.events",
        "event_id,tag",
        rows,
        id -> row(id == rows ? 1 : id, id <= 12_000 ? "tag" + upTo(4) : "other" + upTo(4)));
    owner.load("deep.words", "word,note", 4, id -> row("tag" + id, "x"));

    Drafted draft = owner.draft("deep");

    assertThat(draft.keys()).containsExactly("WORDS.word");
    assertThat(draft.relationships()).isEmpty();
  }

  @Test
  void sumsNoIdentifierYearCodeRateOrCoordinate() throws Exception {
    Map<String, Supplier<Object>> columns = new LinkedHashMap<>();
    List<String> amounts =
        List.of(
            "amount",
            "qty_shipped",
            "global_sales",
            "sales_last_year",
            "passengers",
            "num_visits",
            "total_price",
            "fare_eur",
            "omzet");
    for (String whole :
        List.of(
            "user_id",
            "orderid",
            "id_shop",
            "invoice_no",
            "zip",
            "sku",
            "status",
            "cost_center",
            "sales_area",
            "payment_method",
            "credit_card",
            "flight",
            "month",
            "age",
            "rank",
            "phone",
            "discount")) {
      columns.put(whole, () -> upTo(12));
    }
    for (String year : List.of("year", "sales_year", "vintage")) {
      columns.put(year, () -> 2000 + upTo(20));
    }
    for (String level :
        List.of(
            "lat",
            "pickup_longitude",
            "x",
            "unit_price",
            "unit_cost",
            "prices",
            "tax_rate",
            "avg_sales",
            "sales_per_day",
            "margin_pct",
            "temperature")) {
      columns.put(level, () -> upTo(90_000) / 100.0);
    }
    columns.put("tax", () -> upTo(20) / 100.0);
    columns.put("co2", () -> 300 + upTo(9000) / 100.0);
    columns.put("booked", () -> 20_240_100 + upTo(28));
    amounts.forEach(amount -> columns.put(amount, () -> upTo(900)));
    owner.load(
        "sums.wide",
        String.join(",", columns.keySet()),
        60,
        _ -> row(columns.values().stream().map(Supplier::get).toArray()));

    Drafted draft = owner.draft("sums");

    assertThat(draft.under("SUM")).containsExactlyElementsOf(amounts);
    assertThat(draft.under("AVG"))
        .contains("unit_price", "tax")
        .doesNotContain("lat", "year", "zip", "user_id");
    assertThat(draft.dimensions())
        .contains("year", "zip", "flight")
        .doesNotContain("phone", "lat", "amount");
  }

  @Test
  void sumsNothingThatDescribesOneThingOrOneHead() throws Exception {
    owner.load(
        "traits.cars",
        "name,cylinders,doors,horsepower,weight_lbs",
        30,
        id -> row("car " + id, 2 + upTo(6), 1 + upTo(4), 50 + upTo(150), 1500 + upTo(3000)));
    owner.load(
        "traits.lands",
        "land,income,population",
        30,
        id -> row("land " + id, upTo(90_000), upTo(9_000_000)));
    owner.load(
        "traits.rides",
        "ride,passengers,fees,net_income",
        30,
        id -> row("ride " + id, upTo(4), upTo(3), upTo(90)));

    Drafted draft = owner.draft("traits");

    assertThat(draft.under("SUM"))
        .containsExactly("population", "passengers", "fees", "net_income");
    assertThat(draft.under("AVG")).contains("cylinders", "weight_lbs", "income");
    assertThat(draft.dimensions()).contains("cylinders", "doors");
  }

  @Test
  void anyNameThatATableOrColumnMayHaveWorks() throws Exception {
    owner.load(
        "odd.Customer List (2)",
        "Customer Name,Région",
        3,
        id -> row("Client " + id, id == 1 ? "Nord" : "Sud"));
    owner.load("odd.顧客", "顧客ID,名前", 3, id -> row(id, "n" + id));
    owner.load(
        "odd.order",
        "Customer Name,Net Sales (€),net sales eur,select,a.b,2024,current_date,\"It's \"\"x\"\";"
            + " --\",%s,顧客ID,each_row",
        6,
        id ->
            row(
                "Client " + (1 + id % 3),
                id * 10,
                id,
                "s",
                "t",
                "u",
                "2020-02-03",
                "v",
                "w",
                1 + id % 2,
                ""));

    Drafted draft = owner.draft("odd");

    assertThat(draft.relationships())
        .containsExactlyInAnyOrder(
            "ORDER.customer_name -> CUSTOMER_LIST_2.customer_name", "ORDER.id -> TABLE.id");
    assertThat(
            owner.rows(
                draft,
                "metrics: ['total_net_sales_eur', 'order_count'], dimensions: [{field:"
                    + " 'CUSTOMER_LIST_2.region'}, {field: 'ORDER.current_date'}, {field:"
                    + " 'ORDER.its_x'}, {field: 'ORDER.a_b'}]"))
        .isEqualTo(
            json(
                "[['Nord', '2020-02-03', 'v', 't', 90, 2], ['Sud', '2020-02-03', 'v', 't', 120,"
                    + " 4]]"));
  }

  @Test
  void membersOfStructsAreFieldsAndListsAreLeftOut() throws Exception {
    Path file = folder.resolve("nested.parquet");
    Properties offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:", offline);
        Statement statement = duck.createStatement()) {
      statement.execute(
          "COPY (SELECT id, {'city': 'c' || id % 2} AS address, [id] AS tags FROM range(3) AS ids"
              + " (id)) TO "
              + Sql.literal(file.toString()).text());
    }
    owner.load("nested.users", file);

    Drafted draft = owner.draft("nested");

    assertThat(
            owner.rows(
                draft, "metrics: ['users_count'], dimensions: [{field: 'USERS.address_city'}]"))
        .isEqualTo(json("[['c0', 2], ['c1', 1]]"));
    assertThat(draft.notes())
        .singleElement()
        .asString()
        .startsWith("Left out of users")
        .endsWith("tags.");
  }

  @Test
  void aTableWithNoRowsOrTooManyColumnsStillGivesAModel() throws Exception {
    owner.load("edge.bare", "id,amount\n");
    owner.load(
        "edge.wide",
        IntStream.range(0, 520)
                .mapToObj(column -> "amount_" + column)
                .collect(Collectors.joining(","))
            + "\n"
            + "2,".repeat(519)
            + "2");

    JsonNode draft = owner.ask("draft_semantic_model", "edge", "");

    assertThat(draft.path("notes").toString())
        .contains("bare has no rows", "only the first 511", "256 metrics at most");
    assertThat(
            owner
                .ask("publish_semantic_model", "edge", "name: 'm', model: %s", draft.path("model"))
                .path("warnings"))
        .isEmpty();
  }

  @Test
  void isForWritersAndTakesTheTablesAndNameGiven() throws Exception {
    owner.load("some.one", "id\n1");
    owner.load("some.other", "id\n1");
    Agent reader = owner.weir().user("rea", Role.READER);
    Agent writer = owner.weir().user("wri", Role.WRITER);

    JsonNode model =
        writer
            .ask("draft_semantic_model", owner.in("some", "tables: ['other'], name: 'mine'"))
            .path("model");

    assertThat(model.path("name").asString()).isEqualTo("mine");
    assertThat(model.findValuesAsString("source")).containsExactly("lakehouse.some.other");
    assertThat(writer.refusal("draft_semantic_model", owner.in("some", "tables: ['othr']")))
        .contains("Did you mean 'other'");
    assertThat(writer.refusal("draft_semantic_model", owner.in("some", "name: 'a b'")))
        .contains("cannot be the name");
    for (String tool : List.of("draft_semantic_model", "check_semantic_model")) {
      assertThat(writer.toolbox().listedFor(writer.call().caller()))
          .anyMatch(each -> each.name().equals(tool));
      assertThat(reader.toolbox().listedFor(reader.call().caller()))
          .noneMatch(each -> each.name().equals(tool));
      assertThat(reader.refusal(tool, owner.in("some", "name: 'mine'"))).startsWith("forbidden");
    }
  }
}
