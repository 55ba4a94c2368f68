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
  Layout layout();

  /// What an absent chunk holds. Without it, the cells of one are missing.
  Optional<Number> fill();

  /// Whether the format itself takes a fill other than zero to mean missing.
  boolean masksFill();

  /// Whether other readers would take a fill of zero to mean missing too.
  boolean isZeroFillAmbiguous();

  /// A whole chunk, last dimension fastest, in a buffer that has its byte order.
  Optional<ByteBuffer> read(int[] chunk, Buffers buffers) throws IOException, InterruptedException;

  List<Extent> extents(int[] chunk) throws IOException, InterruptedException;

  boolean isRemote();
}
