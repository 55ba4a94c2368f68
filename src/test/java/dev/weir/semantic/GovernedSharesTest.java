package dev.weir.semantic;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.access.Role;
import dev.weir.testing.Company;
import dev.weir.testing.Company.Person;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// The north has the sales of 10 (Assen, web, January), 20 (Assen, shop, February) and 80 (Emmen,
/// phone, March).
class GovernedSharesTest {
  private static final String NORTH = "{field: 'STORE.region', op: '=', value: 'north'}";
  private static final String WEB = "{field: 'SALE.channel', op: '=', value: 'web'}";
  private static final String QUERY = "query_semantic_model";

  @TempDir private static Path folder;
  @AutoClose private static Company company;

  private String team;
  private Person recipient;

  @BeforeAll
  static void open() {
    company = new Company(folder);
  }

  @BeforeEach
  void addRecipient() {
    company
        .owner()
        .ask("list_shares", company.at(""))
        .path("shares")
        .forEach(GovernedSharesTest::delete);
    team = company.team();
    recipient = company.member(team, Role.ADMIN);
  }

  @Test
  void theRecipientGetsAnswersAndNoRows() {
    JsonNode made = share("");

    assertThat(made.path("addedTables")).isEmpty();
    assertThat(rows("metrics: ['revenue'], dimensions: [{field: 'SALE.channel'}]"))
        .isEqualTo(json("[['phone', 80], ['shop', 20], ['web', 210]]"));
    assertThat(recipient.ask("list_tables", company.in("")).path("tables")).isEmpty();
    assertThat(recipient.refusal("preview_rows", company.in("table: 'sales'")))
        .contains("not shared");
    assertThat(refusal(QUERY, "metrics: ['revenue'], as_of: '2999-01-01'"))
        .startsWith("forbidden")
        .contains("as_of");
    assertThat(refusal("describe_semantic_model", "include_definition: true"))
        .startsWith("forbidden");
  }

  @Test
  void aFieldThatIsNotListedIsNeverUsableOrNamed() {
    share(NORTH);
    String asked = "metrics: ['revenue'], dimensions: [{field: '%s'}]";

    assertThat(refusal(QUERY, asked.formatted("SALE.buyer")))
        .isEqualTo(refusal(QUERY, asked.formatted("SALE.bxyer")).replace("bxyer", "buyer"));
    assertThat(
            refusal(
                QUERY,
                "metrics: ['revenue'], filters: [{field: 'SALE.buyer', op: '=', value: 'Ada'}]"))
        .startsWith("unknown_field");
    assertThat(refusal("list_dimension_values", "field: 'STORE.region'"))
        .startsWith("unknown_field");
    assertThat(
            List.of(
                ask("describe_semantic_model", "detail: 'full'").toString(),
                ask("describe_semantic_model", "dataset: 'STORE'").toString(),
                ask(QUERY, "metrics: ['revenue']").toString(),
                recipient.ask("list_received_shares", "{}").toString(),
                refusal(QUERY, asked.formatted("STORE.regio")),
                refusal(QUERY, "metrics: ['hits']")))
        .allSatisfy(
            text ->
                assertThat(text).doesNotContain("buyer", "region", "north", "Breda", "store_id"));
  }

  @Test
  void aRowFilterHoldsForEveryMetricThatItReachesAndRefusesTheRest() {
    assertThat(share(NORTH).path("warnings").toString()).contains("VISIT");

    JsonNode answer = ask(QUERY, "metrics: ['revenue', 'stores']");

    assertThat(answer.path("rows")).isEqualTo(json("[[110, 3]]"));
    assertThat(answer.path("warnings").toString()).contains("only the rows");
    assertThat(refusal(QUERY, "metrics: ['hits']")).contains("row filter", "VISIT");
    assertThat(
            refusal(QUERY, "metrics: ['revenue'], filters: [{metric: 'hits', op: '>', value: 1}]"))
        .contains("row filter");
    assertThat(ask("describe_semantic_model", "").at("/queryable/metrics").propertyNames())
        .doesNotContain("hits");
    assertThat(
            rows("metrics: ['revenue'], dimensions: [{field: 'STORE.town'}], calculations:"
                    + " [{metric: 'revenue', kind: 'share_of_total'}]")
                .at("/1/2")
                .asDouble())
        .isEqualTo(80.0 / 110);
  }

  @Test
  void theOwnerHearsOfARowFilterThatExcludesNothingForItsSpelling() {
    JsonNode made = share("{field: 'STORE.region', op: '!=', value: 'South'}");

    assertThat(made.path("warnings").toString())
        .contains("STORE.region has no value 'South'", "'south'");
    assertThat(
            company
                .owner()
                .ask(
                    "update_share",
                    company.at(
                        "share: %s, row_filters: [{field: 'STORE.region', op: 'not_in', values:"
                            + " ['south', 'est']}]"),
                    made.at("/share/id"))
                .path("warnings")
                .toString())
        .contains("has no value 'est'")
        .doesNotContain("has no value 'south'");
    assertThat(ask(QUERY, "metrics: ['revenue']").path("warnings").toString())
        .doesNotContain("region");
  }

