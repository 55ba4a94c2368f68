package dev.weir.grids;

import com.google.common.math.LongMath;
import com.google.common.primitives.ImmutableIntArray;
import dev.weir.grids.io.FileCode;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.Arrays;

/// The shape of an array and of its chunks, checked against our limits before anything of that size
/// is allocated.
public record Layout(ImmutableIntArray shape, ImmutableIntArray chunkShape, CellType type) {
  private static final int MOST_DIMENSIONS = 16;
  private static final int LONGEST_AXIS = 1 << 24;
  private static final long MOST_STEPS = 2L * LONGEST_AXIS + (1 << 20);
  private static final int MOST_SIDE_CELLS = 1 << 24;
  private static final long LARGEST_CHUNK = 1L << 30;

  public static Layout of(String name, long[] shape, long[] chunkShape, CellType type) {
    if (shape.length != chunkShape.length
        || Arrays.stream(shape).anyMatch(size -> size < 0)
        || Arrays.stream(chunkShape).anyMatch(size -> size < 1)) {
      throw Refusal.of(
          FileCode.CORRUPT_FILE,
          "'%s' declares the shape %s in chunks of %s.",
          name,
          Arrays.toString(shape),
          Arrays.toString(chunkShape));
    }
    if (shape.length > MOST_DIMENSIONS
        || Arrays.stream(shape).anyMatch(size -> size > LONGEST_AXIS)
        || Arrays.stream(shape).sum() > MOST_STEPS) {
      throw Refusal.of(
          CommonCode.TOO_LARGE,
          "'%s' declares the shape %s. A grid may have %d dimensions, each of %,d steps,"
              + " and %,d steps in all.",
          name,
          Arrays.toString(shape),
          MOST_DIMENSIONS,
          LONGEST_AXIS,
          MOST_STEPS);
    }
    if (Arrays.stream(chunkShape).reduce(type.bytes(), LongMath::saturatedMultiply)
        > LARGEST_CHUNK) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "'%s' declares chunks of %s, which exceed 1 GB.",
              name,
              Arrays.toString(chunkShape))
          .next("Write it with smaller chunks or tiles.");
    }
    return new Layout(narrow(shape), narrow(chunkShape), type);
  }

  private static ImmutableIntArray narrow(long[] sizes) {
    return ImmutableIntArray.copyOf(Arrays.stream(sizes).mapToInt(Math::toIntExact));
  }

  /// For an array that is read on the side, as a mask or a further scene is. Memory is reserved
  /// only for the `main` array's chunks, so these must be small or no larger.
  public void requireModestChunks(String name, Layout main) {
    if (cellsPerChunk() > Math.max(MOST_SIDE_CELLS, main.cellsPerChunk())) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "'%s' declares chunks of %s, which exceed %,d cells and those of the grid that it"
                  + " serves.",
              name,
              chunkShape,
              MOST_SIDE_CELLS)
          .next("Write it with smaller chunks or tiles.");
    }
  }

  public int rank() {
    return shape.length();
  }

  public int cellsPerChunk() {
    return chunkStride(-1);
  }

  /// The uncompressed size of a full chunk, as stored.
  public int chunkBytes() {
    return cellsPerChunk() * type.bytes();
  }

  /// The most that a chunk may take in a file. Compression can make noise larger: LZW by half.
  public int largestStoredChunk() {
    return chunkBytes() + chunkBytes() / 2 + 4096;
  }

  /// How far apart neighbours along a dimension lie in a chunk.
  public int chunkStride(int dimension) {
    int stride = 1;
    for (int later = dimension + 1; later < rank(); later++) {
      stride *= chunkShape.get(later);
    }
    return stride;
  }

  /// The place of a chunk among all, last dimension fastest.
  public long position(int[] chunk) {
    long position = 0;
    for (int dimension = 0; dimension < rank(); dimension++) {
      position = position * chunksAlong(dimension) + chunk[dimension];
    }
    return position;
  }

  public int chunksAlong(int dimension) {
    return Math.ceilDiv(shape.get(dimension), chunkShape.get(dimension));
  }
}
