package dev.weir.grids.zarr;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.math.LongMath;
import com.google.common.primitives.ImmutableIntArray;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.weir.grids.Layout;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Extent;
import dev.weir.grids.io.Parallel;
import dev.weir.grids.io.Resource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import tools.jackson.databind.JsonNode;

/// Finds chunks inside shards, by the index of offsets and lengths at one end of each.
final class Shards {
  private static final int ENTRY = 2 * Long.BYTES;
  private static final int MOST_CHUNKS = 1 << 22;
  private static final long KEPT_BYTES = 128 << 20;
  private static final long ABSENT = -1;

  private record Shard(Resource file, Optional<ByteBuffer> index) {}

  private final Node node;
  private final Layout layout;
  private final int[] chunksPerShard;
  private final int indexSize;
  private final int storedIndexSize;
  private final boolean isIndexFirst;
  private final ZarrCodecs indexCodecs;
  private final Cache<ImmutableIntArray, Shard> shards;

  Shards(Node node, Layout layout, long[] shardShape, JsonNode settings) {
    this.node = node;
    this.layout = layout;
    Damaged.unless(shardShape.length == layout.rank(), "its shards and its chunks differ in rank");
    chunksPerShard = new int[layout.rank()];
    long count = 1;
    for (int dimension = 0; dimension < layout.rank(); dimension++) {
      int size = layout.chunkShape().get(dimension);
      Damaged.unless(
          shardShape[dimension] > 0 && shardShape[dimension] % size == 0,
          "its chunks do not divide its shards");
      count = LongMath.saturatedMultiply(count, shardShape[dimension] / size);
      chunksPerShard[dimension] = (int) (shardShape[dimension] / size);
    }
    if (count > MOST_CHUNKS) {
      throw node.unsupported("shards of more than " + MOST_CHUNKS + " chunks");
    }
    for (JsonNode codec : settings.path("index_codecs")) {
      if (!ZarrCodecs.name(codec).matches("bytes|crc32c")) {
        throw node.unsupported("the index codec '" + ZarrCodecs.name(codec) + "'");
      }
    }
    indexCodecs = ZarrCodecs.version3(node, settings.path("index_codecs"), new int[0], Long.BYTES);
    indexSize = (int) count * ENTRY;
    storedIndexSize = indexSize + Integer.BYTES * indexCodecs.stages().size();
    node.requireOneOf("index_location", settings.path("index_location"), "start", "end");
    isIndexFirst = settings.path("index_location").asString("").equals("start");
    shards =
        CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(KEPT_BYTES / (indexSize + 1024))
            .build();
  }

  /// Nothing if the shard is absent, or lacks this chunk.
  Optional<Extent> locate(int[] chunk) throws IOException, InterruptedException {
    int[] outer = new int[chunk.length];
    int entry = 0;
    for (int dimension = 0; dimension < chunk.length; dimension++) {
      outer[dimension] = chunk[dimension] / chunksPerShard[dimension];
      entry = entry * chunksPerShard[dimension] + chunk[dimension] % chunksPerShard[dimension];
    }
    Shard shard = shard(outer);
    if (shard.index().isEmpty()) {
      return Optional.empty();
    }
    long offset = shard.index().get().getLong(entry * ENTRY);
    long length = shard.index().get().getLong(entry * ENTRY + Long.BYTES);
    if (offset == ABSENT && length == ABSENT) {
      return Optional.empty();
    }
    Damaged.unless(
        offset >= 0 && length >= 0 && length <= layout.largestStoredChunk(),
        "its entry in the shard's index is absurd");
    return Optional.of(Extent.range(shard.file(), offset, (int) length));
  }

  private Shard shard(int[] index) throws IOException, InterruptedException {
    try {
      return shards.get(
          ImmutableIntArray.copyOf(index),
          () -> {
            Resource file = node.file(index);
            Extent extent =
                isIndexFirst
                    ? Extent.range(file, 0, storedIndexSize)
                    : Extent.tail(file, storedIndexSize);
            return new Shard(
                file,
                extent
                    .read(ByteBuffer::allocate)
                    .map(stored -> indexCodecs.undo(stored, indexSize, new Buffers())));
          });
    } catch (ExecutionException | UncheckedExecutionException e) {
      throw Parallel.rethrow(new ExecutionException(e.getCause()));
    }
  }
}
