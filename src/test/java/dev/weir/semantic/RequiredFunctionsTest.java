package dev.weir.semantic;

import static dev.weir.semantic.Shop.dataset;
import static dev.weir.semantic.Shop.formulas;
import static dev.weir.semantic.Shop.model;
import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// Each construct that Ossie's expression language requires, in a field and in a metric.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RequiredFunctionsTest {
  private static final String QUERY = "query_semantic_model";
  private static final Pattern COLUMN =
      Pattern.compile("\\b(n|price|real|word|born|seen|nothing)\\b");

  @AutoClose private Shop shop;

  @BeforeAll
  void load(@TempDir Path folder) throws Exception {
    shop = new Shop(folder);
    shop.load(
        "one",
        """
        n:int, price:decimal(6,3), real:double, word:string, born:date, seen:timestamp, nothing:int
        7,-2.125,2.5,Zoë Li,2024-02-29,2024-05-15 13:45:30.25,
        """);
    shop.load(
        "four",
        """
        id:int, team:string, pay:decimal(6,2)
        1,a,1.01
        2,a,1.02
        3,b,
        4,b,1.02
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          +n - -1 * 2 + n / 2 + n % 4 ; 15.5
          n / (n - 7) IS NULL ; true
          n = 7 AND n <> 6 AND n != 8 AND n < 8 AND n <= 7 AND n > 6 AND n >= 7 AND (FALSE OR NOT FALSE) AND TRUE ; true
          n BETWEEN 7 AND 8 AND n NOT BETWEEN 1 AND 2 AND n IN (1, 7) AND n NOT IN (1, 2) ; true
          word LIKE 'Zo_ %' AND word NOT LIKE 'z%' AND word ILIKE 'ZOË%' AND word NOT ILIKE 'x%' ; true
          nothing IS NULL AND n IS NOT NULL AND n IS DISTINCT FROM nothing AND nothing IS NOT DISTINCT FROM NULL ; true
          CASE WHEN n < 0 THEN 1 WHEN n > 0 THEN 2 END * 10 + CASE n WHEN 1 THEN 1 ELSE 3 END ; 23
          CAST(n AS VARCHAR) || CAST(price AS STRING) ; "7-2.125"
          CAST(n AS INT) + CAST(n AS INTEGER) + CAST(n AS BIGINT) + CAST(price AS DECIMAL) + CAST(real AS NUMERIC(4, 1)) ; 21.375
          CAST(n + 1234560.89 AS FLOAT) + CAST(n AS DOUBLE) ; 1234574.89
          CAST(n AS BOOLEAN) ; true
          CAST(seen AS DATE) ; "2024-05-15"
          CAST(seen AS TIME) > TIME '13:45:30' AND CAST('10:30:00' AS TIME) < CAST(seen AS TIME) ; true
          CAST(born AS TIMESTAMP) = TIMESTAMP_NTZ '2024-02-29 00:00:00' AND CAST(born AS TIMESTAMP_NTZ) = TIMESTAMP '2024-02-29 00:00:00' AND born = DATE '2024-02-29' ; true
          TO_DATE(CAST(born AS STRING)) ; "2024-02-29"
          TO_TIMESTAMP(CAST(born AS STRING) || ' 01:02:03') ; "2024-02-29T01:02:03"
          DATEDIFF(day, born, CURRENT_DATE) + DATEDIFF(year, born, CURRENT_DATE()) ; 473
          HOUR(CURRENT_TIME) + MINUTE(CURRENT_TIME()) + SECOND(CURRENT_TIMESTAMP) + DAY(CURRENT_TIMESTAMP()) + n ; 82
          CONCAT(YEAR(born), ' ', QUARTER(born), ' ', MONTH(born), ' ', DAY(born), ' ', DAYOFYEAR(born)) ; "2024 1 2 29 60"
          CONCAT(HOUR(seen), ' ', MINUTE(seen), ' ', SECOND(seen)) ; "13 45 30"
          CONCAT(EXTRACT(YEAR FROM seen), EXTRACT(QUARTER FROM seen), EXTRACT(MONTH FROM seen), ' ', EXTRACT(WEEK FROM seen), ' ', EXTRACT(DAY FROM seen), ' ', EXTRACT(DAYOFWEEK FROM seen), ' ', EXTRACT(DAYOFYEAR FROM seen)) ; "202425 20 15 3 136"
          CONCAT(DATE_PART('hour', seen), DATE_PART('MINUTE', seen), DATE_PART('second', seen), ' ', EXTRACT(MILLISECOND FROM seen)) ; "134530 30250"
          DATE_TRUNC('week', born) ; "2024-02-26"
          DATE_TRUNC('year', born) = DATE_TRUNC('quarter', born) AND DATE_TRUNC('month', born) < DATE_TRUNC('day', born) ; true
          DATE_TRUNC('month', seen) ; "2024-05-01T00:00:00"
          DATEDIFF(second, DATE_TRUNC('hour', seen), DATE_TRUNC('second', seen)) + DATEDIFF(minute, DATE_TRUNC('day', seen), DATE_TRUNC('minute', seen)) ; 3555
          DATEADD(year, 1, DATEADD(month, -12, DATEADD(day, n - 7, born))) ; "2024-02-28"
          DATEADD(day, 1, DATEADD(minute, n, seen)) ; "2024-05-16T13:52:30.25"
          DATEDIFF(month, born, seen) ; 3
          LOWER(word) || UPPER(word) || LENGTH(word) ; "zoë liZOË LI6"
          TRIM(' ' || word || ' ') || LTRIM(' a ') || RTRIM(' b ') ; "Zoë Lia  b"
          LEFT(word, n - 5) || RIGHT(word, 2) || SUBSTRING(word, 3, 1) || REPLACE(word, 'Li', '') || SPLIT_PART(word, ' ', 2) ; "ZoLiëZoë Li"
          POSITION('L' IN word) * 10 + CHARINDEX('ë', word) ; 53
          CONTAINS(word, 'ë L') AND STARTSWITH(word, 'Zo') AND ENDSWITH(word, 'i') AND REGEXP_LIKE(word, '^Z.+i$') ; true
          ABS(price) + SIGN(price) + MOD(n, 4) + MOD(-n, 4) ; 1.125
          ROUND(price, 2) + ROUND(real, 0) + ROUND(n * 5, -1) ; 40.87
          FLOOR(price) * 100 + CEIL(real) * 10 + CEILING(price) + FLOOR(n) ; -265
          TRUNC(price, 2) + TRUNCATE(real, 0) + TRUNC(n / 2, 0) ; 2.88
          POWER(n, 2) + SQRT(n + 2) + LN(EXP(real)) + LOG(2, n + 1) + LOG10(n + 93) ; 59.5
          GREATEST(n, real, 1) + LEAST(n, price) ; 4.875
          IF(n > 1, 1, 2) + IFF(n > 9, 10, 20) + COALESCE(nothing, NULLIF(n, 7), 100) ; 121
          IFNULL(nothing, 1) + NVL(n, 0) + NVL2(nothing, 10, 20) + ZEROIFNULL(nothing) + NVL(NULLIFZERO(n - 7), 100) ; 128
          """)
  void aRowFunction(String formula, String expected) throws Exception {
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("T", "one", List.of("n"), "x = " + formula),
            formulas(
                "inside = MAX(" + formula + ")",
                "outside = " + COLUMN.matcher(formula).replaceAll("MAX(T.$1)"))));

    JsonNode row =
        shop.ask(QUERY, "model: 'm', metrics: ['inside', 'outside'], dimensions: [{field: 'T.x'}]")
            .at("/rows/0");

    Cells.assertSame(
        row, json("[" + String.join(",", Collections.nCopies(3, expected)) + "]"), formula);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SUM(pay) ; 3.05
          SUM(DISTINCT pay) ; 2.03
          COUNT(*) ; 4
          COUNT(pay) ; 3
          COUNT(DISTINCT pay) ; 2
          AVG(id) ; 2.5
          MIN(pay) ; 1.01
          MAX(team) ; "b"
          STDDEV(id) FILTER (WHERE id < 4) ; 1
          STDDEV_SAMP(id) FILTER (WHERE id < 4) ; 1
          STDDEV_POP(id) FILTER (WHERE id < 3) ; 0.5
          VARIANCE(id) FILTER (WHERE id < 3) ; 0.5
          VAR_SAMP(id) FILTER (WHERE id < 3) ; 0.5
          VAR_POP(id) ; 1.25
          MEDIAN(pay) FILTER (WHERE id < 3) ; 1.015
          PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY pay) ; 1.015
          PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY id DESC) FILTER (WHERE id > 1) ; 3.5
          PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY id) ; 2
          PERCENTILE_DISC(0.5) WITHIN GROUP (ORDER BY id DESC) ; 3
          PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY id DESC) ; 4
          """)
  void anAggregateAloneAndOverAWindow(String formula, String expected) throws Exception {
    publishFour("x = " + formula + " OVER ()", "y = " + formula);

    Cells.assertSame(
        shop.ask(QUERY, "model: 'm', metrics: ['y'], dimensions: [{field: 'T.x'}]").get("rows"),
        json("[[" + expected + "," + expected + "]]"),
        formula);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          ROW_NUMBER() OVER (PARTITION BY team ORDER BY id DESC) ; 2, 1, 2, 1
          RANK() OVER (ORDER BY pay) ; 1, 2, 4, 2
          RANK() OVER (ORDER BY pay DESC NULLS LAST) ; 3, 1, 4, 1
          DENSE_RANK() OVER (ORDER BY pay NULLS FIRST) ; 2, 3, 1, 3
          NTILE(3) OVER (ORDER BY id) ; 1, 1, 2, 3
          3 * PERCENT_RANK() OVER (ORDER BY pay) ; 0, 1, 3, 1
          CUME_DIST() OVER (ORDER BY pay) ; 0.25, 0.75, 1, 0.75
          LAG(pay, 2, 9) OVER (ORDER BY id) ; 9, 9, 1.01, 1.02
          LEAD(pay) OVER (ORDER BY id) ; 1.02, null, 1.02, null
          FIRST_VALUE(pay) OVER (PARTITION BY team ORDER BY id) ; 1.01, 1.01, null, null
          LAST_VALUE(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) ; 2, 3, 4, 4
          NTH_VALUE(id, 2) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) ; null, 2, 2, 2
          SUM(id) OVER (ORDER BY team RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) ; 3, 3, 10, 10
          id / SUM(id) OVER () * 100 ; 10, 20, 30, 40
          MEDIAN(pay) OVER (PARTITION BY team) ; 1.015, 1.015, 1.02, 1.02
          """)
  void aWindowOverRowsAndOverGroups(String formula, String expected) throws Exception {
    publishFour("x = " + formula, "y = " + formula.replaceAll("\\b(id|team|pay)\\b", "MAX(T.$1)"));

    JsonNode rows =
        shop.ask(QUERY, "model: 'm', metrics: ['y'], dimensions: [{field: 'T.id'}, {field: 'T.x'}]")
            .get("rows");

    JsonNode values = json("[" + expected + "]");
    Cells.assertSame(
        rows,
        json(
            "%s",
            IntStream.range(0, 4)
                .mapToObj(row -> List.of(row + 1, values.get(row), values.get(row)))
                .toList()),
        formula);
  }

  @Test
  void ossiesOwnDialectSortsNullAsTheLargestValue() throws Exception {
    String rank =
        "{name: %s, description: 'Unit: x.', expression: {dialects: [{dialect: %s, expression:"
            + " 'RANK() OVER (ORDER BY MAX(T.pay) DESC)'}]}}";
    shop.publish(
        model(
            "datasets: [%s], metrics: [%s, %s]",
            dataset("T", "four", List.of("id"), "id"),
            json(rank, "ossie", "OSSIE_SQL_2026"),
            json(rank, "ansi", "ANSI_SQL")));

    assertThat(
            shop.ask(QUERY, "model: 'm', metrics: ['ossie', 'ansi'], dimensions: [{field: 'T.id'}]")
                .get("rows"))
        .isEqualTo(json("[[1, 4, 3], [2, 2, 1], [3, 1, 4], [4, 2, 1]]"));
  }

  private void publishFour(String field, String metric) throws Exception {
    shop.publish(
        model(
            "datasets: [%s], metrics: %s",
            dataset("T", "four", List.of("id"), "id", field), formulas(metric)));
  }
}
