package dev.weir.engine;

import dev.weir.config.Settings;
import dev.weir.config.TempFolder;
import dev.weir.tool.Call;
import dev.weir.tool.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Where all SQL that an agent or a model wrote is run: in a slot, on a worker, in a [Sandbox].
///
/// ```java
/// try (Session session = engine.open(call, sandbox, Workload.QUERY)) {
///   return session.query(sql, 100).rows();
/// }
/// ```
public final class Engine implements AutoCloseable {
  /// Room for a worker's JVM and DuckDB's code, beside the memory of its queries.
  private static final long WORKER_OVERHEAD = 384L << 20;

  private final Slots slots;
  private final Slots parsing;
  private final WorkerPool workers;
  private final Pauses pauses = new Pauses();
  private final long memory;
  private final long spill;
  private final int threads;
  private final long mostScannedRows;
  private final Routing routing;

  /// `readOnlyFolders` hold all that any sandbox will name outside the temporary folder
  public Engine(Settings settings, List<Path> readOnlyFolders, TempFolder temp) {
    routing = new Routing(settings);
    memory = settings.get(EngineSettings.MEMORY);
    spill = settings.get(EngineSettings.SPILL);
    threads = settings.get(EngineSettings.THREADS);
    mostScannedRows = settings.get(EngineSettings.SCAN_ROWS);
    slots = new Slots(settings.get(EngineSettings.SLOTS), settings.get(EngineSettings.WAIT));
    parsing = new Slots(1, Duration.ofMinutes(1));
    workers =
        new WorkerPool(
            readOnlyFolders,
            temp,
            memory + WORKER_OVERHEAD,
            Workload.QUERY.budget(memory, threads),
            Worker::stop);
  }

  /// Starts a worker in the background, so that the first query does not wait for one.
  public void warmUp() {
    workers.warmUp();
  }

  /// Says early which files sandboxes will name, which spares the workers a restart.
  public void expect(List<Path> files) {
    workers.allow(files);
  }

  /// For heavy work that needs no worker.
  public Slots slots() {
    return slots;
  }

  public long mostScannedRows() {
    return mostScannedRows;
  }

  public Routing routing() {
    return routing;
  }

  public Pauses pauses() {
    return pauses;
  }

  /// Waits for a slot, which the session holds until it is closed.
  public Session open(Call call, Sandbox sandbox, Workload workload)
      throws IOException, InterruptedException {
    return open(take(slots, workload), call.progress(), sandbox, workload);
  }

  /// A session that reads no data, and so does not wait behind queries.
  public Session openForParsing() throws IOException, InterruptedException {
    return open(take(parsing, Workload.QUERY), Progress.IGNORED, Sandbox.EMPTY, Workload.PREVIEW);
  }

  /// A session on a worker of its own, which can write in `output` and ends with the session. It
  /// takes no slot, so the caller sees to it that there are few. Relative paths start from
  /// `directory`.
  public Session openToWrite(Call call, Sandbox inputs, Path output, Path directory)
      throws IOException, InterruptedException {
    Worker worker =
        new Worker(
            Stream.concat(inputs.folders().stream(), inputs.files().stream()).toList(),
            output,
            directory);
    Sandbox sandbox =
        new Sandbox(
            Stream.concat(inputs.folders().stream(), Stream.of(output)).toList(),
            inputs.files(),
            inputs.purpose());
    try {
      return new Session(
          worker,
          activate(worker, sandbox),
          Workload.BUILD.budget(memory, threads),
          memory,
          call.progress(),
          worker::stop);
    } catch (InterruptedException | RuntimeException e) {
      worker.stop();
      throw e;
    }
  }

  private Slots.Slot take(Slots from, Workload workload) throws InterruptedException {
    Runnable leave = pauses.makeWay();
    try {
      Slots.Slot slot = from.take(workload);
      return () -> {
        slot.close();
        leave.run();
      };
    } catch (InterruptedException | RuntimeException e) {
      leave.run();
      throw e;
    }
  }

  private Session open(Slots.Slot slot, Progress progress, Sandbox sandbox, Workload workload)
      throws IOException, InterruptedException {
    Worker worker = null;
    try {
      Worker taken = workers.take(sandbox);
      worker = taken;
      return new Session(
          taken,
          activate(taken, sandbox),
          workload.budget(memory, threads),
          memory,
          progress,
          () -> release(slot, taken));
    } catch (IOException | InterruptedException | RuntimeException e) {
      release(slot, worker);
      throw e;
    }
  }

  /// Only the active instance may hold much memory, so the others go when the worker has grown.
  private Instances.Instance activate(Worker worker, Sandbox sandbox) throws InterruptedException {
    Instances instances = worker.instances();
    OptionalInt stale = instances.evict(sandbox, worker.resident(), WORKER_OVERHEAD);
    while (stale.isPresent()) {
      worker.ask(new Request.Close(stale.getAsInt()), Progress.IGNORED);
      stale = instances.evict(sandbox, worker.resident(), WORKER_OVERHEAD);
    }
    boolean isOpen = instances.has(sandbox);
    Instances.Instance instance = instances.activate(sandbox);
    if (!isOpen) {

      try {
        worker.ask(
            new Request.Open(
                instance.id(),
                sandbox.folders().stream().map(Path::toString).toList(),
                sandbox.files().stream().map(Path::toString).toList(),
                worker.folderOf(instance).toString(),
                memory,
                spill,
                threads),
            Progress.IGNORED);
      } catch (InterruptedException | RuntimeException e) {
        instance.spoil();
        throw e;
      }
    }
    return instance;
  }

  private void release(Slots.Slot slot, @Nullable Worker worker) {
    try (slot) {
      if (worker != null) {
        workers.giveBack(worker);
      }
    }
  }

  @Override
  public void close() {
    pauses.close();
    workers.close();
  }
}
