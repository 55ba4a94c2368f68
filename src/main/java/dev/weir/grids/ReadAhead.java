package dev.weir.grids;

import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.FileCode;
import dev.weir.grids.io.Parallel;
import dev.weir.grids.io.Prefetch;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/// Fetches a remote grid's chunks a batch ahead of their decoding.
public final class ReadAhead implements AutoCloseable {
  private static final int BATCH_BYTES = 32 << 20;
  private static final int BATCH_CHUNKS = 256;

  private final ChunkSource source;
  private final List<int[]> chunks;
  private final int batchSize;
  private final Map<Integer, FutureTask<Boolean>> batches = new ConcurrentHashMap<>();

  public ReadAhead(ChunkSource source, Layout layout, List<int[]> chunks) {
    this.source = source;
    this.chunks = chunks;
    batchSize = Math.clamp(BATCH_BYTES / layout.chunkBytes(), 1, BATCH_CHUNKS);
  }

  /// Waits for the batch that holds this position.
  public void await(int position) throws IOException, InterruptedException {
    if (!source.isRemote()) {
      return;
    }
    int batch = position / batchSize;
    FutureTask<Boolean> needed = batches.computeIfAbsent(batch, this::start);
    if ((batch + 1L) * batchSize < chunks.size()) {
      batches.computeIfAbsent(batch + 1, this::start);
    }
    try {
      needed.get();
    } catch (ExecutionException e) {
      // Decoding meets the same damage, and can name the chunk.
      boolean isDamage =
          e.getCause() instanceof Damaged
              || (e.getCause() instanceof Refusal refusal
                  && refusal.code() == FileCode.CORRUPT_FILE);
      if (!isDamage) {
        throw Parallel.rethrow(e);
      }
    }
  }

  private FutureTask<Boolean> start(int batch) {
    List<int[]> wanted =
        chunks.subList(batch * batchSize, Math.min(chunks.size(), (batch + 1) * batchSize));
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              Prefetch.fetch(
                  Parallel.map(wanted, source::extents).stream().flatMap(List::stream).toList());
              return true;
            });
    Thread.startVirtualThread(task);
    return task;
  }

  @Override
  public void close() {
    batches.values().forEach(batch -> batch.cancel(true));
  }
}
