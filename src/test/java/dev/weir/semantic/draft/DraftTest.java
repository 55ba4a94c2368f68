package dev.weir.semantic.draft;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.engine.Sql;
import dev.weir.semantic.draft.Owner.Drafted;
import dev.weir.testing.Agent;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/// What a draft makes of each column, and of odd tables.
class DraftTest extends DraftFixture {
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
