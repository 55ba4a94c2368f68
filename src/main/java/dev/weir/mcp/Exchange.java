package dev.weir.mcp;

import dev.weir.tool.Call;
import dev.weir.tool.Caller;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Outcome;
import java.time.Duration;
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

/// One request, from its arrival to its reply.
///
/// A call runs on a thread of its own while the request's thread watches it. So an interrupt never
/// reaches a connection, and progress, which the watcher sends, cannot follow the result.
final class Exchange {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(250);
  private static final int LOOKS_PER_PROGRESS = 2;
  private static final Outcome CANCELLED =
      new Outcome.Refused(CommonCode.CANCELLED, "The call was cancelled.");

  private final Caller caller;
  private final Era era;
  private final Executor threads;
  private final BooleanSupplier hasHungUp;
  private volatile double fractionDone;
  private volatile boolean isWithdrawn;
  private boolean isStopped;
  private @Nullable Future<Outcome> work;

  Exchange(Caller caller, Era era, Executor threads, BooleanSupplier hasHungUp) {
    this.caller = caller;
    this.era = era;
    this.threads = threads;
    this.hasHungUp = hasHungUp;
  }

  Caller caller() {
    return caller;
  }

  Era era() {
    return era;
  }

  /// Runs the call to its end. `progress` is given strictly rising percentages, on this thread.
  Outcome run(Function<Call, Outcome> call, DoubleConsumer progress) throws ExecutionException {
    Future<Outcome> outcome =
        start(() -> call.apply(new Call(caller, fraction -> fractionDone = fraction)));
    double reported = 0;
    for (long looks = 1; ; looks++) {
      try {
        return outcome.get(LOOK_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
      } catch (TimeoutException _) {
        double percent = Math.min(100, Math.round(fractionDone * 10_000) / 100.0);
        if (hasHungUp.getAsBoolean()) {
          stop();
        } else if (looks % LOOKS_PER_PROGRESS == 0 && percent > reported) {
          progress.accept(percent);
          reported = percent;
        }
      } catch (CancellationException _) {
        return CANCELLED;
      } catch (InterruptedException _) {
        stop();
        Thread.currentThread().interrupt();
        return CANCELLED;
      }
    }
  }

  private synchronized Future<Outcome> start(Callable<Outcome> call) {
    FutureTask<Outcome> task = new FutureTask<>(call);
    work = task;
    if (isStopped) {
      task.cancel(false);
    } else {
      threads.execute(task);
    }
    return task;
  }

  /// Interrupts the call, or keeps it from starting.
  synchronized void stop() {
    isStopped = true;
    if (work != null) {
      work.cancel(true);
    }
  }

  /// Stops the call because the client wants no reply.
  void withdraw() {
    isWithdrawn = true;
    stop();
  }

  boolean isWithdrawn() {
    return isWithdrawn;
  }
}
