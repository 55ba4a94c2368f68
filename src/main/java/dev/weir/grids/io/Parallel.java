package dev.weir.grids.io;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/// Does work that mostly waits for servers, many items at a time.
public final class Parallel {
  private static final int AT_ONCE = 16;

  @FunctionalInterface
  public interface Step<T, R> {
    R apply(T item) throws IOException, InterruptedException;
  }

  private Parallel() {}

  /// The results in the order of the items. The first failure in that order stops the rest.
  public static <T, R> List<R> map(List<T> items, Step<T, R> step)
      throws IOException, InterruptedException {
    if (items.size() == 1) {
      return List.of(step.apply(items.getFirst()));
    }
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE, Thread.ofVirtual().factory());
    try {
      List<Future<R>> futures =
          items.stream().map(item -> threads.submit(() -> step.apply(item))).toList();
      List<R> results = new ArrayList<>();
      for (Future<R> future : futures) {
        results.add(future.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw rethrow(e);
    } finally {
      threads.shutdownNow();
    }
  }

  /// Throws what another thread threw. The result only lets the caller write `throw`.
  public static IllegalStateException rethrow(ExecutionException failure)
      throws IOException, InterruptedException {
    Throwable cause = requireNonNull(failure.getCause());
    Throwables.throwIfInstanceOf(cause, IOException.class);
    Throwables.throwIfInstanceOf(cause, InterruptedException.class);
    Throwables.throwIfUnchecked(cause);
    return new IllegalStateException(cause);
  }
}
