package dev.weir.access.audit;

import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps the audit trail. Records are written in batches, so a call never waits for the disk, and a
/// kill loses the last second's.
public final class Audit implements AutoCloseable {
  public static final Setting<Integer> DAYS =
      Setting.integer("audit_days", "For how many days a call's record is kept.", 90, 1, 36_500);

  private static final Logger LOG = LoggerFactory.getLogger(Audit.class);
  private static final Duration BATCH_DELAY = Duration.ofSeconds(1);
  private static final int LARGEST_BATCH = 5_000;

  /// Reached only while the control database cannot be written.
  private static final int MOST_WAITING = 200_000;

  private static final int STRANGERS_EACH_SECOND = 2;

  /// A call that has ended. See [AuditRecord].
  ///
  /// @param action one of a fixed set, as it is also a label of the metrics
  public record Ended(
      Caller caller,
      String door,
      String action,
      Map<String, String> objects,
      String outcome,
      OptionalLong rows,
      Duration taken) {}

  private final Store store;
  private final Duration life;
  private final InstantSource clock;
  private final CallCounts counts = new CallCounts();
  private final BlockingQueue<AuditRecord> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
  private final List<AuditRecord> batch = new ArrayList<>();
  private final AtomicBoolean isDue = new AtomicBoolean();
  private final AtomicLong lost = new AtomicLong();
  private final Deque<Instant> latestStrangers = new ArrayDeque<>();
  private boolean isClosed;

  public Audit(Store store, Settings settings, InstantSource clock) {
    this.store = store;
    this.life = Duration.ofDays(settings.get(DAYS));
    this.clock = clock;
  }

  public void record(Ended call) {
    Map<String, String> objects = new LinkedHashMap<>(call.objects());
    objects.replaceAll(Subjects::storable);
    AuditRecord record =
        new AuditRecord(
            clock.instant(),
            Subjects.storable(call.caller().id()),
            Subjects.storable(call.caller().name()),
            call.door(),
            call.action(),
            objects,
            call.outcome(),
            call.rows(),
            call.taken().toNanos() / 1000);
    counts.add(record);
    // The owner's reading of a plain folder must not put a workspace in it.
    if (call.caller() instanceof Caller.Owner && !store.exists()) {
      return;
    }
    if (!waiting.offer(record)) {
      lost.incrementAndGet();
    }
    flushSoon();
  }

  /// For a request that proved no caller. Few are kept, so that nobody can fill the disk without a
  /// key.
  public void recordStranger(Ended call) {
    Instant now = clock.instant();
    synchronized (latestStrangers) {
      latestStrangers.removeIf(then -> !then.plusSeconds(1).isAfter(now));
      if (latestStrangers.size() == STRANGERS_EACH_SECOND) {
        return;
      }
      latestStrangers.add(now);
    }
    record(call);
  }

  /// All that was recorded until now can be found in it.
  public AuditTable table() {
    flush();
    return new AuditTable(store);
  }

  public CallCounts counts() {
    return counts;
  }

  /// How many records found no room to wait in.
  public long lost() {
    return lost.get();
  }

  private void flushSoon() {
    if (isDue.compareAndSet(false, true)) {
      CompletableFuture.delayedExecutor(
              BATCH_DELAY.toMillis(),
              TimeUnit.MILLISECONDS,
              task -> Thread.ofPlatform().name("audit").daemon().start(task))
          .execute(this::flush);
    }
  }

  private synchronized void flush() {
    isDue.set(false);
    try {
      while (!isClosed && (!batch.isEmpty() || waiting.drainTo(batch, LARGEST_BATCH) > 0)) {
        new AuditTable(store).add(batch, clock.instant().minus(life));
        batch.clear();
      }
    } catch (StoreException | UncheckedIOException | Refusal e) {
      LOG.warn("The audit trail cannot be written now: {}", e.getMessage());
    }
  }

  @Override
  public synchronized void close() {
    flush();
    isClosed = true;
  }
}
