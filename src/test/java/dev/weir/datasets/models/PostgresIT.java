package dev.weir.datasets.models;

import static dev.weir.datasets.models.TestProject.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.testing.DatabaseServer;
import org.junit.jupiter.api.Test;

class PostgresIT extends ServerContract {
  @Override
  DatabaseServer startServer() throws Exception {
    return DatabaseServer.postgres();
  }

  @Override
  String sleep() {
    return "SELECT pg_sleep(3600)";
  }

  @Override
  String countSleepers() {
    return "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
  }

  @Override
  String numbers() {
    return "generate_series(1, 300000) AS seq";
  }

  @Test
  void everyTypeArrivesExactly() throws Exception {
    assertReads(
        "",
        """
        true | BOOLEAN | true
        (-32768)::int2 | SMALLINT | -32768
        9223372036854775807 | BIGINT | 9223372036854775807
        0.1::float4 | FLOAT | 0.1
        0.1::float8 + 0.2 | DOUBLE | 0.30000000000000004
        12.5::numeric(6,2) | DECIMAL(6,2) | 12.50
        12345678901234567890.123456789 | DECIMAL(38,9) | 12345678901234567890.123456789
        1::numeric(60,40) | DECIMAL(38,37) | 1.0000000000000000000000000000000000000
        'NaN'::numeric | DECIMAL(38,0) | null
        '1582-10-10'::date | DATE | 1582-10-10
        '0044-03-15 BC'::date | DATE | -0043-03-15
        'infinity'::date | DATE | infinity
        '23:59:59.000001'::time | TIME | 23:59:59.000001
        '2025-03-30 02:30:00.123456'::timestamp | TIMESTAMP | 2025-03-30T02:30:00.123456
        '2025-03-30 02:30:00+05:45'::timestamptz | TIMESTAMP WITH TIME ZONE | 2025-03-29T20:45:00Z
        '2025-03-30 23:30:00+00'::timestamptz::date | DATE | 2025-03-30
        interval '1 mon -1 day +02:00:00.5' | INTERVAL | 2512800.5
        interval '1 day -02:00:00' | INTERVAL | 79200
        '\\x00ff'::bytea | BLOB | 0x00ff
        'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'::uuid | UUID | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
        '{"a": 1}'::jsonb | VARCHAR | {"a": 1}
        '{"a": 1}'::jsonb ? 'a' | BOOLEAN | true
        ARRAY[1, NULL] | INTEGER[] | [1,null]
        ARRAY['a,b', 'NULL', ''''] | VARCHAR[] | ["a,b","NULL","'"]
        ARRAY[1.5, 22.25] | DECIMAL(38,2)[] | [1.50,22.25]
        $tag$:a;$tag$ | VARCHAR | :a;
        NULL::int4 | INTEGER | null
        """);
    assertThatThrownBy(() -> dbview("SELECT 1e40::numeric AS vast"))
        .hasMessageContainingAll("'vast'", "38 digits");
  }

  @Test
  void aTextIsBoundWhereItsTypeCannotBeTold() throws Exception {
    assertThat(lines(dbview("{{ set_placeholder('t', 'x') }} SELECT concat(:t, '%'), :t IS NULL")))
        .containsExactly("x%|false");
  }

  @Test
  void aConnectionThatTheServerEndedIsReplaced() throws Exception {
    assertThat(lines(dbview("SELECT 1"))).containsExactly("1");
    server.execute(
        "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE usename = 'ann'");

    assertThat(lines(dbview("SELECT 2"))).containsExactly("2");
  }
}
