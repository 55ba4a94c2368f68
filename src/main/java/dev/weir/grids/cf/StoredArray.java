package dev.weir.grids.cf;

import dev.weir.grids.Layout;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.io.Extent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/// The chunks of an array, as their stored numbers. Many threads use it at once.
public interface StoredArray {
  /// Whether cells that equal the fill are missing, though no attribute says so.
  enum FillMeaning {
    DATA,
    /// NetCDF's default, which marks a cell that was never written unless `_FillValue` does.
    UNWRITTEN,
    MISSING_UNLESS_ZERO,
    /// The same, but other readers take even zero for missing.
    MISSING_UNLESS_ZERO_DISPUTED
  }

  Layout layout();

  /// What an absent chunk holds. Without it, the cells of one are missing.
  Optional<Number> fill();

  FillMeaning fillMeaning();

  /// A whole chunk, last dimension fastest, in a buffer that has its byte order.
  Optional<ByteBuffer> read(int[] chunk, Buffers buffers) throws IOException, InterruptedException;

  List<Extent> extents(int[] chunk) throws IOException, InterruptedException;

  boolean isRemote();
}
