package dev.weir.mcp;

import dev.weir.tool.Caller;
import io.modelcontextprotocol.modern.McpStdio;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/// The requests that await their replies, and the threads on which their calls run.
final class Exchanges {
  /// A caller's further calls queue behind its own, and never behind another caller's.
  private static final int THREADS_PER_CALLER = 64;

  private static final Duration IDLE_THREAD_LIFE = Duration.ofSeconds(30);

  private record Key(String caller, Object requestId) {
    static Key of(Caller caller, Object requestId) {
      return new Key(caller.id(), McpStdio.idKey(requestId));
    }
  }

  private final Map<Key, List<Exchange>> open = new HashMap<>();
  private final Map<String, ThreadPoolExecutor> threads = new HashMap<>();

  synchronized Exchange open(Caller caller, Object requestId, Era era, BooleanSupplier hasHungUp) {
    Exchange exchange =
        new Exchange(
            caller, era, threads.computeIfAbsent(caller.id(), _ -> newThreads()), hasHungUp);
    open.computeIfAbsent(Key.of(caller, requestId), _ -> new ArrayList<>()).add(exchange);
    return exchange;
  }

  synchronized void close(Exchange exchange, Object requestId) {
    open.computeIfPresent(
        Key.of(exchange.caller(), requestId),
        (_, namesakes) -> namesakes.remove(exchange) && namesakes.isEmpty() ? null : namesakes);
  }

  /// One user's agents all count their requests from 1, so an id that two of them are using cancels
  /// neither call.
  synchronized void withdraw(Caller caller, Object requestId) {
    List<Exchange> named = open.getOrDefault(Key.of(caller, requestId), List.of());
    if (named.size() == 1) {
      named.getFirst().withdraw();
    }
  }

  /// Stops every call, and gives them `patience` to clear up after themselves.
  void stopAll(Duration patience) throws InterruptedException {
    List<ThreadPoolExecutor> stopping;
    synchronized (this) {
      open.values().forEach(namesakes -> namesakes.forEach(Exchange::stop));
      stopping = List.copyOf(threads.values());
      threads.clear();
    }
    stopping.forEach(ThreadPoolExecutor::shutdown);
    long end = System.nanoTime() + patience.toNanos();
    for (ThreadPoolExecutor pool : stopping) {
      boolean _ = pool.awaitTermination(end - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }

  /// Platform threads, as tools compute and call native code, which would hold up virtual ones.
  private static ThreadPoolExecutor newThreads() {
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
