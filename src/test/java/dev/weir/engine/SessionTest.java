package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.engine.Session.Expected;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest {
  private static final Call CALL = Call.by(Caller.OWNER);

  @TempDir Path folder;

  @Test
  void aWholeResultIsTheSameAtAnySizeAndOutlivesItsWorker() throws Exception {
    Sql rows =
        Sql.of(
            "SELECT range AS n, 'é' || range AS text, [range, NULL] AS list, (range /"
                + " 8)::DECIMAL(9,3) AS exact, CASE WHEN range % 2 = 0 THEN DATE '2024-01-01' +"
                + " range::INT END AS day");
    Table large;
    Table expected;
    try (TestWeir weir = new TestWeir(folder);
        Session session = weir.weir().engine().open(CALL, Sandbox.EMPTY, Workload.QUERY)) {
      for (int count : List.of(0, 1, 1000, 1001)) {
        assertThat(whole(session, Sql.of("%s FROM range(%s)", rows, Sql.number(count))).rowCount())
            .isEqualTo(count);
      }
      large = whole(session, Sql.of("%s FROM range(30000)", rows));
      expected = session.query(Sql.of("%s FROM range(30000)", rows), 30_000).rows();
    }

    assertThat(large.columns()).isEqualTo(expected.columns());
    assertThat(large.head(40_000)).isEqualTo(expected.head(40_000));
    assertThat(large.cell(29_999, 1)).isEqualTo(Value.of("é29999"));
  }

  private static Table whole(Session session, Sql sql) throws Exception {
    return session.whole(sql, Expected.MANY_ROWS);
  }

  @Test
  void bothWaysOfReadingGiveTheSameValues() throws Exception {
    List<String> columns =
        List.of(
            "n % 3 = 0",
            "(n % 100)::TINYINT",
            "(n % 30000)::SMALLINT",
            "(n % 2147483647)::INTEGER",
            "n",
            "n::HUGEINT * n * sign(n)",
            "(n / 7)::FLOAT",
            "[n / 7, 'nan'::DOUBLE, '-inf'::DOUBLE, -0.0::DOUBLE][1 + i % 4]",
            "(n % 999)::DECIMAL(3, 0) * 0.1",
            "(n % 99999999)::DECIMAL(9, 1)",
            "(n % 99999999999)::DECIMAL(18, 4)",
            "n::DECIMAL(30, 0) * 1234567.123456",
            "repeat('é😀' || chr(0), i % 5) || left(n::VARCHAR, i % 15)",
            "[DATE '1582-10-10' + (n % 900000)::INT, 'infinity', '-infinity'][1 + i % 3]",
            "[make_timestamp(n // 99), TIMESTAMP '1582-10-10 01:02:03.4', 'infinity',"
                + " '-infinity'][1 + i % 4]",
            "(['a', 'b'][1 + i % 2])::ENUM('a', 'b')",
            "to_json(n)");
    try (TestWeir weir = new TestWeir(folder);
        Session session = weir.weir().engine().open(CALL, Sandbox.EMPTY, Workload.QUERY)) {
      for (String column : columns) {
        Sql rows =
            Sql.of(
                "SELECT i, CASE WHEN i %s 11 > 0 THEN %s END AS c FROM (SELECT range AS i,"
                    + " (hash(range)::HUGEINT - 9223372036854775808)::BIGINT AS n FROM"
                    + " range(4500))",
                Sql.of("%"), Sql.of(column));
        Table byJdbc = session.whole(rows, Expected.FEW_ROWS);
        Table inChunks = whole(session, rows);

        assertThat(inChunks.columns()).isEqualTo(byJdbc.columns());
        assertThat(inChunks.head(5000)).as(column).hasSize(4500).isEqualTo(byJdbc.head(5000));
      }
    }
  }

  @Test
  void aFailureInALateRowFailsTheWholeResult() throws Exception {
    Sql rows = Sql.of("SELECT if(range < 2000000, 'fine', error('too late')) FROM range(2000001)");
    try (TestWeir weir = new TestWeir(folder);
        Session session = weir.weir().engine().open(CALL, Sandbox.EMPTY, Workload.QUERY)) {
      assertThatThrownBy(() -> whole(session, rows))
          .isInstanceOfSatisfying(
              QueryFailure.class, failure -> assertThat(failure.kind()).isEqualTo("invalid input"));
    }
  }

  @Test
  void aWholeResultIsBoundedByTheMemoryOfAQuery() throws Exception {
    try (TestWeir weir = new TestWeir(folder, Map.of("query_memory", "32MB"));
        Session session = weir.weir().engine().open(CALL, Sandbox.EMPTY, Workload.QUERY)) {
      assertThatThrownBy(() -> whole(session, Sql.of("SELECT repeat('x', 9000) FROM range(5000)")))
          .hasMessageContaining("more memory");
    }
  }

  @Test
  void aFixtureIsSetUpOnceForEachVersion() throws Exception {
    List<Integer> setUps = new ArrayList<>();
    try (TestWeir weir = new TestWeir(folder)) {
      for (int version : List.of(1, 1, 2, 2)) {
        try (Session session = weir.weir().engine().open(CALL, Sandbox.EMPTY, Workload.QUERY)) {
          session.ensure(
              new Fixture("t", version, Sql.of("DROP TABLE t"), Fixture.Tenure.UNTIL_REPLACED),
              () -> {
                setUps.add(version);
                session.execute(Sql.of("CREATE TABLE t AS SELECT %s", Sql.number(version)));
              });
          assertThat(whole(session, Sql.of("FROM t")).cell(0, 0)).isEqualTo(Value.of(version));
        }
      }
    }
    assertThat(setUps).containsExactly(1, 2);
  }

  @Test
  void aSandboxReadsItsFileAlsoOnceReplacedAndNothingBesideIt() throws Exception {
    Path file = Files.writeString(folder.resolve("data.txt"), "first");
    Path secret = Files.writeString(folder.resolve(".env"), "SECRET=1");
    Sandbox sandbox = new Sandbox(List.of(), List.of(file), "");
    try (TestWeir weir = new TestWeir(folder)) {
      Engine engine = weir.weir().engine();
      assertThat(content(engine, sandbox, file)).isEqualTo("first");

      Files.move(
          Files.writeString(folder.resolve("next.txt"), "second"),
          file,
          StandardCopyOption.ATOMIC_MOVE);

      assertThat(content(engine, sandbox, file)).isEqualTo("second");
      assertThatThrownBy(() -> content(engine, sandbox, secret)).isInstanceOf(QueryFailure.class);
      assertThatThrownBy(() -> content(engine, Sandbox.EMPTY, file))
          .isInstanceOf(QueryFailure.class);
    }
  }

  @Test
  void aBorrowedDatabaseIsGivenUpWhenIdle() throws Throwable {
    Path file = folder.resolve("user.duckdb");
    Sql attach = Sql.of("ATTACH %s AS theirs", Sql.literal(file.toString()));
    ThrowingRunnable write =
        () -> {
          try (Connection writer = DuckDb.open(Map.of())) {
            DuckDb.execute(writer, attach);
          }
        };
    write.run();
    try (TestWeir weir = new TestWeir(folder)) {
      Sandbox sandbox = new Sandbox(List.of(), List.of(file, Path.of(file + ".wal")), "");
      try (Session session = weir.weir().engine().open(CALL, sandbox, Workload.QUERY)) {
        session.ensure(
            new Fixture("theirs", 1, Sql.of("DETACH theirs"), Fixture.Tenure.WHILE_IN_USE),
            () -> session.execute(Sql.of("%s (READ_ONLY)", attach)));
        assertThatThrownBy(write::run).hasMessageContaining("lock");
      }

      await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(write);
      assertThat(weir.workers()).hasSize(1);
    }
  }

  private static String content(Engine engine, Sandbox sandbox, Path file) throws Exception {
    try (Session session = engine.open(CALL, sandbox, Workload.QUERY)) {
      Sql read = Sql.of("SELECT content FROM read_text(%s)", Sql.literal(file.toString()));
      return whole(session, read).cell(0, 0).text();
    }
  }
}
