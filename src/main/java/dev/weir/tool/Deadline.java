package dev.weir.tool;

import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// Interrupts the thread that set it, unless it is closed in time.
public final class Deadline implements AutoCloseable {
  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, Thread.ofPlatform().name("deadlines").daemon().factory());

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final Thread thread = Thread.currentThread();
  private final ScheduledFuture<?> alarm;
  private boolean isClosed;
  private boolean hasPassed;

  public Deadline(Duration limit) {
    alarm = TIMER.schedule(this::pass, limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  public synchronized boolean hasPassed() {
    return hasPassed;
  }

  private synchronized void pass() {
    if (!isClosed) {
      hasPassed = true;
      thread.interrupt();
    }
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    alarm.cancel(false);
    if (hasPassed) {
      // Our own interrupt must not reach whatever this thread does next.
      boolean _ = Thread.interrupted();
    }
  }
}
