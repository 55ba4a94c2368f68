package dev.weir.scratch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.engine.Workload;
import dev.weir.table.Table;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/// Each DuckDB type, on its way to the agent and through a handle.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EncodingTest {
  @AutoClose private TestWeir weir;

  @BeforeAll
  void start(@TempDir Path folder) {
    weir = new TestWeir(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          NULL | null
          true | true
          (-128)::TINYINT | -128
          255::UTINYINT | 255
          65535::USMALLINT | 65535
          4294967295::UINTEGER | 4294967295
          9007199254740991 | 9007199254740991
          9007199254740992 | "9007199254740992"
          -9007199254740992 | "-9007199254740992"
          18446744073709551615::UBIGINT | "18446744073709551615"
          7::HUGEINT | 7
          340282366920938463463374607431768211455::UHUGEINT | "340282366920938463463374607431768211455"
          12::BIGNUM | 12
          0.1::FLOAT | 0.1
          1e300 | 1.0E300
          'nan'::DOUBLE | null
          '-inf'::DOUBLE | null
          1804.60::DECIMAL(38,2) | 1804.60
          999999999999.999 | 999999999999.999
          1234567890123.456 | "1234567890123.456"
          1000000000000000::DECIMAL(20,0) | "1000000000000000"
          0.000000010::DECIMAL(38,30) | 0.000000010000000000000000000000
          concat('é"\\', chr(10), chr(0), '😀') | "é\\"\\\\\\n\\u0000😀"
          '\\x00\\xFF'::BLOB | "0x00ff"
          ''::BLOB | "0x"
          '101'::BIT | "101"
          '550e8400-e29b-41d4-a716-446655440000'::UUID | "550e8400-e29b-41d4-a716-446655440000"
          '{"a": NaN}'::JSON | "{\\"a\\": NaN}"
          'b'::ENUM('a', 'b') | "b"
          DATE '2024-02-29' | "2024-02-29"
          DATE '0044-03-15 (BC)' | "-0043-03-15"
          DATE '12345-01-01' | "+12345-01-01"
          DATE 'infinity' | "infinity"
          DATE '-infinity' | "-infinity"
          TIME '01:02:00' | "01:02:00"
          TIME '24:00:00' | "24:00:00"
          '01:02:03.123456789'::TIME_NS | "01:02:03.123456789"
          TIMETZ '01:02:03+02' | "01:02:03+02:00"
          TIMESTAMP '2025-03-30 02:30:00' | "2025-03-30T02:30:00"
          TIMESTAMP '1582-10-10 00:00:00.5' | "1582-10-10T00:00:00.5"
          [TIMESTAMP '1582-10-05', NULL, TIMESTAMP '1582-10-15'] | ["1582-10-05T00:00:00",null,"1582-10-15T00:00:00"]
          [{a: 1, b: MAP {'k': [TIMESTAMP '1582-10-14']}}] | [{"a":1,"b":{"k":["1582-10-14T00:00:00"]}}]
          union_value(t := TIMESTAMP '1582-10-06') | "1582-10-06T00:00:00"
          TIMESTAMP '1582-10-07'::VARIANT | "1582-10-07T00:00:00"
          '1582-10-08'::TIMESTAMP_MS | "1582-10-08T00:00:00"
          TIMESTAMP '0044-03-15 (BC) 12:00:00' | "-0043-03-15T12:00:00"
          TIMESTAMP '-infinity' | "-infinity"
          '1969-12-31 23:59:59'::TIMESTAMP_S | "1969-12-31T23:59:59"
          '1969-12-31 23:59:59.5'::TIMESTAMP_MS | "1969-12-31T23:59:59.5"
          '2020-01-01 00:00:00.123456789'::TIMESTAMP_NS | "2020-01-01T00:00:00.123456789"
          TIMESTAMPTZ '2025-03-30 03:00:00+02' | "2025-03-30T01:00:00Z"
          TIMESTAMPTZ 'infinity' | "infinity"
          INTERVAL '1 day 1.000001 seconds' | 86401.000001
          -INTERVAL '100 hours' | -360000
          INTERVAL '13 months' | 34149600
          'POINT(0.1234567890123456 1e-20)'::GEOMETRY | "POINT (0.1234567890123456 0.00000000000000000001)"
          [1, NULL, 9007199254740993] | [1,null,"9007199254740993"]
          [[1.5, 'nan'::DOUBLE]] | [[1.5,null]]
          [1, 2]::INTEGER[2] | [1,2]
          {'b, (': DATE '2020-01-01', 'a': [INTERVAL 1 HOUR], 'g': 'POINT(1 2)'::GEOMETRY} | {"b, (":"2020-01-01","a":[3600],"g":"POINT (1 2)"}
          [{'at': TIMESTAMP '0044-03-15 (BC) 12:00:00'}] | [{"at":"-0043-03-15T12:00:00"}]
          MAP {2: 'it''s', 1: NULL} | {"2":"it's","1":null}
          (1, 'a') | [1,"a"]
          union_value(k := 1) | 1
          {'a': 1}::VARIANT | {"a":1}
          """)
  void isWrittenExactly(String expression, String expected) {
    String first = ask("SELECT " + expression + " AS v");
    String handle = Json.MAPPER.readTree(first).get("table_handle").asString();

    assertThat(first).contains("[{\"v\":" + expected + "}]");
    assertThat(ask("FROM " + handle)).contains("[{\"v\":" + expected + "}]");
    assertThat(
            ask(
                "SELECT v::VARCHAR IS NOT DISTINCT FROM (%s)::VARCHAR AND typeof(v) = typeof(%1$s) AS same FROM %s"
                    .formatted(expression, handle)))
        .contains("\"same\":true");
  }

  @Test
  void binaryIsShownUpTo64BytesAndKeptWhole() {
    JsonNode answer = Json.MAPPER.readTree(ask("SELECT repeat('a', 100)::BLOB AS v"));

    assertThat(answer.at("/rows/0/v").asString()).isEqualTo("0x" + "61".repeat(64));
    assertThat(ask("SELECT octet_length(v) AS n FROM " + answer.get("table_handle").asString()))
        .contains("\"n\":100");
  }

  @Test
  void nestedValuesThatTheServerHoldsReachSqlUnchanged() throws Exception {
    String expression =
        "{'a b': ['x''y\\', NULL, 'NULL', ' ,]'], 'm': MAP {'k=': {'at': TIMESTAMPTZ '2020-01-01"
            + " 00:00:00+00', 'b': '\\x00'::BLOB}}}";
    Call call = weir.owner().call();
    Table rows;
    try (Session session = weir.weir().engine().open(call, Sandbox.EMPTY, Workload.QUERY)) {
      rows = session.query(Sql.of("SELECT " + expression + " AS v"), 1).rows();
    }

    assertThat(
            ask(
                "SELECT v = "
                    + expression
                    + " AS same FROM "
                    + weir.weir().scratch().keep(call, rows, Origin.of("test"))))
        .contains("\"same\":true");
  }

  private String ask(String sql) {
    Outcome outcome = weir.owner().attempt("run_sql", "{sql: %s}", sql);
    return outcome instanceof Outcome.Answer(String json) ? json : outcome.toString();
  }
}
