package dev.weir.engine;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Bounds how much heavy work runs at once. Callers wait their turn in order of arrival.
public final class Slots {
  /// A held slot.
  public interface Slot extends AutoCloseable {
    @Override
    void close();
  }

  private static final ScopedValue<Boolean> IS_IMPATIENT = ScopedValue.newInstance();

  private final Semaphore free;
  private final int count;
  private final Duration wait;

  public Slots(int count, Duration wait) {
    this.free = new Semaphore(count, true);
    this.count = count;
    this.wait = wait;
  }

  public int count() {
    return count;
  }

  public int busy() {
    return count - free.availablePermits();
  }

  public int waiting() {
    return free.getQueueLength();
  }

  /// Runs work that is refused at once, should it need a slot when none is free.
  public static <T> T withoutWaiting(Supplier<T> work) {
    return ScopedValue.where(IS_IMPATIENT, true).call(work::get);
  }

  public Slot take(Workload workload) throws InterruptedException {
    boolean waits = !IS_IMPATIENT.isBound();
    if (!free.tryAcquire(waits ? wait.toNanos() : 0, TimeUnit.NANOSECONDS)) {
      throw Refusal.of(
              CommonCode.BUSY,
              "%s slots are busy: all %d %s.",
              workload.slotName(),
              count,
              waits ? "stayed taken for " + wait.toSeconds() + " s" : "are taken")
          .next("Try again shortly, with fewer calls at once.");
    }
    return free::release;
  }
}
