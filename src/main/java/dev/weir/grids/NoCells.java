package dev.weir.grids;

import dev.weir.grids.io.Extent;
import java.util.List;
import java.util.Optional;

/// Stands for a search that found nothing: the whole globe, at no time.
final class NoCells implements ChunkSource {
  private NoCells() {}

  static Grid grid(String name, String reason) {
    return new Grid(
        name,
        Layout.of(name, new long[] {0, 1, 1}, new long[] {1, 1, 1}, CellType.FLOAT64),
        List.of(
            new Axis(
                "time",
                Axis.Role.TIME,
                Coordinates.Regular.counting(0, 0),
                false,
                Optional.of(TimeUnits.EPOCH_SECONDS)),
            new Axis(
                "lat",
                Axis.Role.Y,
                Coordinates.Regular.fromEdge(1, -90, 180),
                true,
                Optional.empty()),
            new Axis(
                "lon",
                Axis.Role.X,
                Coordinates.Regular.fromEdge(1, -180, 360),
                true,
                Optional.empty())),
        Georeference.declared(Optional.of(Crs.WGS84)),
        Precision.DOUBLE,
        Optional.empty(),
        List.of(),
        List.of(reason),
        new NoCells());
  }

  @Override
  public void decode(int[] chunk, Cells into) {
    into.clear();
  }

  @Override
  public List<Extent> extents(int[] chunk) {
    return List.of();
  }

  @Override
  public boolean isRemote() {
    return false;
  }
}
