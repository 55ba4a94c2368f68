package dev.weir.grids.stac;

import dev.weir.grids.Cells;
import dev.weir.grids.ChunkSource;
import dev.weir.grids.Grid;
import dev.weir.grids.Precision;
import dev.weir.grids.io.Extent;
import java.io.IOException;
import java.util.List;

/// A grid whose scale and offset stand in its catalogue, and not in its file.
record Rescaled(Grid stored, List<Item.Band> bands) implements ChunkSource {
  /// `bands` are one for all cells, or one for each step of the first dimension.
  static Grid of(Grid stored, List<Item.Band> bands) {
    return new Grid(
        stored.name(),
        stored.layout(),
        stored.axes(),
        stored.georeference(),
        Precision.DOUBLE,
        stored.units(),
        stored.missing(),
        stored.warnings(),
        new Rescaled(stored, bands));
  }

  @Override
  public void decode(int[] chunk, Cells into) throws IOException, InterruptedException {
    Cells cells = into.spareFor(stored);
    stored.decode(chunk, cells);
    int perBand = bands.size() == 1 ? into.count() : stored.chunkStride(0);
    int first = bands.size() == 1 ? 0 : chunk[0] * stored.chunkSize(0);
    for (int each = 0; each < into.count() / perBand && first + each < bands.size(); each++) {
      Item.Band band = bands.get(first + each);
      for (int cell = each * perBand; cell < (each + 1) * perBand; cell++) {
        into.set(cell, cells.get(cell) * band.scale() + band.offset());
      }
    }
  }

  @Override
  public List<Extent> extents(int[] chunk) throws IOException, InterruptedException {
    return stored.source().extents(chunk);
  }

  @Override
  public boolean isRemote() {
    return stored.source().isRemote();
  }
}
