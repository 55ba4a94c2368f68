package dev.weir.grids.io;

import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.IntFunction;

/// A stretch of a file.
///
/// @param length for the whole file, the most that it may have
public record Extent(Resource file, Part part, long offset, int length) {
  public enum Part {
    WHOLE,
    RANGE,
    TAIL
  }

  public static Extent whole(Resource file, int limit) {
    return new Extent(file, Part.WHOLE, 0, limit);
  }

  public static Extent range(Resource file, long offset, int length) {
    return new Extent(file, Part.RANGE, offset, length);
  }

  public static Extent tail(Resource file, int length) {
    return new Extent(file, Part.TAIL, 0, length);
  }

  /// Its bytes, in the heap buffer that `allocator` gives for their number, or nothing if the file
  /// is not there.
  public Optional<ByteBuffer> read(IntFunction<ByteBuffer> allocator)
      throws IOException, InterruptedException {
    if (offset < 0 || length < 0 || end() < 0) {
      throw truncated();
    }
    return file.read(this, allocator);
  }

  long end() {
    return offset + length;
  }

  Refusal truncated() {
    return Refusal.of(
        FileCode.CORRUPT_FILE,
        "'%s' is cut short or damaged: it has no %d bytes at %s.",
        file.name(),
        length,
        part == Part.TAIL ? "its end" : "offset " + offset);
  }
}
