package dev.weir.datasets;

import static dev.weir.datasets.Shop.CATALOG;
import static dev.weir.datasets.Shop.PARAMETERS;
import static dev.weir.datasets.Shop.RESULTS;
import static dev.weir.datasets.Shop.cell;
import static dev.weir.datasets.Shop.refusal;
import static dev.weir.datasets.Shop.result;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.access.AccessLevel;
import dev.weir.datasets.project.UserFields;
import dev.weir.testing.Agent;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// Pages, caps, scopes, configurables and handles.
class ResultsTest {
  private static final String PROJECT =
      """
      --- .env
      SQRL_DATASETS__MAX_ROWS_FOR_AI=5
      SQRL_DATASETS__MAX_ROWS_OUTPUT=20
      SQRL_DATASETS__SQL_TIMEOUT_SECONDS=60
      UNIT=EUR
      --- squirrels.yml
      project_variables: {name: shop, major_version: 1, vat: 21}
      user_fields: [{name: role, choices: [clerk, boss], default: clerk}]
      configurables:
        - {name: money_unit, default: "{{ env_vars.UNIT }}"}
      parameters:
        - {type: NumberParameter, factory: CreateSimple, arguments: {name: size, label: Size, min_value: 0, max_value: 200000, default_value: 3}}
      datasets:
        - {name: squares}
        - {name: kinds, parameters: []}
        - {name: renumbered, parameters: []}
        - {name: staff_note, model: note, scope: protected}
        - {name: board_note, model: note, scope: PRIVATE, configurables: [{name: money-unit, default: DKK}]}
      --- macros/shout.sql
      {% macro shout(text) %}{{ text | upper }}{% endmacro %}
      --- context.jinja
      {% set ctx.reader = shout(user.custom_fields.role) %}
      {% do ctx.update({"vat": proj_vars.vat / 100}) %}
      {{ set_placeholder("unit", configurables.money_unit) }}
      --- models/federates/note.sql
      SELECT '{{ proj_vars.label }} {{ ctx.reader }} {{ ctx.vat }} ' || $unit AS note
      --- models/federates/squares.sql
      SELECT range AS n, range * range AS square FROM range({{ prms.size.get_selected_value() | int }}) ORDER BY n
      --- models/federates/squares.yml
      columns:
        - {name: n, type: integer, category: dimension, description: The root}
        - {name: cube, type: integer, condition: never}
      --- models/federates/renumbered.sql
      SELECT 'x' AS letter, 99 AS _row_num
      --- models/federates/kinds.sql
      SELECT 9007199254740993 AS big, (SELECT sum(range) FROM range(4)) AS total, 170141183460469231731687303715884105727 AS huge,
        12.50 AS price, 5::DECIMAL(4,0) AS whole, 'nan'::DOUBLE AS nan, TIME '08:15:00.5' AS clock,
        TIMESTAMP '2025-03-30 01:02:00' AS plain, TIMESTAMPTZ '2025-03-30 03:02:03.25+02' AS zoned,
        [{'price': 1.10, 'at': TIMESTAMP '2025-01-01 00:00:00.1'}] AS nested
      """;

  @TempDir static Path folder;
  @AutoClose static Shop shop;
  private static Agent owner;

  @BeforeAll
  static void open() {
    shop = new Shop(folder, PROJECT, Map.of("scratch_tables", "4"));
    owner = shop.owner();
  }

  private static String squares(int size, String more) {
    return "{dataset: 'squares', parameters: {size: " + size + "}, " + more + "}";
  }

