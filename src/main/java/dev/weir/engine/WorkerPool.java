package dev.weir.engine;

import com.google.common.util.concurrent.Uninterruptibles;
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
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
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
  private final Consumer<Worker> stop;
  private final Map<Worker, List<Confinement.Grant>> all = new HashMap<>();

  /// The most recently used first.
  private final Deque<Worker> idle = new ArrayDeque<>();

  /// Discarded under the lock, and stopped outside it, as that waits for a process and a disk.
  private final Queue<Worker> discarded = new ConcurrentLinkedQueue<>();

  private boolean isClosed;
  private boolean isWatchingLoans;

  WorkerPool(
      List<Path> readOnlyFolders,
      TempFolder temp,
      long mostResident,
      Request.Budget budget,
      Consumer<Worker> stop) {
    this.stop = stop;
    this.confinement = new Confinement(readOnlyFolders);
    this.budget = budget;
    this.temp = temp;
    this.mostResident = mostResident;
  }

  /// An idle worker, by preference one that has served this sandbox, or else a new one.
  Worker take(Sandbox sandbox) throws IOException {
    try {
      return choose(sandbox);
    } finally {
      stopDiscarded();
    }
  }

  private synchronized Worker choose(Sandbox sandbox) throws IOException {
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

  void giveBack(Worker worker) {
    keepIf(worker, worker.isFit() && worker.resident() <= mostResident && returnsBorrowed(worker));
    stopDiscarded();
  }

  private synchronized void keepIf(Worker worker, boolean isUsable) {
    if (!isClosed && isUsable) {
      idle.push(worker);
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
  private void watchLoans() {
    boolean goesOn = true;
    while (goesOn) {
      Uninterruptibles.sleepUninterruptibly(LOAN.dividedBy(2));
      goesOn = returnLoans();
      stopDiscarded();
    }
  }

  /// Returns whether to go on. It keeps the lock while a worker closes a file, so that a call gets
  /// that warm worker rather than a new one.
  private synchronized boolean returnLoans() {
    idle.stream().filter(worker -> !returnsBorrowed(worker)).toList().forEach(this::discard);
    isWatchingLoans = isBorrowing();
    return isWatchingLoans;
  }

  private boolean returnsBorrowed(Worker worker) {
    try {
      worker.returnBorrowed(LOAN, budget);
      return true;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } catch (QueryFailure | Refusal e) {
      LOG.debug("A worker could not give up a file", e);
    }
    return false;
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
    discarded.add(worker);
  }

  private void stopDiscarded() {
    for (Worker worker = discarded.poll(); worker != null; worker = discarded.poll()) {
      stop.accept(worker);
      forget(worker);
    }
  }

  private synchronized void forget(Worker worker) {
    all.remove(worker);
  }

  /// Also waits for the workers that another thread is stopping.
  @Override
  public void close() {
    List<Worker> left;
    synchronized (this) {
      isClosed = true;
      idle.clear();
      left = List.copyOf(all.keySet());
    }
    left.forEach(stop);
  }
}