  @Test
  void theLimitOnScansDoesNotCountHiddenRowsAloud(@TempDir Path other) {
    try (Company small = new Company(other, Map.of("query_scan_rows", "4"))) {
      String northerners = small.team();
      small
          .owner()
          .ask(
              "create_share",
              arguments(NORTH).replace(company.database(), small.database()),
              "north",
              northerners);
      String question = small.in("model: 'trade', metrics: ['revenue']");

      assertThat(small.owner().refusal(QUERY, question)).contains("would read 5 rows");
      assertThat(small.member(northerners, Role.READER).refusal(QUERY, question))
          .startsWith("too_large: This would read too many rows, and");
    }
  }

  @Test
  void noCalculationShiftsARowFilterOrReachesPastIt() {
    share("{field: 'SALE.sold_on', op: 'between', value: ['2024-02-01', '2024-03-01']}");

    assertThat(
            rows(
                """
                metrics: ['revenue'], dimensions: [{field: 'SALE.sold_on', grain: 'month'}],
                calculations: [{metric: 'revenue', kind: 'previous_period'}, {metric: 'revenue', kind: 'rolling', periods: 3},
                  {metric: 'revenue', kind: 'running_total'}]
                """))
        .isEqualTo(json("[['2024-02-01', 60, null, 60, 60], ['2024-03-01', 80, 60, 140, 140]]"));
  }

  @Test
  void aSnapshotIsTakenAmongThePermittedRows() {
    share(NORTH);

    assertThat(rows("metrics: ['last_day']")).isEqualTo(json("[[80]]"));
  }

  @Test
  void aWindowInAFieldCannotReachPastARowFilter() {
    company.load("shop", "retail.tips", "till,size\n1,5\n2,70\n");
    company
        .owner()
        .ask(
            "publish_semantic_model",
            company.in("name: 'tips', model: %s"),
            Shop.model(
                "datasets: [%s], metrics: %s",
                Shop.dataset("TIP", "tips", List.of(), "till", "all_tills = SUM(size) OVER ()"),
                Shop.formulas("size = SUM(TIP.size)", "whole = MAX(TIP.all_tills)")));
    company
        .owner()
        .ask(
            "create_share",
            company.at(
                """
                name: 'tips', recipient_team: %s, governed_only: true, dimensions: ['TIP.all_tills'],
                objects: [{kind: 'semantic-model', namespace: ['retail'], name: 'tips'}],
                row_filters: [{field: 'TIP.till', op: '=', value: 1}]
                """),
            team);

    assertThat(recipient.ask(QUERY, company.in("model: 'tips', metrics: ['size']")).path("rows"))
        .isEqualTo(json("[[5]]"));
    assertThat(
            List.of(
                recipient.refusal(QUERY, company.in("model: 'tips', metrics: ['whole']")),
                recipient.refusal(
                    QUERY,
                    company.in(
                        "model: 'tips', metrics: ['size'], dimensions: [{field:"
                            + " 'TIP.all_tills'}]")),
                recipient.refusal(
                    QUERY,
                    company.in(
                        "model: 'tips', metrics: ['size'], filters: [{field: 'TIP.all_tills', op:"
                            + " '>', value: 9}]")),
                recipient.refusal(
                    "list_dimension_values", company.in("model: 'tips', field: 'TIP.all_tills'"))))
        .allMatch(refusal -> refusal.contains("past your share's row filters"));
  }

  @Test
  void theCallersTimeZoneDoesNotMoveARowFilter() {
    company.load(
        "shop", "retail.pings", "at,size\n2024-01-01T23:00:00Z,1\n2024-01-02T01:00:00Z,2\n");
    company
        .owner()
        .ask(
            "publish_semantic_model",
            company.in("name: 'pings', model: %s"),
            Shop.model(
                "datasets: [%s], metrics: %s",
                Shop.dataset("PING", "pings", List.of(), "at = \"at\""),
                Shop.formulas("size = SUM(PING.size)")));
    company
        .owner()
        .ask(
            "create_share",
            company.at(
                """
                name: 'pings', recipient_team: %s, governed_only: true,
                objects: [{kind: 'semantic-model', namespace: ['retail'], name: 'pings'}],
                row_filters: [{field: 'PING.at', op: '>=', value: '2024-01-02'}]
                """),
            team);

    assertThat(
            recipient
                .ask(
                    QUERY, company.in("model: 'pings', metrics: ['size'], time_zone: 'Asia/Tokyo'"))
                .path("rows"))
        .isEqualTo(json("[[2]]"));
  }

