package dev.weir.semantic;

import static dev.weir.semantic.Shop.dataset;
import static dev.weir.semantic.Shop.formulas;
import static dev.weir.semantic.Shop.model;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// Formulas, joins and filter values on tables small enough to work out by hand.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ExpressionTest {
  private static final String QUERY = "query_semantic_model";

  @AutoClose private Shop shop;

  @BeforeAll
  void load(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
    shop.load(
        "staff",
        """
        id:int, boss:int, name:string, pay:decimal(6,2), share:float, hired:date, order:string
        1,,Ada Li,1.01,0.1,2024-01-31,1
        2,1,Bo,1.02,0.5,2024-03-01,01
        3,1,Cy,,0.5,2025-06-15,2
        """);
  }

  private void publish(String... metrics) throws Exception {
    shop.publish(
        model(
            "datasets: [%s], relationships: [{name: 'reports_to', from: 'S', to: 'S', from_columns:"
                + " ['boss'], to_columns: ['id']}], metrics: %s",
            dataset(
                "S",
                "staff",
                List.of("id"),
                "id",
                "boss",
                "name",
                "pay",
                "share",
                "hired",
                "order",
                "half = id / 2",
                "due = DATEADD(month, 1, hired)"),
            formulas(metrics)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          SUM(id) / COUNT(*) - -1 ; 3
          7 / MAX(id - 1) + MAX(id) // 2 + MAX(id) % 2 ; 5.5
          SUM(id) / SUM(id - id) ; null
          SUM(DISTINCT boss) + count_if(id > 1) + COUNT(*) FILTER (WHERE name LIKE '_y') ; 4
          MEDIAN(pay) ; 1.015
          PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY pay DESC) ; 1.0175
          PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY id) + quantile_cont(id, 0.25) ; 3.5
          STDDEV(id) + VARIANCE(id) + 3 * VAR_POP(id) ; 4
          bool_and(id BETWEEN 1 AND 3) AND NOT bool_or(name ILIKE 'z%' OR id NOT IN (1, 2, 3)) ; true
          SUM(CASE boss WHEN 1 THEN 10 ELSE IFF(boss IS NOT DISTINCT FROM NULL, 1, 0) END) ; 21
          SUM(NVL(boss, 5) + NVL2(boss, 10, 20) + ZEROIFNULL(boss)) + COUNT(NULLIFZERO(id - 1)) ; 51
          MIN(UPPER(LEFT(name, 2)) || CONCAT('-', RIGHT(name, 1), SUBSTRING(name, 2, 1), SPLIT_PART(name, ' ', 2))) ; "AD-idLi"
          MAX(POSITION('Li' IN name) * 10 + CHARINDEX('da', name)) ; 52
          COUNT(*) FILTER (WHERE STARTSWITH(name, 'A') AND ENDSWITH(name, 'i') AND CONTAINS(name, ' ') AND REGEXP_LIKE(name, 'd.')) ; 1
          MIN(REGEXP_REPLACE(name, '[a-z]', '') || REGEXP_COUNT(name, '[a-z]')) ; "A L3"
          MIN(S.due) ; "2024-02-29"
          MIN(DATEADD(hour, 1, hired)) ; "2024-01-31T01:00:00"
          DATEDIFF(month, MIN(hired), MAX(hired)) + YEAR(MIN(hired)) + EXTRACT(QUARTER FROM MAX(hired)) ; 2043
          CAST(DATE_TRUNC(quarter, MAX(hired)) AS DATE) ; "2025-04-01"
          MIN(hired + INTERVAL 2 DAY) ; "2024-02-02T00:00:00"
          COUNT(*) FILTER (WHERE hired = CURRENT_DATE AND CURRENT_TIMESTAMP() > TIMESTAMP_NTZ '2025-06-15 10:20:29' AND TO_DATE('2025-06-15') = hired) ; 1
          ROUND(MAX(-2.5), 0) + TRUNC(MAX(1.99), 1) + CEILING(MAX(0.1)) + LOG(2, 8) + POWER(MAX(id), 2) + MOD(7, 4) ; 14.9
          MAX(CAST(id AS STRING)) ; "3"
          COUNT(TRY_CAST(name AS INTEGER)) ; 0
          SUM(s.HALF) ; 3
          """)
  void aFormulaMeansWhatOssieSays(String formula, String expected) throws Exception {
    publish("x = " + formula);

    Cells.assertSame(
        shop.ask(QUERY, "model: 'm', metrics: ['x']").at("/rows/0/0"), json(expected), formula);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          MAX((SELECT 1)) | a subquery
          MAX(current_setting('threads')) | the function current_setting
          MAX(id) IN (FROM read_text('/etc/passwd')) | a subquery
          MAX(id)) FROM read_text('x') WHERE (1 | more than one expression
          MAX(id)); SELECT (1 | more than one expression
          MAX(id)), (MAX(id) | more than one expression
          MAX(COLUMNS(*)) | '*'
          MAX(name.upper()) | a call by a dot
          MAX(?) | a parameter
          MAX(name COLLATE nocase) | COLLATE
          MAX(CAST(id AS JSON)) | a cast to JSON
          MAX(TO_DATE(name, 'YYYY')) | to_date with 2 arguments
          MAX(id | a mistake: it ends too soon
          """)
  void anUnsafeFormulaPublishesButNeverRuns(String formula, String construct) throws Exception {
    publish("x = " + formula, "n = COUNT(*)");

    assertThat(shop.refusal(QUERY, "model: 'm', metrics: ['x']"))
        .contains("unsafe_expression", formula, construct);
    assertThat(shop.ask(QUERY, "model: 'm', metrics: ['n']").get("rows")).isEqualTo(json("[[3]]"));
  }

  @Test
  void theEnginesOwnErrorIsWithheldAsItCanHoldData() throws Exception {
    publish("x = SUM(CAST(name AS INTEGER))");

    assertThat(shop.refusal(QUERY, "model: 'm', metrics: ['x']"))
        .contains("query_failed", "could not be converted")
        .doesNotContain("Ada");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          field: 'S.id', op: '>=', value: 2.4 | 1
          field: 'S.id', op: '=', value: '2.4' | 0
          field: 'S.id', op: '<', value: 99999999999999999999 | 3
          field: 'S.pay', op: '>', value: 1.0149 | 1
          field: 'S.pay', op: 'in', values: [1.010, 1.015] | 1
          field: 'S.share', op: '=', value: 0.1 | 1
          field: 'S.half', op: '>', value: '1' | 1
          field: 'S.order', op: '=', value: 1 | 1
          field: 'S.hired', op: '>=', value: '2024-03-01 00:00:01' | 1
          field: 'S.due', op: '=', value: '2024-02-29' | 1
          field: 'S.name', op: '!=', value: '' | 3
          """)
  void aFilterValueIsNeverRoundedToFit(String filter, int count) throws Exception {
    publish("n = COUNT(*)");

    assertThat(
            shop.ask(QUERY, "model: 'm', metrics: ['n'], filters: [{" + filter + "}]")
                .at("/rows/0/0")
                .asInt())
        .isEqualTo(count);
  }

  @Test
  void windowsRunOverTheGroupsAheadOfMetricFilters() throws Exception {
    publish(
        "running = SUM(SUM(id)) OVER (ORDER BY S.name ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)",
        "place = RANK() OVER (ORDER BY SUM(pay) DESC)",
        "last = MAX(hired)");

    assertThat(
            shop.ask(
                    QUERY,
                    "model: 'm', metrics: ['running', 'place'], dimensions: [{field: 'S.name'}],"
                        + " filters: [{metric: 'last', op: '>', value: '2024-02-01'}, {metric:"
                        + " 'place', op: '<=', value: 3}]")
                .get("rows"))
        .isEqualTo(json("[['Bo', 3, 1], ['Cy', 5, 3]]"));
    assertThat(shop.refusal(QUERY, "model: 'm', metrics: ['running']"))
        .contains("groups of S.name");
  }

  @Test
  void aRelationshipToItsOwnDatasetIsFollowedOnRequest() throws Exception {
    publish("n = COUNT(*)");

    JsonNode answer =
        shop.ask(
            QUERY,
            "model: 'm', metrics: ['n'], dimensions: [{field: 'S.name', via: ['reports_to']},"
                + " {field: 'S.name'}]");

    assertThat(answer.get("columns").findValuesAsString("name"))
        .containsExactly("S__reports_to.name", "S.name", "n");
    assertThat(answer.get("rows"))
        .isEqualTo(json("[['Ada Li', 'Bo', 1], ['Ada Li', 'Cy', 1], [null, 'Ada Li', 1]]"));
  }

  @Test
  void aKeyIsCheckedAnewForEachSnapshotAndInTheTypeItIsComparedIn() throws Exception {
    String byTeam = "model: 'm', metrics: ['n'], dimensions: [{field: 'T.name'}]";
    shop.load("teams", "code:string, name:string\n1,red\n,none\n,none");
    List<String> warnings =
        shop.publish(
            model(
                "datasets: [%s, %s], relationships: [{name: 'in_team', from: 'S', to: 'T',"
                    + " from_columns: ['boss'], to_columns: ['code']}], metrics: %s",
                dataset("S", "staff", List.of("id"), "id"),
                dataset("T", "teams", List.of("code"), "code", "name"),
                formulas("n = COUNT(S.id)")));
    JsonNode before = shop.ask(QUERY, byTeam + ", limit: 1");

    shop.load("teams", "code:string, name:string\n1,red\n01,blue");

    assertThat(shop.refusal(QUERY, byTeam))
        .contains("duplicate_key", "(code) of dataset T", "converted");
    assertThat(warnings).anyMatch(warning -> warning.contains("joins boss (int) to code (string)"));
    assertThat(
            shop.weir()
                .owner()
                .ask("run_sql", "{sql: %s}", "FROM " + before.get("table_handle").asString())
                .get("rows"))
        .as("a handle reads the snapshots that its answer read")
        .isEqualTo(json("[{'T.name': 'red', n: 2}, {'T.name': null, n: 1}]"));
  }
}
