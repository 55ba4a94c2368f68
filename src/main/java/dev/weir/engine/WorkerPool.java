package dev.weir.engine;

import dev.weir.config.TempFolder;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps workers warm between calls, and replaces those that are lost or bloated. The slots bound
/// how many there are.
final class WorkerPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

  /// How long a user's file stays open after its last use.
  private static final Duration LOAN = Duration.ofMillis(500);

  private final Confinement confinement;
  private final TempFolder temp;
  private final long mostResident;
  private final Request.Budget budget;
  private final Map<Worker, List<Confinement.Grant>> all = new HashMap<>();

  /// The most recently used first.
  private final Deque<Worker> idle = new ArrayDeque<>();

  private boolean isClosed;
  private boolean isWatchingLoans;

  WorkerPool(
      List<Path> readOnlyFolders, TempFolder temp, long mostResident, Request.Budget budget) {
    this.confinement = new Confinement(readOnlyFolders);
    this.budget = budget;
    this.temp = temp;
    this.mostResident = mostResident;
  }

  /// An idle worker, by preference one that has served this sandbox, or else a new one.
  synchronized Worker take(Sandbox sandbox) throws IOException {
    allow(sandbox.files());
    List<Confinement.Grant> needed = confinement.neededFor(sandbox);
    idle.stream().filter(worker -> !isFit(worker, needed)).toList().forEach(this::discard);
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
    if (!isClosed && worker.isFit() && worker.resident() <= mostResident) {
      idle.push(worker);
      returnBorrowed(worker);
      if (!isWatchingLoans && isBorrowing()) {
        isWatchingLoans = true;
        Thread.ofVirtual().name("loans").start(this::watchLoans);
      }
    } else {
      discard(worker);
      warmUp();
    }
  }

  synchronized void allow(List<Path> files) {
    confinement.add(files);
  }

  /// A worker's confinement is fixed, so it is of no use once more has to be read.
  private boolean isFit(Worker worker, List<Confinement.Grant> needed) {
    return worker.isFit() && all.getOrDefault(worker, List.of()).containsAll(needed);
  }

  private boolean isBorrowing() {
    return idle.stream().anyMatch(worker -> !worker.instances().borrowing(Duration.ZERO).isEmpty());
  }

  /// Workers that are at work meanwhile are looked at when they come back.
  private synchronized void watchLoans() {
    try {
      while (isBorrowing()) {
        wait(LOAN.toMillis() / 2);
        List.copyOf(idle).forEach(this::returnBorrowed);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      isWatchingLoans = false;
    }
  }

  private void returnBorrowed(Worker worker) {
    try {
      worker.returnBorrowed(LOAN, budget);
    } catch (InterruptedException _) {
      discard(worker);
      Thread.currentThread().interrupt();
    } catch (QueryFailure | Refusal e) {
      LOG.debug("A worker could not give up a file", e);
      discard(worker);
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
    List<Confinement.Grant> grants = confinement.all();
    Worker worker = new Worker(grants.stream().map(Confinement.Grant::path).toList(), temp.path());
    all.put(worker, grants);
    return worker;
  }

  private void discard(Worker worker) {
    idle.remove(worker);
    all.remove(worker);
    worker.stop();
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    List.copyOf(all.keySet()).forEach(this::discard);
  }
}
