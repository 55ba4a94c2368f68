package dev.weir.datasets;

import static java.util.Objects.requireNonNull;

import dev.weir.datasets.project.Environment;
import dev.weir.engine.EngineCode;
import dev.weir.table.Table;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/// Remembers results, dropping the least recently used, and runs identical work once while it is in
/// flight.
///
/// The work runs on the thread of whoever asked first, so cancelling that call stops it. Those who
/// waited then start again, and one of them takes over. Failures are shared, but not remembered.
final class ResultCache {
  interface Work {
    Table run() throws IOException, InterruptedException;
  }

  /// @param serial differs for each run, so it can key what is derived from this one
  record Entry(Table table, long bytes, long serial, Instant expiry) {}

  private final Environment.CacheLimits limits;
  private final long mostBytes;
  private final InstantSource clock;
  private final SequencedMap<Object, Entry> entries = new LinkedHashMap<>();
  private final Map<Object, CompletableFuture<Optional<Entry>>> flights = new ConcurrentHashMap<>();
  private final AtomicLong serials = new AtomicLong();
  private long bytes;

  ResultCache(Environment.CacheLimits limits, long mostBytes, InstantSource clock) {
    this.limits = limits;
    this.mostBytes = mostBytes;
    this.clock = clock;
  }

  Entry get(Object key, Work work) throws IOException, InterruptedException {
    Optional<Entry> entry = remembered(key);
    while (entry.isEmpty()) {
      CompletableFuture<Optional<Entry>> own = new CompletableFuture<>();
      CompletableFuture<Optional<Entry>> earlier = flights.putIfAbsent(key, own);
      entry = earlier == null ? Optional.of(lead(key, work, own)) : follow(earlier);
    }
    return entry.get();
  }

  synchronized void clear() {
    entries.clear();
    bytes = 0;
  }

  private Entry lead(Object key, Work work, CompletableFuture<Optional<Entry>> flight)
      throws IOException, InterruptedException {
    Optional<Entry> entry = Optional.empty();
    try {
      // Another flight may have ended since we last looked.
      entry = remembered(key);
      if (entry.isEmpty()) {
        Table table = work.run();
        entry =
            Optional.of(
                new Entry(
                    table,
                    table.bytes(),
                    serials.incrementAndGet(),
                    clock.instant().plus(limits.lifetime())));
        remember(key, entry.get());
      }
      return entry.get();
    } catch (Refusal refusal) {
      if (!Thread.currentThread().isInterrupted() && !isAboutThisRun(refusal)) {
        flight.completeExceptionally(refusal);
      }
      throw refusal;
    } finally {
      flights.remove(key);
      flight.complete(entry);
    }
  }

  /// Rather than about the work, which may well succeed for the next caller.
  private static boolean isAboutThisRun(Refusal refusal) {
    return refusal.code() == CommonCode.CANCELLED
        || refusal.code() == CommonCode.BUSY
        || refusal.code() == EngineCode.WORKER_LOST;
  }

  /// Empty if the leader gave up.
  private static Optional<Entry> follow(CompletableFuture<Optional<Entry>> flight)
      throws InterruptedException {
    try {
      return flight.get();
    } catch (ExecutionException e) {
      throw (Refusal) requireNonNull(e.getCause());
    }
  }

  private synchronized Optional<Entry> remembered(Object key) {
    Entry entry = entries.get(key);
    if (entry == null || !clock.instant().isBefore(entry.expiry())) {
      return Optional.empty();
    }
    entries.putLast(key, entry);
    return Optional.of(entry);
  }

  private synchronized void remember(Object key, Entry entry) {
    Entry expired = entries.putLast(key, entry);
    bytes += entry.bytes() - (expired == null ? 0 : expired.bytes());
    // The newest stays however large it is, or each of its pages would run the models again.
    while (entries.size() > limits.size() || (bytes > mostBytes && entries.size() > 1)) {
      bytes -= requireNonNull(entries.pollFirstEntry()).getValue().bytes();
    }
  }
}
