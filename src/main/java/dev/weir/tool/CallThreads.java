package dev.weir.tool;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// The threads on which a door's calls run. A caller's further calls queue behind its own, and
/// never behind another caller's. When that queue is full, they are refused.
public final class CallThreads {
  private static final int THREADS_PER_CALLER = 64;
  private static final int CALLS_PER_CALLER = 1024;
  private static final Duration IDLE_THREAD_LIFE = Duration.ofSeconds(30);
  private static final Duration TIME_TO_UNWIND = Duration.ofSeconds(1);

  /// Platform threads, as tools compute and call native code, which would hold up virtual ones. All
  /// callers share them, so there are only as many as calls have lately run at once.
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_THREAD_LIFE.toSeconds(),
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          DeepStack.threads().name("call-", 1).daemon().factory());

  /// By the id of each caller that has a call running.
  private final Map<String, Lane> lanes = new HashMap<>();

  private static final class Lane {
    final Queue<Runnable> waiting = new ArrayDeque<>();
    int running;
  }

  /// A call that has yet to start. See [Call] for the headers.
  public WatchedCall prepare(
      Caller caller, Map<String, String> headers, BooleanSupplier hasHungUp) {
    return new WatchedCall(caller, headers, task -> start(caller.id(), task), hasHungUp);
  }

  /// Interrupts the calls, and gives them a moment to clear up after themselves.
  public void stop() throws InterruptedException {
    synchronized (this) {
      lanes.values().forEach(lane -> lane.waiting.forEach(CallThreads::cancel));
      List<Runnable> _ = threads.shutdownNow();
    }
    boolean _ = threads.awaitTermination(TIME_TO_UNWIND.toMillis(), TimeUnit.MILLISECONDS);
  }

  private void start(String caller, Runnable task) {
    if (mayStart(caller, task)) {
      try {
        threads.execute(() -> runFrom(caller, task));
      } catch (RejectedExecutionException _) {
        cancel(task);
      }
    }
  }

  private synchronized boolean mayStart(String caller, Runnable task) {
    Lane lane = lanes.computeIfAbsent(caller, _ -> new Lane());
    if (lane.running == THREADS_PER_CALLER && !threads.isShutdown()) {
      lane.waiting.removeIf(waiting -> ((Future<?>) waiting).isCancelled());
      if (lane.running + lane.waiting.size() == CALLS_PER_CALLER) {
        throw Refusal.of(
                CommonCode.BUSY, "You have %,d calls running or waiting.", CALLS_PER_CALLER)
            .next("Try again when some have been answered.");
      }
      lane.waiting.add(task);
      return false;
    }
    lane.running++;
    return true;
  }

  private void runFrom(String caller, Runnable first) {
    for (Runnable task = first; task != null; task = next(caller)) {
      task.run();
      // One call's cancel must not reach the next.
      boolean _ = Thread.interrupted();
    }
  }

  private synchronized @Nullable Runnable next(String caller) {
    Lane lane = requireNonNull(lanes.get(caller));
    Runnable task = lane.waiting.poll();
    if (task == null && --lane.running == 0) {
      lanes.remove(caller);
    }
    return task;
  }

  private static void cancel(Runnable task) {
    ((Future<?>) task).cancel(false);
  }
}
