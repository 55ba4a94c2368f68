package dev.weir.engine;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/// Bounds how much heavy work runs at once. Callers wait their turn in order of arrival.
public final class Slots {
  /// A held slot.
  public interface Slot extends AutoCloseable {
    @Override
    void close();
  }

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

  public Slot take(Workload workload) throws InterruptedException {
    if (!free.tryAcquire(wait.toNanos(), TimeUnit.NANOSECONDS)) {
      throw Refusal.of(
              CommonCode.BUSY,
              "%s slots are busy: all %d stayed taken for %d s.",
              workload.slotName(),
              count,
              wait.toSeconds())
          .next("Try again shortly, with fewer calls at once.");
    }
    return free::release;
  }
}
