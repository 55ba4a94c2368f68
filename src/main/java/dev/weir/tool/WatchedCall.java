package dev.weir.tool;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A call that runs on a thread of its own while the request's thread watches it. So an interrupt
/// never reaches a connection, and progress, which the watcher sends, cannot follow the result.
public final class WatchedCall {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(250);
  private static final int LOOKS_PER_PROGRESS = 2;

  private static final ScopedValue<WatchedCall> CURRENT = ScopedValue.newInstance();

  private final Call call;
  private final Executor threads;
  private final BooleanSupplier hasHungUp;
  private volatile double fractionDone;
  private @Nullable Refusal whyStopped;
  private @Nullable Future<?> running;

  WatchedCall(
      Caller caller, Map<String, String> headers, Executor threads, BooleanSupplier hasHungUp) {
    this.threads = threads;
    this.hasHungUp = hasHungUp;
    call = new Call(caller, fraction -> fractionDone = fraction, headers);
  }

  /// The call that this thread runs, if it came through a door.
  public static Optional<WatchedCall> current() {
    return CURRENT.isBound() ? Optional.of(CURRENT.get()) : Optional.empty();
  }

  public Caller caller() {
    return call.caller();
  }

  /// Runs the work to its end, or refuses once it is stopped. `progress` is given strictly rising
  /// percentages, on this thread.
  public <T> T run(Function<Call, T> work, DoubleConsumer progress) {
    Future<T> result = start(() -> ScopedValue.where(CURRENT, this).call(() -> work.apply(call)));
    try {
      return watch(result, progress);
    } finally {
      // Sending progress fails when the client has gone, and the work must not go on unwatched.
      result.cancel(true);
    }
  }

  private <T> T watch(Future<T> result, DoubleConsumer progress) {
    double reported = 0;
    for (long looks = 1; ; looks++) {
      try {
        return result.get(LOOK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {

        if (hasHungUp.getAsBoolean()) {
          stop();
        } else if (looks % LOOKS_PER_PROGRESS == 0) {
          reported = percentAfter(reported);
          progress.accept(reported);
        }
      } catch (ExecutionException e) {
        throw e.getCause() instanceof Refusal refusal ? refusal : new IllegalStateException(e);
      } catch (CancellationException _) {
        throw whyStopped();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw TimeLimit.cancelled();
      }
    }
  }

  /// Clients give up on a silent call, and progress must rise, so work that reports none still
  /// creeps towards 100.
  private double percentAfter(double reported) {
    double measured = Math.min(99, Math.round(fractionDone * 10_000) / 100.0);
    return measured > reported ? measured : reported + (100 - reported) / 10_000;
  }

  private synchronized <T> Future<T> start(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    running = task;
    if (whyStopped != null) {
      task.cancel(false);
    } else {
      threads.execute(task);
    }
    return task;
  }

  synchronized Refusal whyStopped() {
    return whyStopped == null ? TimeLimit.cancelled() : whyStopped;
  }

  /// Interrupts the call, or keeps it from starting.
  public void stop() {
    stop(TimeLimit.cancelled());
  }

  /// The same, where the caller is to be told another reason.
  public synchronized void stop(Refusal reason) {
    whyStopped = reason;
    if (running != null) {
      running.cancel(true);
    }
  }
}
