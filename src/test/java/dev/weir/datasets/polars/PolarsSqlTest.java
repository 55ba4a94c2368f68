package dev.weir.datasets.polars;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.datasets.project.DatasetCode;
import dev.weir.engine.Guard;
import dev.weir.engine.QueryFailure;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Value;
import dev.weir.table.ValueEncoder;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;

class PolarsSqlTest {
  /// Polars promises no order of rows for these, unless an ORDER BY follows.
  private static final Pattern UNORDERED =
      Pattern.compile("(GROUP BY|JOIN|UNION|EXCEPT|INTERSECT)(?!.*ORDER BY)");

  private static final PolarsSql POLARS = new PolarsSql();
  private static final List<Column> COLUMNS = new ArrayList<>();

  @TempDir static Path folder;
  @AutoClose private static TestWeir weir;

  @BeforeAll
  static void storeResult() throws Exception {
    weir = new TestWeir(folder);
    JsonNode table = Json.MAPPER.readTree(resource("result.json"));
    table
        .path("columns")
        .forEachEntry((name, type) -> COLUMNS.add(new Column(name, type.asString())));
    Sql cells =
        Sql.list(
            IntStream.range(0, COLUMNS.size()).boxed().toList(),
            at ->
                Sql.of(
                    "CAST(cells ->> " + at + " AS " + COLUMNS.get(at).type() + ") AS %s",
                    Sql.name(COLUMNS.get(at).name())));
    try (Session session = open()) {
      session.execute(
          Sql.of(
              "CREATE TABLE result AS SELECT %s FROM unnest(CAST(CAST(%s AS JSON) AS JSON[])) AS"
                  + " stored(cells)",
              cells, Sql.literal(table.path("rows").toString())));
    }
  }

