package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.weir.tool.DeepStack;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs chores while no call needs a worker. A call that arrives stops the chore and then gets its
/// warm worker, so it waits a few milliseconds rather than share the processor.
public final class Pauses {
  private static final Logger LOG = LoggerFactory.getLogger(Pauses.class);
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(50);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final int MOST_WAITING = 16;

  /// A chore that waits for a server may not notice its interruption.
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(1);

  /// Chores may run this long in one go, and after that for a quarter of the time.
  private static final Duration ALLOWANCE = Duration.ofSeconds(30);

  private static final int SHARE_OF_TIME = 4;

  /// Work that nobody waits for. After an interruption it is run again.
  @FunctionalInterface
  public interface Chore {
    void run() throws IOException, InterruptedException;

    /// Whether `other` is no longer worth doing, now that this one is wanted.
    default boolean outdates(Chore other) {
      return false;
    }
  }

  /// The newest first.
  private final Deque<Chore> waiting = new ArrayDeque<>();

  private @Nullable Thread runner;
  private boolean isWorking;
  private boolean wasStopped;
  private long stopsBy;
  private boolean isClosed;
  private int calls;
  private long quietSince = System.nanoTime();

  /// When all the time that chores have taken will have been earned back.
  private long paidOffAt = System.nanoTime();

  /// It doubles with each interruption, so a busy server wastes little on work it cannot finish.
  private Duration pause = SHORTEST_PAUSE;

  /// The oldest chore is dropped when too many wait.
  public synchronized void offer(Chore chore) {
    waiting.removeIf(chore::outdates);
    waiting.addFirst(chore);
    if (waiting.size() > MOST_WAITING) {
      waiting.removeLast();
    }
    if (runner == null && !isClosed) {
      runner = DeepStack.threads().name("chores").daemon().start(this::work);
    }
    notifyAll();
  }

  /// For a call that needs no worker: it ends the pause too, but does not wait for the chore to
  /// stop.
  public synchronized void postpone() {
    stopChore();
    quietSince = System.nanoTime();
  }

  /// Whether no chore waits or runs.
  public synchronized boolean isDone() {
    return waiting.isEmpty() && !isWorking;
  }

  /// Returns once no chore runs, or one has had its time to stop. What it gives must be run when
  /// the call no longer needs a worker.
  synchronized Runnable makeWay() throws InterruptedException {
    if (Thread.currentThread().equals(runner)) {
      return () -> {};
    }
    calls++;
    try {
      stopChore();
      while (isWorking && stopsBy - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, stopsBy - System.nanoTime());
      }
    } catch (InterruptedException e) {
      leave();
      throw e;
    }
    return this::leave;
  }

  private synchronized void leave() {
    calls--;
    quietSince = System.nanoTime();
    if (calls == 0 && !waiting.isEmpty()) {
      notifyAll();
    }
  }

  /// A second interruption would cut short the cancel, and cost the worker.
  private void stopChore() {
    if (isWorking && !wasStopped) {
      wasStopped = true;
      stopsBy = System.nanoTime() + TIME_TO_STOP.toNanos();
      requireNonNull(runner).interrupt();
    }
  }

  private void work() {
    for (Chore chore = next(); chore != null; chore = next()) {
      long start = System.nanoTime();
      boolean isFinished = false;
      try {
        chore.run();
        isFinished = true;
      } catch (IOException
          | InterruptedException
          | RuntimeException
          | StackOverflowError
          | OutOfMemoryError e) {
        LOG.debug("A chore ended early", e);
      } finally {
        end(chore, isFinished, start);
      }
    }
  }

  private synchronized @Nullable Chore next() {
    try {
      while (!isClosed) {
        long now = System.nanoTime();
        long left =
            Math.max(
                quietSince + pause.toNanos() - now,
                paidOffAt - SHARE_OF_TIME * ALLOWANCE.toNanos() - now);
        if (calls > 0 || waiting.isEmpty()) {
          wait();
        } else if (left > 0) {
          TimeUnit.NANOSECONDS.timedWait(this, left);
        } else {
          isWorking = true;
          return waiting.removeFirst();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  private synchronized void end(Chore chore, boolean isFinished, long start) {
    paidOffAt =
        start + Math.max(0, paidOffAt - start) + SHARE_OF_TIME * (System.nanoTime() - start);
    if (wasStopped && !isFinished) {
      waiting.addFirst(chore);
      pause = Comparators.min(pause.multipliedBy(2), LONGEST_PAUSE);
    } else {
      pause = SHORTEST_PAUSE;
    }
    boolean _ = Thread.interrupted();
    wasStopped = false;
    isWorking = false;
    notifyAll();
  }

  void close() {
    Thread stopping;
    synchronized (this) {
      isClosed = true;
      stopChore();
      notifyAll();
      stopping = runner;
    }
    if (stopping != null) {
      Uninterruptibles.joinUninterruptibly(stopping, TIME_TO_STOP);
    }
  }
}
