package dev.weir.semantic.draft;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.weir.config.Yaml;
import dev.weir.semantic.draft.Owner.Drafted;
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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/// The keys and relationships that a draft finds, and those that it must not.
class DraftedJoinsTest extends DraftFixture {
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
}