  @Test
  void aPageDescribesItsActualColumns() {
    JsonNode page = shop.guest().ask(RESULTS, squares(3, "offset: 1, limit: 1"));

    assertThat(page)
        .isEqualTo(
            json(
                """
                {schema: {fields: [
                   {name: '_row_num', type: 'integer', description: "The row's number, from 1", category: 'misc'},
                   {name: 'n', type: 'integer', description: 'The root', category: 'dimension'},
                   {name: 'square', type: 'unknown', description: '', category: 'misc'}]},
                 total_num_rows: 3, data_details: {num_rows: 1, orientation: 'rows'}, data: [[2, 1, 1]]}\
                """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          orientation: 'records', offset: 2            | [{_row_num: 3, n: 2, square: 4}]
          orientation: 'COLUMNS', offset: 1            | {_row_num: [2, 3], n: [1, 2], square: [1, 4]}
          orientation: 'columns', offset: 9223372036854775807 | {_row_num: [], n: [], square: []}
          limit: 0                                     | []
          offset: 1, sql_query: 'SELECT * FROM result WHERE _row_num > 1 ORDER BY n DESC' | [[2, 1, 1]]
          """)
  void sqlRunsBeforePagingAndRowsAreNumberedLast(String arguments, String data) {
    assertThat(owner.ask(RESULTS, squares(3, arguments)).path("data")).isEqualTo(json(data));
  }

  @Test
  void aModelsOwnRowNumberGivesWay() {
    assertThat(result(owner, "renumbered", "{}").path("data")).isEqualTo(json("[[1, 'x']]"));
    assertThat(
            owner
                .ask(
                    RESULTS,
                    "{dataset: 'renumbered', parameters: {}, sql_query: 'SELECT _row_num AS was"
                        + " FROM result'}")
                .path("data"))
        .isEqualTo(json("[[1, 1]]"));
  }

  @Test
  void valuesKeepSquirrelsStyle() {
    assertThat(result(owner, "kinds", "{}").path("data"))
        .isEqualTo(
            json(
                """
                [[1, 9007199254740993, 6, 170141183460469231731687303715884105727, '12.50', '5', null, '08:15:00.500000',
                  '2025-03-30T01:02:00', '2025-03-30T01:02:03.250000Z', [{price: '1.10', at: '2025-01-01T00:00:00.100000'}]]]\
                """));
  }

  @Test
  void theCapForAgentsIsTheDefaultAndLargestLimit() {
    assertThat(result(owner, "squares", "{size: 9}").path("data")).hasSize(5);
    assertThat(owner.refusal(RESULTS, squares(9, "limit: 6"))).contains("at most 5");
    assertThat(
            owner
                .toolbox()
                .listedFor(Caller.GUEST)
                .getLast()
                .inputSchema()
                .at("/properties/limit/default")
                .asInt())
        .isEqualTo(5);
  }

  @Test
  void longRowsAreCutShortUnlessALimitIsGiven() {
    String wide = "sql_query: %s";
    String sql = "SELECT n, '" + "x".repeat(15_000) + "' AS filler FROM result";

    JsonNode brief = owner.ask(RESULTS, squares(9, wide), sql);

    assertThat(brief.path("data")).hasSize(2);
    assertThat(brief.at("/warnings/0").asString()).contains("Give a limit");
    assertThat(owner.ask(RESULTS, squares(9, "limit: 5, " + wide), sql).path("data")).hasSize(5);
  }

  @Test
  void theFlagSendsEveryRowBesideThePage() {
    Agent flagged = owner.sending(Map.of("x-feature-flags", "other, mcp-full-dataset-v1"));

    Outcome.Abridged outcome =
        (Outcome.Abridged) flagged.attempt(RESULTS, squares(20, "offset: 3, limit: 2"));

    assertThat(Json.MAPPER.readTree(outcome.json()).path("data"))
        .isEqualTo(json("[[4, 3, 9], [5, 4, 16]]"));
    assertThat(flagged.ask(RESULTS, squares(20, "offset: 3, limit: 2")).path("data")).hasSize(20);
    assertThat(flagged.refusal(RESULTS, squares(21, "limit: 2")))
        .startsWith("dataset_result_too_large");
  }

  @Test
  void aResultOverTheOutputCapCanBePagedAndAggregated() throws Exception {
    assertThat(owner.ask(RESULTS, squares(150_000, "offset: 149999")).path("data"))
        .isEqualTo(json("[[150000, 149999, 22499700001]]"));
    assertThat(
            owner
                .ask(RESULTS, squares(150_000, "sql_query: 'SELECT sum(n) AS n FROM result'"))
                .path("data"))
        .isEqualTo(json("[[1, 11249925000]]"));
    assertThat(Json.MAPPER.valueToTree(rest(149_980, 1000)).path("data")).hasSize(20);
    assertThatThrownBy(() -> rest(0, 21))
        .hasMessageContaining("SQRL_DATASETS__MAX_ROWS_OUTPUT allows 20");
  }

  private static Page rest(long offset, long limit) throws Exception {
    return shop.datasets()
        .result(
            owner.call(),
            "squares",
            Map.of("size", json("'150000'")),
            Optional.empty(),
            new Paging(Orientation.RECORDS, offset, limit));
  }

  @Test
  void scopesDecideWhatIsListedSuggestedAndRead() {
    Agent member = shop.user("mira", AccessLevel.MEMBER, "{role: 'boss'}");

    assertThat(shop.guest().ask(CATALOG, "{}").toString()).doesNotContain("_note");
    assertThat(member.ask(CATALOG, "{}").toString())
        .contains("staff_note")
        .doesNotContain("board_note", "money_unit");
    assertThat(refusal(shop.guest(), "staff_note", "{}"))
        .startsWith("unauthorized_access_to_dataset");
    assertThat(member.refusal(PARAMETERS, "{dataset: 'board_note', selected_ids: {size: '1'}}"))
        .startsWith("unauthorized_access_to_dataset");
    assertThat(refusal(member, "board_not", "{}"))
        .startsWith("dataset_not_found")
        .doesNotContain("board_note");
    assertThat(cell(member, "staff-note", "{}")).isEqualTo("Shop BOSS 0.21 EUR");
  }

  @Test
  void onlyTheElevatedSetConfigurablesAndSeeInside() {
    Map<String, String> headers = Map.of("x-config-money-unit", "CHF");
    Agent member = shop.user("nils", AccessLevel.MEMBER, "{}");

    assertThat(cell(owner, "board_note", "{}")).isEqualTo("Shop CLERK 0.21 DKK");
    assertThat(cell(owner.sending(headers), "staff_note", "{}")).endsWith("CHF");
    assertThat(cell(member.sending(headers), "staff_note", "{}")).endsWith("EUR");
    assertThat(
            refusal(
                owner.sending(Map.of("x-config-money-unit", "a", "x-config-money_unit", "b")),
                "squares",
                "{}"))
        .startsWith("duplicate_configurable");
    assertThat(owner.ask(CATALOG, "{}").at("/datasets/4/configurables"))
        .isEqualTo(json("[{name: 'money_unit', default: 'DKK'}]"));
    assertThat(shop.datasets().internals(owner.call()).models()).hasSize(4);
    assertThat(shop.datasets().internals(member.call())).isEqualTo(Internals.HIDDEN);
    assertThatThrownBy(() -> shop.datasets().build(member.call()))
        .hasMessageContaining("access level admin");
    assertThatThrownBy(() -> shop.datasets().compiled(member.call(), "note", Map.of()))
        .hasMessageContaining("access level admin");
  }

  @Test
  void aHandleHoldsEveryRowAndRepeatsCostNoOther() {
    Agent agent = shop.user("otto", AccessLevel.MEMBER, "{}");
    String own = agent.ask("run_sql", "{sql: 'SELECT 1 AS one'}").path("table_handle").asString();

    List<String> handles =
        IntStream.range(0, 10)
            .mapToObj(
                offset ->
                    agent
                        .ask(RESULTS, squares(100, "offset: " + offset))
                        .path("table_handle")
                        .asString())
            .distinct()
            .toList();

    assertThat(handles).hasSize(1);
    assertThat(
            agent
                .ask(
                    "run_sql",
                    "{sql: %s}",
                    "SELECT sum(n * one) AS total FROM " + handles.getFirst() + ", " + own)
                .at("/rows/0/total")
                .asInt())
        .isEqualTo(4950);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          pia  | MEMBER | {role: 'boss'}
          rolf | ADMIN  | {role: 'clerk'}
          """)
  void aHandleEndsWhenItsCallerWouldGetOtherRows(String name, AccessLevel level, String fields) {
    Agent agent = shop.user(name, AccessLevel.ADMIN, "{role: 'boss'}");
    String query = "FROM " + result(agent, "board_note", "{}").path("table_handle").asString();
    agent.ask("run_sql", "{sql: %s}", query);

    shop.change(agent, level, fields);

    assertThat(agent.refusal("run_sql", "{sql: %s}", query)).contains("has ended with the access");
  }

  @Test
  void customFieldsAreCheckedAndCompleted() {
    UserFields fields = shop.datasets().userFields();

    assertThat(fields.complete(json("{gone: 1}"))).isEqualTo(json("{role: 'clerk'}"));
    assertThat(fields.complete(json("{role: 'intern'}"))).isEqualTo(json("{role: null}"));
    assertThatThrownBy(() -> fields.checked(json("{role: 'king'}")))
        .hasMessageContaining("\"clerk\", \"boss\"");
    assertThatThrownBy(() -> fields.checked(json("{rol: 'boss'}")))
        .hasMessageContaining("Did you mean 'role'?");
  }
}
