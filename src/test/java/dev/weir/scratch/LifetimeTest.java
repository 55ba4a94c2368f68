package dev.weir.scratch;

import static dev.weir.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.access.Role;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Caller;
import dev.weir.tool.Doorkeeper;
import dev.weir.tool.Outcome;
import dev.weir.tool.Progress;
import dev.weir.tool.Toolbox;
import dev.weir.wiring.Door;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LifetimeTest {
  @TempDir Path folder;

  @Test
  void aTableExpiresSomeTimeAfterItsLastUse() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
    try (TestWeir weir = new TestWeir(folder, Map.of("scratch_expiry_seconds", "100"), now::get)) {
      Agent agent = weir.owner();
      String used = handle(agent, "SELECT 1");
      String unused = handle(agent, "SELECT 2");
      now.set(Instant.ofEpochSecond(60));
      agent.ask("describe_table", "{name: %s}", used);
      now.set(Instant.ofEpochSecond(120));

      assertThat(List.of(used, unused)).containsExactly("mcp_result_0", "mcp_result_1");
      assertThat(agent.ask("list_tables", "{}").findValuesAsString("table_name"))
          .containsExactly(used);
      assertThat(agent.refusal("run_sql", "{sql: %s}", "FROM " + unused))
          .contains("expired", unused, "Repeat the run_sql call");
    }
  }

  @Test
  void aFullQuotaEndsTheLeastRecentlyUsedAndRefusesWhatCannotFit() throws IOException {
    try (TestWeir weir = new TestWeir(folder, Map.of("scratch_disk", "4MB"))) {
      Agent agent = weir.owner();
      String twoOfWhichFit = "SELECT hash(range) FROM range(180000)";
      String first = handle(agent, twoOfWhichFit);
      String second = handle(agent, twoOfWhichFit);
      agent.ask("describe_table", "{name: %s}", first);
      String third = handle(agent, twoOfWhichFit);

      assertThat(agent.refusal("run_sql", "{sql: %s}", "FROM " + second))
          .contains("expired", "to make room");
      assertThat(agent.refusal("run_sql", "{sql: 'SELECT hash(range) FROM range(100000000000)'}"))
          .contains("quota_exceeded", "4 MB");
      assertThat(agent.ask("list_tables", "{}").findValuesAsString("table_name"))
          .containsExactly(first, third);
      try (Stream<Path> files = Files.walk(weir.weir().temp().path())) {
        assertThat(files.filter(file -> file.toString().endsWith(".duckdb"))).hasSize(2);
      }
    }
  }

  @Test
  void aHandleAndAllThatDerivesFromItEndWithItsGrant() {
    try (TestWeir weir = new TestWeir(folder)) {
      Agent agent = weir.owner();
      AtomicBoolean isGranted = new AtomicBoolean(true);
      Table table = new Rows(List.of(new Column("n", "BIGINT")), List.of(List.of(Value.of(1))));
      String handle =
          weir.weir()
              .scratch()
              .keep(agent.call(), table, Origin.of("preview_rows", isGranted::get));
      String unrelated = handle(agent, "SELECT 1");
      agent.ask("run_sql", "{sql: %s}", "CREATE TEMP VIEW seen AS FROM " + handle);
      agent.ask("run_sql", "{sql: 'CREATE TEMP TABLE copied AS FROM seen'}");
      agent.ask("run_sql", "{sql: 'SET VARIABLE kept = (FROM copied)'}");
      String derived = handle(agent, "SELECT getvariable('kept')");

      String pivoted = handle(agent, "PIVOT range(2) ON range IN (FROM " + handle + ")");

      isGranted.set(false);

      assertThat(agent.ask("list_tables", "{}").findValuesAsString("table_name"))
          .containsExactly(unrelated);
      for (String sql :
          List.of(
              "FROM " + handle,
              "FROM seen",
              "FROM copied",
              "SELECT getvariable('kept')",
              "FROM " + derived,
              "FROM " + pivoted)) {
        assertThat(agent.refusal("run_sql", "{sql: %s}", sql)).contains("ended with the access");
      }
    }
  }

  @Test
  void aUsersHandleIsNotReusedAfterARestart() {
    Caller ana;
    String before;
    try (TestWeir weir = new TestWeir(folder)) {
      Agent agent = weir.user("ana", Role.READER);
      ana = agent.call().caller();
      before = handle(agent, "SELECT 1");
    }
    try (TestWeir weir = new TestWeir(folder)) {
      Agent agent = weir.agent(ana, Door.HTTP);

      assertThat(agent.refusal("describe_table", "{name: %s}", before))
          .contains("expired", "Repeat the call");
      assertThat(handle(agent, "SELECT 2")).isNotEqualTo(before);
    }
  }

  @Test
  void tablesSurviveATimeOutACancelAndAKilledWorker() throws Exception {
    String endless = "SELECT count(*) FROM range(100000000000) WHERE hash(range) = 0";
    try (TestWeir weir = new TestWeir(folder, Map.of("call_timeout_seconds", "1"))) {
      Agent patient =
          new Agent(
              new Toolbox(
                  weir.owner().toolbox().listedFor(Caller.OWNER),
                  Doorkeeper.ABSENT,
                  Duration.ofMinutes(2)),
              weir.owner().call());
      patient.ask("run_sql", "{sql: 'CREATE TEMP TABLE large AS FROM range(10000)'}");
      patient.ask(
          "run_sql", "{sql: 'CREATE TEMP VIEW counted AS SELECT count(*) AS n FROM large'}");
      patient.ask("run_sql", "{sql: 'SET VARIABLE one = 1'}");
      Runnable assertIntact =
          () ->
              assertThat(
                      patient
                          .ask(
                              "run_sql",
                              "{sql: %s}",
                              "SELECT n + getvariable('one') AS n FROM counted")
                          .get("rows"))
                  .isEqualTo(json("[{n: 10001}]"));

      assertThat(weir.owner().refusal("run_sql", "{sql: %s}", endless))
          .startsWith("timeout: The call was stopped after 1 s");
      assertIntact.run();

      Thread caller = Thread.currentThread();
      assertThat(patient.watching(_ -> caller.interrupt()).refusal("run_sql", "{sql: %s}", endless))
          .startsWith("cancelled");
      assertIntact.run();

      assertThat(
              patient
                  .watching(_ -> weir.workers().forEach(ProcessHandle::destroyForcibly))
                  .refusal("run_sql", "{sql: %s}", endless))
          .startsWith("worker_lost");
      assertIntact.run();
    }
  }

  @Test
  void callsThatRaceForANameNeverLoseATableOrSeeAnError() throws Exception {
    try (TestWeir weir =
            new TestWeir(folder, Map.of("query_slots", "1", "query_wait_seconds", "100"));
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Function<String, Callable<Outcome>> call =
          sql -> () -> weir.owner().attempt("run_sql", "{sql: %s}", sql);
      List<Future<Outcome>> creates =
          threads.invokeAll(
              Collections.nCopies(4, call.apply("CREATE TEMP TABLE t AS FROM range(6000)")));
      assertThat(creates)
          .map(Future::resultNow)
          .filteredOn(Outcome.Answer.class::isInstance)
          .hasSize(1);

      for (int round = 0; round < 5; round++) {
        List<Future<Outcome>> both =
            threads.invokeAll(
                List.of(
                    call.apply("CREATE OR REPLACE TEMP TABLE t AS FROM range(6000)"),
                    call.apply("SELECT count(*) AS n FROM t")));
        assertThat(both.getLast().resultNow().toString()).contains("{\"n\":6000}");
      }
    }
  }

  @Test
  void aLongCallReportsDuckDbsProgress() {
    try (TestWeir weir = new TestWeir(folder)) {
      String numbers = handle(weir.owner(), "FROM range(1000000)");
      Thread caller = Thread.currentThread();
      Progress stopOnceUnderWay =
          fraction -> {
            if (fraction > 0 && fraction < 1) {
              caller.interrupt();
            }
          };

      assertThat(
              weir.owner()
                  .watching(stopOnceUnderWay)
                  .refusal(
                      "run_sql",
                      "{sql: %s}",
                      "SELECT max(sha256(repeat(range::VARCHAR, 300))) FROM " + numbers))
          .startsWith("cancelled");
    }
  }

  private static String handle(Agent agent, String sql) {
    return agent.ask("run_sql", "{sql: %s}", sql).get("table_handle").asString();
  }
}
