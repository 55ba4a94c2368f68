package dev.weir.lakehouse.storage;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Runs work that waits on the network, so that interrupting the caller stops it. A socket ignores
/// an interrupt on a platform thread, and closes on a virtual one.
public final class Transfers {
  /// Enough to fill a fast link despite S3's latency.
  public static final int AT_ONCE = 16;

  /// Work that gives a result.
  @FunctionalInterface
  public interface Work<T> {
    T run() throws IOException, InterruptedException;
  }

  /// Work on one item.
  @FunctionalInterface
  public interface Action<T> {
    void accept(T item) throws IOException, InterruptedException;
  }

  private Transfers() {}

  /// For callers that Iceberg's interfaces leave no checked exception. A cancel leaves the thread
  /// interrupted.
  public static <T> T one(Work<T> work) {
    if (Thread.currentThread().isVirtual()) {
      return unchecked(work);
    }
    AtomicReference<@Nullable T> result = new AtomicReference<>();
    all(List.of(work), 1, only -> result.set(only.run()));
    return Objects.requireNonNull(result.get());
  }

  /// As [#each], with the exceptions of [#one].
  public static <T> void all(Collection<T> items, int atOnce, Action<T> action) {
    boolean _ =
        unchecked(
            () -> {
              each(items, atOnce, action);
              return true;
            });
  }

  private static <T> T unchecked(Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(new InterruptedIOException());
    }
  }

  /// The first failure stops the rest. However this ends, none of the work is still running.
  public static <T> void each(Collection<T> items, int atOnce, Action<T> action)
      throws IOException, InterruptedException {
    Queue<T> waiting = new ConcurrentLinkedQueue<>(items);
    int threads = Math.min(atOnce, items.size());
    try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
      CompletionService<Boolean> finished = new ExecutorCompletionService<>(executor);
      try {
        for (int thread = 0; thread < threads; thread++) {
          Future<Boolean> _ =
              finished.submit(
                  () -> {
                    for (T item = waiting.poll(); item != null; item = waiting.poll()) {
                      action.accept(item);
                    }
                    return true;
                  });
        }
        for (int thread = 0; thread < threads; thread++) {
          finished.take().get();
        }
      } catch (ExecutionException e) {
        Throwable cause = Objects.requireNonNull(e.getCause());
        Throwables.throwIfUnchecked(cause);
        Throwables.throwIfInstanceOf(cause, IOException.class);
        throw new InterruptedException();
      } finally {
        waiting.clear();
        executor.shutdownNow();
      }
    }
  }
}