  @Test
  void answersAsPolarsDid() throws Exception {
    List<String> records = resource("answers.jsonl").lines().toList();
    List<String> differences = new ArrayList<>();
    for (String line : records) {
      JsonNode expected = Json.MAPPER.readTree(line);
      String query = expected.path("query").asString();
      try {
        Rows answer = run(query);
        List<String> names = answer.columns().stream().map(Column::name).toList();
        JsonNode rows = encoded(answer);
        if (!names.equals(Guard.texts(expected.path("columns")))
            || !sameRows(query, expected.path("rows"), rows, answer)) {
          differences.add(
              "%s\n  Polars %s %s\n  Weir   %s %s"
                  .formatted(query, expected.path("columns"), expected.path("rows"), names, rows));
        }
      } catch (Refusal | QueryFailure e) {
        differences.add(query + "\n  " + e.getMessage().lines().findFirst().orElseThrow());
      }
    }
    assertThat(records).hasSizeGreaterThan(800);
    assertThat(String.join("\n", differences)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '¬',
      textBlock =
          """
          # Polars wraps these around, counts bytes, or cuts the 2.5 off.
          SELECT i * 1000000000 FROM result LIMIT 1 | [[-7000000000]]
          SELECT extract(month from t) * 100 FROM result LIMIT 2 | [[100],[300]]
          SELECT length(s) - 4 FROM result LIMIT 1 | [[-1]]
          SELECT strpos('é!', '!') | [[2]]
          SELECT * FROM (VALUES (1), (2.5)) v | [[1.0],[2.5]]
          # Polars has no answer to these.
          SELECT g FROM result GROUP BY g ORDER BY count(*) DESC, g LIMIT 2 | [["x"],["y"]]
          SELECT sum(b) AS b FROM result GROUP BY g HAVING b > 10 ORDER BY sum(b) | [[21]]
          SELECT date_trunc('month', t), year(t), t + INTERVAL 2 DAY FROM result LIMIT 1 | [["2024-01-01",2024,"2024-02-02"]]
          SELECT sum(b) OVER (ORDER BY _row_num ROWS 1 PRECEDING) FROM result LIMIT 3 | [[10],[10],[4]]
          SELECT lag(b, 1, -1) OVER (ORDER BY _row_num), ntile(2) OVER () FROM result LIMIT 2 | [[-1,1],[10,1]]
          SELECT d / b FROM result LIMIT 2 | [["1.26"],[null]]
          SELECT i FROM result EXCEPT ALL SELECT i FROM result WHERE _row_num <> 4 | [[3]]
          SELECT (SELECT count(*) FROM result y WHERE y.g = x.g) FROM result x LIMIT 2 | [[3],[2]]
          # Groups come in the order in which they first appear, so pages fit together.
          SELECT k, count(*) FROM result GROUP BY k | [[true,3],[false,3],[null,1]]
          """)
  void answersAsSqlDoesWherePolarsIsWrongOrSilent(String query, String rows) throws Exception {
    assertThat(encoded(run(query))).hasToString(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '¬',
      textBlock =
          """
          SELEC 1 | not valid SQL
          DELETE FROM result | not one query that only reads
          SELECT 1; SELECT 2 | not one query that only reads
          DESCRIBE result | does not support SHOW
          SELECT * FROM other | no table 'other'
          SELECT * FROM main.result | no table 'main.result'
          SELECT * FROM 'notes.csv' | no table 'notes.csv'
          SELECT (SELECT 1 FROM duckdb_tables) FROM result | no table 'duckdb_tables'
          SELECT * FROM read_csv('notes.csv') | does not support TABLE FUNCTION
          SELECT current_setting('threads') | the function current_setting
          SELECT uper(s) FROM result | Did you mean 'upper'
          SELECT ? FROM result | a parameter
          WITH RECURSIVE c AS (SELECT 1 UNION ALL SELECT 1 FROM c) SELECT * FROM c | RECURSIVE CTE
          SELECT TS FROM result | no column 'TS'. Did you mean 'ts'
          SELECT b AS z FROM result WHERE z > 0 | no column 'z'
          SELECT i, b FROM result GROUP BY i | 'b' must be in GROUP BY
          SELECT i FROM result a JOIN result c ON a.b = c.b | more than one table
          SELECT i AS x, b AS x FROM result | Two columns are named 'x'
          SELECT i FROM result ORDER BY 2 | from 1 to 1
          SELECT i FROM result WHERE s > 1 | Text cannot be compared
          SELECT i AND k FROM result | must be true or false
          SELECT t + 1 FROM result | '+' does not work on DATE and BIGINT
          SELECT log(b) FROM result | log does not take 1 arguments
          SELECT i FROM result WHERE b > avg(b) | avg in WHERE
          SELECT s ~ '\\bx' FROM result | '\\b' at this place
          SELECT strftime(t, '%c') FROM result | '%c' in this date format
          SELECT avg(b) OVER (ORDER BY f) FROM result | a running avg
          SELECT row_number() OVER (ORDER BY i NULLS LAST) FROM result | NULLS LAST in a window
          SELECT g, sum(b) / sum(sum(b)) OVER () FROM result GROUP BY g | a window beside GROUP BY
          SELECT sum(b) OVER (ORDER BY i RANGE 1 PRECEDING) FROM result | RANGE or GROUPS
          SELECT sum(b) OVER (ORDER BY i RANGE UNBOUNDED PRECEDING) FROM result | RANGE frames
          SELECT g FROM result GROUP BY ROLLUP (g) | ROLLUP
          SELECT * FROM result USING SAMPLE 2 | sampling
          SELECT b / d * e FROM result | Write 1.0 * a / b
          SELECT sum(b / d) / count(*) FROM result | Write 1.0 * a / b
          SELECT i FROM result WHERE k IS NOT TRUE | Write IS DISTINCT FROM TRUE
          WITH result AS (SELECT 1) SELECT * FROM result | a CTE named result
          """)
  void refusesByName(String query, String reason) {
    assertRefused(query, reason);
  }

  @Test
  void refusesAQueryWhoseTranslationWouldExplode() {
    assertRefused(
        "SELECT " + "2 % (".repeat(40) + "b" + ")".repeat(40) + " FROM result", "too large");
    assertRefused("SELECT " + "(SELECT ".repeat(30) + "1" + ")".repeat(30), "too large");
    assertRefused("SELECT '" + "x".repeat(100_000) + "'", "longer than");
  }

  @Test
  void aTranslationIsRememberedForTheSameColumnsOnly() throws Exception {
    try (Session session = open()) {
      Sql first = POLARS.translate(session, "SELECT d / 3 FROM result", COLUMNS);
      assertThat(POLARS.translate(session, "SELECT d / 3 FROM result", COLUMNS)).isSameAs(first);
      assertThat(
              POLARS.translate(
                  session, "SELECT d / 3 FROM result", List.of(new Column("d", "DOUBLE"))))
          .isNotEqualTo(first);
    }
  }

  @Test
  void aQueryOverModelsKeepsDuckDbsMeaningAndNamesWhatItReads() throws Exception {
    try (Session session = open()) {
      ModelSql query =
          ModelSql.check(
              session,
              "WITH c AS (FROM RESULT) SELECT i // 2, sum(b) FROM c WHERE i < 0 GROUP BY 1; --"
                  + " done",
              Set.of("result", "other"));

      assertThat(query.models()).containsExactly("result");
      assertThat(encoded(session.query(Sql.of("SELECT * FROM (%s)", query.sql()), 9).rows()))
          .hasToString("[[-3,10]]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '¬',
      textBlock =
          """
          SELECT * FROM reslt | no model 'reslt' to query. Did you mean 'result'
          SELECT * FROM information_schema.tables | no model 'information_schema.tables'
          SELECT * FROM duckdb_settings() | the table function duckdb_settings
          SELECT current_setting('threads') | the function current_setting
          DROP TABLE result | not one query
          """)
  void aQueryOverModelsReadsNothingElse(String query, String reason) throws Exception {
    try (Session session = open()) {
      assertThatThrownBy(() -> ModelSql.check(session, query, Set.of("result")))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining(reason);
    }
  }

  private static void assertRefused(String query, String reason) {
    assertThatThrownBy(() -> run(query))
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal -> assertThat(refusal.code()).isEqualTo(DatasetCode.INVALID_SQL_QUERY))
        .hasMessageContaining(reason);
  }

  private static Session open() throws Exception {
    return weir.weir().engine().open(Call.by(Caller.OWNER), Sandbox.EMPTY, Workload.QUERY);
  }

  private static Rows run(String query) throws Exception {
    try (Session session = open()) {
      return session.query(POLARS.translate(session, query, COLUMNS), 1000).rows();
    }
  }

  private static JsonNode encoded(Rows rows) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
      ValueEncoder.write(
          new Value.Items(rows.rows().stream().<Value>map(Value.Items::new).toList()),
          ValueEncoder.Style.SQUIRRELS,
          json);
    }
    return Json.MAPPER.readTree(text.toString());
  }

  private static boolean sameRows(String query, JsonNode expected, JsonNode actual, Rows answer) {
    double tolerance =
        answer.columns().stream().anyMatch(column -> column.type().equals("FLOAT")) ? 1e-6 : 1e-12;
    if (!UNORDERED.matcher(query).find()) {
      return same(expected, actual, tolerance);
    }
    List<JsonNode> unmatched = new ArrayList<>(actual.values());
    return expected.size() == actual.size()
        && expected
            .valueStream()
            .allMatch(
                row ->
                    unmatched.stream()
                        .filter(each -> same(row, each, tolerance))
                        .findFirst()
                        .map(unmatched::remove)
                        .orElse(false));
  }

  /// An integer, a float and a decimal's text are all different.
  private static boolean same(JsonNode expected, JsonNode actual, double tolerance) {
    if (expected.has("seconds")) {
      return actual.isNumber() && expected.path("seconds").asDouble() == actual.asDouble();
    }
    if (expected.isArray() && actual.isArray()) {
      return expected.size() == actual.size()
          && IntStream.range(0, expected.size())
              .allMatch(at -> same(expected.get(at), actual.get(at), tolerance));
    }
    boolean areFloats = expected.isFloatingPointNumber() && actual.isFloatingPointNumber();
    return areFloats
        ? Math.abs(expected.asDouble() - actual.asDouble())
            <= tolerance * Math.abs(expected.asDouble())
        : expected.equals(actual);
  }

  private static String resource(String name) throws IOException {
    try (InputStream file = PolarsSqlTest.class.getResourceAsStream(name)) {
      return new String(file.readAllBytes(), UTF_8);
    }
  }
}
