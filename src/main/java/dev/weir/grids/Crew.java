package dev.weir.grids;

import dev.weir.grids.io.Parallel;
import dev.weir.tool.Progress;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The threads that share one piece of work. The first failure stops the others.
final class Crew {
  private final int count;
  private final Progress progress;
  private final Supplier<ChunkPool.Task> tasks;
  private final AtomicInteger next = new AtomicInteger();
  private final AtomicInteger done = new AtomicInteger();
  private final Thread caller = Thread.currentThread();
  private final Set<Thread> working = new HashSet<>();
  private @Nullable Throwable failure;

  Crew(int count, Progress progress, Supplier<ChunkPool.Task> tasks) {
    this.count = count;
    this.progress = progress;
    this.tasks = tasks;
  }

  /// Takes indices until none is left.
  void work() {
    if (!join()) {
      return;
    }
    try {
      ChunkPool.Task task = tasks.get();
      for (int index = next.getAndIncrement(); index < count; index = next.getAndIncrement()) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        task.run(index);
        progress.report((double) done.incrementAndGet() / count);
      }
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      stop(e);
    } finally {
      leave();
    }
  }

  /// Waits until no thread is at work, and throws the first failure.
  synchronized void finish() throws IOException, InterruptedException {
    while (!working.isEmpty()) {
      try {
        wait();
      } catch (InterruptedException e) {
        stop(e);
      }
    }
    if (failure != null) {
      throw Parallel.rethrow(new ExecutionException(failure));
    }
  }

  private synchronized boolean join() {
    return next.get() < count && working.add(Thread.currentThread());
  }

  private synchronized void leave() {
    working.remove(Thread.currentThread());
    notifyAll();
  }

  private synchronized void stop(Throwable cause) {
    if (failure == null) {
      failure = cause;
      next.set(count);
      working.stream().filter(thread -> !thread.equals(caller)).forEach(Thread::interrupt);
    }
  }
}
