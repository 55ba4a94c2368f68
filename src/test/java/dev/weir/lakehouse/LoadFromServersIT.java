package dev.weir.lakehouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.DatabaseServer;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadFromServersIT {
  @Test
  void postgresKeepsItsTypesAndItsPassword(@TempDir Path folder) throws Exception {
    try (DatabaseServer server = DatabaseServer.postgres();
        Desk desk = new Desk(folder)) {
      server.execute(
          """
          CREATE SCHEMA main; SET search_path = main;
          CREATE TYPE mood AS ENUM ('ok');
          CREATE TABLE "Kinds" (a serial, b int8, c numeric(9,2), d numeric, e float4, f float8, g bool,
            h date, i time, j timestamp, k timestamptz, l uuid, m bytea, n char(4), "o""p" text, q int[],
            r jsonb, s mood, t money, u numeric);
          INSERT INTO "Kinds" VALUES (1, -9223372036854775808, 1.5, 12345678901234567890.123, 0.1,
            0.1::float8 + 0.2, true, '1582-10-10', '10:00:00.000001', '2024-03-31 02:30', '2024-01-01 00:30+01',
            '00000000-0000-0000-0000-000000000001', '\\x005c22', 'ab', E' NULL\\t"é', '{1,NULL}', '{"x": 1}',
            'ok', 1234.5, 'NaN');
          INSERT INTO "Kinds" (a, "o""p") VALUES (2, '');
          CREATE TABLE many (n int, t text) PARTITION BY HASH (n);
          CREATE TABLE many_0 PARTITION OF many FOR VALUES WITH (MODULUS 1, REMAINDER 0);
          INSERT INTO many SELECT n, md5(n::text) FROM generate_series(1, 50000) n;
          CREATE TABLE public.odd AS SELECT 'infinity'::date AS d;
          """);
      String uri = server.uri(DatabaseServer.PASSWORD);

      WeirProcess.Finished loaded = desk.run("load", uri);
      assertThat(loaded.err()).contains("'public.odd': Row 1, column 'd': 'infinity'", "1 of 3");
      assertThat(loaded.out()).contains("main.many_0 (a view or a partition)");
      assertThat(desk.table("kinds"))
          .containsExactly(
              "a:int|b:long|c:decimal(9, 2)|d:decimal(38,"
                  + " 3)|e:float|f:double|g:boolean|h:date|i:time|j:timestamp|k:timestamptz|l:uuid|m:binary|n:string|o\"p:string|q:string|r:string|s:string|t:decimal(18,"
                  + " 2)|u:string",
              "1|-9223372036854775808|1.50|12345678901234567890.123|0.1|0.30000000000000004|true|1582-10-10|10:00:00.000001|2024-03-31T02:30:00|2023-12-31T23:30:00Z|00000000-0000-0000-0000-000000000001|0x005c22|ab|"
                  + " NULL\t\"é|[1,null]|{\"x\": 1}|ok|1234.50|NaN",
              "2" + "|NULL".repeat(13) + "|" + "|NULL".repeat(5));
      assertThat(
              desk.lake.scan(
                  "many", Set.of("n"), Expressions.alwaysTrue(), "SELECT sum(n) FROM (%s)"))
          .containsExactly("" + server.number("SELECT sum(n) FROM many"));
      desk.output("load", uri, "--from=public.odd", "--type=d=string", "--table=odd");

      server.execute("DELETE FROM many WHERE n > 1");
      assertThat(refresh(desk, Map.of()).err()).contains("set PGPASSWORD");
      assertThat(refresh(desk, Map.of("PGPASSWORD", DatabaseServer.PASSWORD)).out())
          .contains("main.kinds in lake is up to date", "Reloaded main.many in lake: 1 row");
      assertThat(
              loaded.out()
                  + loaded.err()
                  + desk.output("refresh", "--list")
                  + desk.complaint("load", server.uri("s3cr-wrong"))
                  + stored(folder))
          .contains("127.0.0.1")
          .doesNotContain("s3cr");
    }
  }

  @Test
  void mysqlKeepsItsTypesAndItsPassword(@TempDir Path folder) throws Exception {
    try (DatabaseServer server = DatabaseServer.mariadb();
        Desk desk = new Desk(folder)) {
      server.execute(
          """
          SET sql_mode = '', time_zone = '+02:00';
          CREATE TABLE kinds (a tinyint(1), b int unsigned, c bigint unsigned, d decimal(9,2), e decimal(60,3),
            f float, g double, h bit(1), i date, j datetime(6), k timestamp NULL, l time, m time, n year,
            o varbinary(9), p text, q enum('ok'), r int(5) zerofill, s json, t blob);
          INSERT INTO kinds VALUES (2, 4294967295, 18446744073709551615, 1.5, 7, 1.2345678, 0.1E0 + 0.2E0, 1,
            '0000-00-00', '2024-03-31 02:30:00.000001', '2024-01-01 01:00', '10:30', '-100:00', 2024, x'005c',
            ' é😀', 'ok', 7, '[1]', x'ff');
          """);

      assertThat(desk.output("load", server.uri(DatabaseServer.PASSWORD)))
          .contains("dates of zeros", "lengths of time");
      assertThat(desk.table("kinds"))
          .containsExactly(
              "a:int|b:long|c:decimal(20, 0)|d:decimal(9, 2)|e:decimal(18,"
                  + " 3)|f:float|g:double|h:boolean|i:date|j:timestamp|k:timestamptz|l:time|m:string|n:int|o:binary|p:string|q:string|r:long|s:string|t:binary",
              "2|4294967295|18446744073709551615|1.50|7.000|1.2345678|0.30000000000000004|true|NULL|2024-03-31T02:30:00.000001|2023-12-31T23:00:00Z|10:30:00|-100:00:00|2024|0x005c|"
                  + " é😀|ok|7|[1]|0xff");

      server.execute("DELETE FROM kinds");
      assertThat(refresh(desk, Map.of("MYSQL_PWD", DatabaseServer.PASSWORD)).out())
          .contains("0 rows");
      assertThat(stored(folder)).contains("127.0.0.1").doesNotContain("s3cr");
    }
  }

  private static WeirProcess.Finished refresh(Desk desk, Map<String, String> environment)
      throws IOException, InterruptedException {
    ProcessBuilder process = new ProcessBuilder(WeirProcess.command("refresh", "-w", desk.folder));
    process.environment().putAll(environment);
    return WeirProcess.finish(process);
  }

  /// Every byte of the workspace. Read it last: closing a file drops this process's locks on it.
  private static String stored(Path folder) throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, ISO_8859_1));
      }
    }
    return all.toString();
  }
}
