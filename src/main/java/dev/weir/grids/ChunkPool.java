package dev.weir.grids;

import com.google.common.primitives.Longs;
import dev.weir.config.Setting;
import dev.weir.config.Settings;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Progress;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Runs grid work on all cores, within a budget of memory that all calls share.
///
/// The calling thread works too, and each slot has its own helpers, so a short call never queues
/// behind a long one. Interrupting the caller stops all of them, and none outlives the call.
public final class ChunkPool {
  public static final Setting<Long> MEMORY =
      Setting.bytes("grid_memory", "Memory for the chunks that all calls are decoding.", "512MB");

  private static final int KIBIBYTE_SHIFT = 10;

  /// One thread's share of some work.
  @FunctionalInterface
  public interface Task {
    void run(int index) throws IOException, InterruptedException;
  }

  /// One thread's use of decoded chunks. The cells are overwritten after it returns.
  @FunctionalInterface
  public interface Visitor {
    /// `position` is the chunk's place in the list that was given.
    void visit(int position, int[] chunk, Cells cells) throws IOException, InterruptedException;
  }

  /// Memory taken from the budget.
  public interface Reservation extends AutoCloseable {
    @Override
    void close();
  }

  private final int cores = Runtime.getRuntime().availableProcessors();
  private final ExecutorService helpers =
      Executors.newCachedThreadPool(Thread.ofPlatform().name("grid-", 1).daemon().factory());
  private final long budget;
  private final Semaphore freeKibibytes;

  public ChunkPool(Settings settings) {
    budget =
        Longs.min(
            settings.get(MEMORY),
            Runtime.getRuntime().maxMemory() / 2,
            (long) Integer.MAX_VALUE << KIBIBYTE_SHIFT);
    freeKibibytes = new Semaphore((int) (budget >> KIBIBYTE_SHIFT), true);
  }

  /// The most threads that work for one call.
  public int threads() {
    return cores;
  }

  /// Waits until this much of the budget is free. More than all of it is refused.
  public Reservation reserve(long bytes) throws InterruptedException {
    if (bytes > budget) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "That needs %,d MB at once, and grid work has %,d MB.",
              Math.ceilDiv(bytes, 1 << 20),
              budget >> 20)
          .next(
              "Use smaller chunks or ask for less, or have the operator raise %s, and the heap to"
                  + " twice that.",
              MEMORY.flag());
    }
    int kibibytes = (int) (bytes >> KIBIBYTE_SHIFT);
    // Calls that each hold some and want more would otherwise wait for one another.
    if (!freeKibibytes.tryAcquire(kibibytes, 30, TimeUnit.SECONDS)) {
      throw Refusal.of(CommonCode.BUSY, "Other calls are using the memory for grid work.")
          .next("Try again shortly.");
    }
    return () -> freeKibibytes.release(kibibytes);
  }

  /// Runs indices from 0 up to `count`, in about that order. Each thread asks `tasks` once.
  public void forEach(int count, Progress progress, Supplier<Task> tasks)
      throws IOException, InterruptedException {
    run(count, cores, progress, tasks);
  }

  /// Decodes each chunk once, for arithmetic. Each thread asks `visitors` once.
  public void forEachChunk(
      Grid grid, List<int[]> chunks, Progress progress, Supplier<Visitor> visitors)
      throws IOException, InterruptedException {
    forEachChunk(grid, chunks, progress, grid::newCells, visitors);
  }

  /// Decodes each chunk once, into cells that `room` makes for each thread.
  public void forEachChunk(
      Grid grid,
      List<int[]> chunks,
      Progress progress,
      Supplier<Cells> room,
      Supplier<Visitor> visitors)
      throws IOException, InterruptedException {
    if (chunks.isEmpty()) {
      return;
    }
    long perThread =
        (long) grid.cellsPerChunk() * grid.precision().bytes() + 2L * grid.chunkBytes();
    long free = (long) freeKibibytes.availablePermits() << KIBIBYTE_SHIFT;
    // Half stays free, or one call on many cores would leave the next no room.
    int threads = Math.clamp(free / 2 / perThread, 1, Math.min(cores, chunks.size()));
    try (Reservation _ = reserve(threads * perThread);
        ReadAhead ahead = new ReadAhead(grid.source(), grid.layout(), chunks)) {
      run(
          chunks.size(),
          threads,
          progress,
          () -> {
            Cells cells = room.get();
            Visitor visitor = visitors.get();
            return position -> {
              int[] chunk = chunks.get(position);
              ahead.await(position);
              grid.decode(chunk, cells);
              visitor.visit(position, chunk, cells);
            };
          });
    }
  }

  private void run(int count, int threads, Progress progress, Supplier<Task> tasks)
      throws IOException, InterruptedException {
    Crew crew = new Crew(count, progress, tasks);
    for (int helper = 1; helper < Math.min(threads, count); helper++) {
      helpers.execute(crew::work);
    }
    crew.work();
    crew.finish();
  }
}
