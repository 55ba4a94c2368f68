package dev.weir.grids;

import dev.weir.tool.Call;
import java.io.IOException;

/// Counts the chunks that zonal statistics over some polygons would read. It takes its own slot.
@FunctionalInterface
public interface PolygonChunks {
  record Count(Grid grid, long chunks) {}

  Count count(Call call, GridRequest request, String polygons)
      throws IOException, InterruptedException;
}
