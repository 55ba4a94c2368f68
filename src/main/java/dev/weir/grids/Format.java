package dev.weir.grids;

import dev.weir.grids.io.Resource;
import java.io.IOException;

/// A way of storing grids.
public interface Format {
  /// Decided from the name alone.
  boolean recognises(Resource file);

  default boolean makesMosaics() {
    return false;
  }

  Dataset open(Resource file, GridRequest request) throws IOException, InterruptedException;
}
