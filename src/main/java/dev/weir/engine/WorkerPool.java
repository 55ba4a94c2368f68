package dev.weir.engine;

import dev.weir.config.TempFolder;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps workers warm between calls, and replaces those that are lost or bloated. The slots bound
/// how many there are.
final class WorkerPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

  private final List<Path> readOnlyFolders;
  private final TempFolder temp;
  private final long mostResident;
  private final Set<Worker> all = new HashSet<>();

  /// The most recently used first.
  private final Deque<Worker> idle = new ArrayDeque<>();

  private boolean isClosed;

  WorkerPool(List<Path> readOnlyFolders, TempFolder temp, long mostResident) {
    this.readOnlyFolders = readOnlyFolders;
    this.temp = temp;
    this.mostResident = mostResident;
  }

  /// An idle worker, by preference one that has served this sandbox, or else a new one.
  synchronized Worker take(Sandbox sandbox) throws IOException {
    List<Path> readable = readable();
    idle.stream().filter(worker -> !worker.isFitFor(readable)).toList().forEach(this::discard);
    Worker warm =
        idle.stream()
            .filter(worker -> worker.instances().has(sandbox))
            .findFirst()
            .orElse(idle.peek());
    if (warm == null) {
      return start();
    }
    idle.remove(warm);
    return warm;
  }

  synchronized void giveBack(Worker worker) {
    if (!isClosed && worker.isFitFor(readable()) && worker.resident() <= mostResident) {
      idle.push(worker);
    } else {
      discard(worker);
      warmUp();
    }
  }

  /// Makes sure that one worker is up or on its way.
  synchronized void warmUp() {
    if (idle.isEmpty() && !isClosed) {
      try {
        idle.push(start());
      } catch (IOException e) {
        LOG.warn("Could not start a worker: {}", e.toString());
      }
    }
  }

  private Worker start() throws IOException {
    if (isClosed) {
      throw Refusal.of(CommonCode.CANCELLED, "Weir is shutting down.");
    }
    Worker worker = new Worker(readable(), temp.path());
    all.add(worker);
    return worker;
  }

  /// The warehouse may be made after the first worker has started.
  private List<Path> readable() {
    return readOnlyFolders.stream().filter(Files::isDirectory).toList();
  }

  private void discard(Worker worker) {
    idle.remove(worker);
    all.remove(worker);
    worker.stop();
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    List.copyOf(all).forEach(this::discard);
  }
}
