package dev.weir.tool;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/// The threads on which a door's calls run. A caller's further calls queue behind its own, and
/// never behind another caller's.
public final class CallThreads {
  private static final int THREADS_PER_CALLER = 64;
  private static final Duration IDLE_THREAD_LIFE = Duration.ofSeconds(30);
  private static final Duration TIME_TO_UNWIND = Duration.ofSeconds(1);

  private final Map<String, ThreadPoolExecutor> pools = new ConcurrentHashMap<>();

  /// A call that has yet to start. See [Call] for the headers.
  public WatchedCall prepare(
      Caller caller, Map<String, String> headers, BooleanSupplier hasHungUp) {
    return new WatchedCall(
        caller, headers, pools.computeIfAbsent(caller.id(), _ -> newPool()), hasHungUp);
  }

  /// Interrupts the calls, and gives them a moment to clear up after themselves.
  public void stop() throws InterruptedException {
    List<ThreadPoolExecutor> stopping = List.copyOf(pools.values());
    pools.clear();
    for (ThreadPoolExecutor pool : stopping) {
      pool.shutdownNow().forEach(waiting -> ((Future<?>) waiting).cancel(false));
    }
    long end = System.nanoTime() + TIME_TO_UNWIND.toNanos();
    for (ThreadPoolExecutor pool : stopping) {
      boolean _ = pool.awaitTermination(end - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }

  /// Platform threads, as tools compute and call native code, which would hold up virtual ones.
  private static ThreadPoolExecutor newPool() {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            THREADS_PER_CALLER,
            THREADS_PER_CALLER,
            IDLE_THREAD_LIFE.toSeconds(),
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().name("call-", 1).daemon().factory());
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
