package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weir.testing.TestWeir;
import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
  private static final Call CALL = Call.by(Caller.OWNER);
  private static final Sql ENDLESS =
      Sql.of("SELECT count(*) FROM range(100000000000) WHERE hash(range) = 0");

  @TempDir Path folder;

  @Test
  void aCallWaitsForASlotAndIsThenToldThatTheyAreBusy() throws Exception {
    try (TestWeir weir =
        new TestWeir(folder, Map.of("query_slots", "1", "query_wait_seconds", "0.05"))) {
      Engine engine = weir.weir().engine();
      try (Slots.Slot _ = engine.slots().take(Workload.QUERY)) {
        assertThatThrownBy(() -> engine.open(CALL, Sandbox.EMPTY, Workload.PREVIEW))
            .hasMessageContaining("Preview slots are busy");
        assertThatThrownBy(() -> engine.open(CALL, Sandbox.EMPTY, Workload.QUERY))
            .hasMessageContaining("Query slots are busy");
      }
      assertThat(scalar(engine, Sandbox.EMPTY, "SELECT 1")).isEqualTo("1");
    }
  }

  @Test
  void aWorkerStaysWarmAndOneThatDiesWhileIdleCostsNothing() throws Exception {
    try (TestWeir weir = new TestWeir(folder)) {
      Engine engine = weir.weir().engine();
      for (int sandbox = 0; sandbox < 9; sandbox++) {
        assertThat(scalar(engine, Sandbox.of(folder.resolve("s" + sandbox)), "SELECT " + sandbox))
            .isEqualTo(Integer.toString(sandbox));
      }
      assertThat(weir.workers()).hasSize(1);

      ProcessHandle worker = weir.workers().getFirst();
      worker.destroyForcibly();
      worker.onExit().join();

      assertThat(scalar(engine, Sandbox.EMPTY, "SELECT 2")).isEqualTo("2");
    }
  }

  @Test
  void aCancelThatDoesNotTakeKillsTheWorker() throws Exception {
    try (TestWeir weir = new TestWeir(folder)) {
      Engine engine = weir.weir().engine();
      Thread caller = Thread.currentThread();
      ProcessHandle worker;
      try (Session session = engine.open(CALL, Sandbox.EMPTY, Workload.QUERY)) {
        worker = weir.workers().getFirst();
        Sql oneLongScalarCall =
            Sql.of("SELECT levenshtein(repeat('a', 400000), repeat('b', 400000))");
        Duration idle = processorTime(worker);
        Thread.startVirtualThread(
            () -> {
              await()
                  .atMost(Duration.ofMinutes(1))
                  .until(() -> processorTime(worker).minus(idle).toMillis() > 700);
              caller.interrupt();
            });
        assertThatThrownBy(() -> session.execute(oneLongScalarCall))
            .isInstanceOf(InterruptedException.class);
      }

      assertThat(worker.isAlive()).isFalse();
      assertThat(scalar(engine, Sandbox.EMPTY, "SELECT 3")).isEqualTo("3");
    }
  }

  @Test
  void aQueryPastItsMemoryFailsAlone() throws Exception {
    try (TestWeir weir =
        new TestWeir(folder, Map.of("query_memory", "32MB", "query_spill", "1MB"))) {
      Engine engine = weir.weir().engine();

      assertThatThrownBy(
              () -> scalar(engine, Sandbox.EMPTY, "SELECT len(list(range)) FROM range(100000000)"))
          .hasMessageContaining("more memory");
      assertThat(scalar(engine, Sandbox.EMPTY, "SELECT 4")).isEqualTo("4");
    }
  }

  @Test
  void theKernelBoundsAddressSpaceAndProcessorTime() throws Exception {
    assumeTrue(Libc.IS_LINUX);
    Worker worker = new Worker(List.of(), folder);
    try {
      open(worker, List.of());
      Request.Budget tight = new Request.Budget(2L << 30, 0);
      Sql hugeText = Sql.of("SELECT length(repeat('a', 3000000000))");

      assertThatThrownBy(
              () ->
                  worker.ask(
                      new Request.Run(0, hugeText, 1, 100, new Request.Budget(2L << 30, 60)),
                      Progress.IGNORED))
          .hasMessageContaining("more memory");
      assertThatThrownBy(
              () -> worker.ask(new Request.Run(0, ENDLESS, 1, 100, tight), Progress.IGNORED))
          .hasMessageContaining("processor time");
    } finally {
      worker.stop();
    }
  }

  @Test
  void landlockHoldsEvenWhereDuckDbWouldAllowEverything() throws Exception {
    assumeTrue(Landlock.version() > 0);
    Path warehouse = Files.createDirectory(folder.resolve("warehouse"));
    Path table = Files.writeString(warehouse.resolve("table.csv"), "n\n1\n");
    Path secret = Files.writeString(folder.resolve(".env"), "SECRET=1");
    Worker worker = new Worker(List.of(warehouse), Files.createDirectory(folder.resolve("temp")));
    try {
      open(worker, List.of(folder.toString(), "/proc"));

      assertThat(run(worker, "FROM '" + table + "'")).isEqualTo("1");
      assertThat(run(worker, "SELECT content::VARCHAR FROM read_blob('/proc/self/environ')"))
          .doesNotContain("PATH", "HOME", "AWS");
      assertThatThrownBy(() -> run(worker, "SELECT content FROM read_text('" + secret + "')"))
          .hasMessageContaining("Permission denied");
      assertThatThrownBy(() -> run(worker, "COPY (SELECT 2) TO '" + table + "'"))
          .hasMessageContaining("Permission denied");
      assertThat(table).hasContent("n\n1\n");
    } finally {
      worker.stop();
    }
  }

  @Test
  void closingEndsTheWorkersAndRemovesTheirFiles() throws Exception {
    List<ProcessHandle> workers;
    Path temp;
    try (TestWeir weir = new TestWeir(folder)) {
      assertThat(scalar(weir.weir().engine(), Sandbox.EMPTY, "SELECT 5")).isEqualTo("5");
      workers = weir.workers();
      temp = weir.weir().temp().path();
    }

    assertThat(workers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    assertThat(temp).doesNotExist();
    assertThat(folder).isEmptyDirectory();
  }

  private static Duration processorTime(ProcessHandle worker) {
    return worker.info().totalCpuDuration().orElseThrow();
  }

  private static void open(Worker worker, List<String> folders) throws InterruptedException {
    String spill = worker.folderOf(worker.instances().activate(Sandbox.EMPTY)).toString();
    worker.ask(
        new Request.Open(0, folders, List.of(), spill, 1L << 30, 1L << 30, 2), Progress.IGNORED);
  }

  private static String run(Worker worker, String sql) throws InterruptedException {
    return worker
        .ask(
            new Request.Run(0, Sql.of(sql), 1, 1 << 20, Workload.QUERY.budget(1L << 30, 2)),
            Progress.IGNORED)
        .rows()
        .cell(0, 0)
        .text();
  }

  private static String scalar(Engine engine, Sandbox sandbox, String sql)
      throws IOException, InterruptedException {
    try (Session session = engine.open(CALL, sandbox, Workload.QUERY)) {
      return session.query(Sql.of(sql), 1).rows().cell(0, 0).text();
    }
  }
}