  @Test
  void valuesAndSuggestionsComeOnlyFromPermittedRows() {
    // The owner's calls fill every cache first.
    String misspelt =
        "metrics: ['revenue'], filters: [{field: 'STORE.town', op: '=', value: 'Emen'}]";
    assertThat(company.owner().ask(QUERY, company.in("model: 'trade', " + misspelt)).toString())
        .contains("Emmen");
    share(WEB);

    assertThat(ask("list_dimension_values", "field: 'STORE.town'").path("values"))
        .isEqualTo(json("[{value: 'Assen', rows: 1}, {value: 'Breda', rows: 1}]"));
    assertThat(ask("list_dimension_values", "field: 'STORE.town', search: 'em'").path("values"))
        .isEmpty();
    assertThat(ask("list_dimension_values", "field: 'SALE.channel'").path("values"))
        .isEqualTo(json("[{value: 'web', rows: 3}]"));
    assertThat(ask(QUERY, misspelt).path("warnings").toString())
        .contains("Assen")
        .doesNotContain("Emmen", "Sneek");
    assertThat(ask(QUERY, misspelt.replace("Emen", "Emmen")).path("warnings").toString())
        .contains("has no value 'Emmen'");
    assertThat(refusal("list_dimension_values", "field: 'VISIT.page'")).contains("row filter");
  }

  @Test
  void twoSharesAreNeverMixedAndAHandleEndsWithItsOwn() {
    JsonNode north = share(NORTH).path("share");
    JsonNode web = share(WEB).path("share");
    String byShare = "metrics: ['revenue'], share: '%s'";

    assertThat(refusal(QUERY, "metrics: ['revenue']"))
        .contains(north.path("name").asString(), web.path("name").asString());
    JsonNode ofNorth = ask(QUERY, byShare.formatted(north.path("name").asString()));
    JsonNode ofWeb = ask(QUERY, byShare.formatted(web.path("id").asString()));
    assertThat(List.of(ofNorth.at("/rows/0/0").asInt(), ofWeb.at("/rows/0/0").asInt()))
        .containsExactly(110, 210);

    delete(north);

    assertThat(
            recipient.refusal(
                "run_sql", "{sql: %s}", "FROM " + ofNorth.path("table_handle").asString()))
        .contains("mcp_result");
    recipient.ask("run_sql", "{sql: %s}", "FROM " + ofWeb.path("table_handle").asString());

    company
        .owner()
        .ask(
            "update_share",
            company.at("share: %s, row_filters: [" + WEB + ", " + NORTH + "]"),
            web.path("id"));

    assertThat(
            recipient.refusal(
                "run_sql", "{sql: %s}", "FROM " + ofWeb.path("table_handle").asString()))
        .contains("mcp_result");
    assertThat(rows("metrics: ['revenue']")).isEqualTo(json("[[10]]"));
  }

  @Test
  void aModelThatLosesAFiltersFieldAnswersNothing() {
    ObjectNode model = Company.model();
    company.owner().ask("publish_semantic_model", company.in("name: 'copy', model: %s"), model);
    company
        .owner()
        .ask("create_share", arguments(NORTH).replace("trade", "copy"), company.newName(), team);
    model.withArray("/datasets/1/fields").remove(1);
    company
        .owner()
        .ask(
            "publish_semantic_model",
            company.in("name: 'copy', model: %s, entity_version: 1"),
            model);

    assertThat(recipient.refusal(QUERY, company.in("model: 'copy', metrics: ['revenue']")))
        .contains("no longer fits")
        .doesNotContain("region");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {field: 'STORE.regio', op: '=', value: 'north'}                | STORE.region
          {metric: 'revenue', op: '>', value: 1}                         | takes no 'metric'
          {field: 'SALE.sold_on', op: '>', value: 'soon'}                | soon
          {field: 'STORE.region', op: 'like', value: 'n'}                | op
          {field: 'STORE.region', op: '=', value: 'north', via: ['nil']} | nil
          """)
  void aRowFilterThatCannotWorkIsRefusedWhenTheShareIsMade(String filter, String cause) {
    assertThat(company.owner().refusal("create_share", arguments(filter), company.newName(), team))
        .contains(cause);
  }

  @CanIgnoreReturnValue
  private JsonNode share(String rowFilters) {
    return company.owner().ask("create_share", arguments(rowFilters), company.newName(), team);
  }

  private static String arguments(String rowFilters) {
    return company.at(
        """
        name: %s, recipient_team: %s, governed_only: true,
        objects: [{kind: 'semantic-model', namespace: ['retail'], name: 'trade'}],
        dimensions: ['SALE.sold_on', 'SALE.channel', 'STORE.town', 'VISIT.page'], row_filters: [
        """
            + rowFilters
            + "]");
  }

  private static void delete(JsonNode share) {
    company
        .owner()
        .ask(
            "delete_share",
            company.at("share: %s, confirm_name: %s"),
            share.path("id"),
            share.path("name"));
  }

  private JsonNode rows(String question) {
    return ask(QUERY, question).path("rows");
  }

  private JsonNode ask(String tool, String arguments) {
    return recipient.ask(
        tool, company.in("model: 'trade'" + (arguments.isEmpty() ? "" : ", ") + arguments));
  }

  private String refusal(String tool, String arguments) {
    return recipient.refusal(tool, company.in("model: 'trade', " + arguments));
  }
}
