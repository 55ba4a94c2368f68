package dev.weir.tool;

import static dev.weir.tool.CommonCode.CANCELLED;
import static dev.weir.tool.CommonCode.INTERNAL;
import static dev.weir.tool.CommonCode.TIMEOUT;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Runs a caller's work for so long at most. However the work fails, what comes out is a [Refusal]
/// that the caller may read.
public record TimeLimit(Duration length) {
  private static final Logger LOG = LoggerFactory.getLogger(TimeLimit.class);

  @FunctionalInterface
  public interface Work<T> {
    T run() throws IOException, InterruptedException;
  }

  /// Runs on this thread, and interrupting it cancels the work. `name` is for the log.
  public <T> T run(String name, Work<T> work) {
    try (Deadline deadline = new Deadline(length)) {
      try {
        return work.run();
      } catch (IOException
          | InterruptedException
          | RuntimeException
          | StackOverflowError
          | OutOfMemoryError e) {
        throw deadline.hasPassed() ? timedOut() : explain(name, e);
      }
    }
  }

  static Refusal cancelled() {
    return Refusal.of(CANCELLED, "The call was cancelled.");
  }

  private Refusal timedOut() {
    return Refusal.of(TIMEOUT, "The call was stopped after %d s.", length.toSeconds())
        .next("Ask for less: add a filter, or split the question.");
  }

  private static Refusal explain(String name, Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    if (Thread.currentThread().isInterrupted() || isInterruption(failure)) {
      return WatchedCall.current().map(WatchedCall::whyStopped).orElseGet(TimeLimit::cancelled);
    }
    if (DiskFull.isCauseOf(failure)) {
      LOG.error("A disk is full, so {} failed", name);
      return DiskFull.refusal();
    }
    String incident = UUID.randomUUID().toString().substring(0, 8);
    LOG.error("Incident {} in {}", incident, name, failure);
    return Refusal.of(INTERNAL, "Weir failed to answer, through no fault of the request.")
        .next("Its operator can find incident %s in the log.", incident);
  }

  private static boolean isInterruption(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof InterruptedException
            || failure instanceof ClosedByInterruptException
            || failure.getClass() == InterruptedIOException.class
            || isInterruption(failure.getCause()));
  }
}
