package dev.weir.grids.zonal;

import dev.weir.grids.Cells;

/// What one pass has gathered for one row of the answer, from some or all of that row's chunks.
abstract sealed class Tally permits Summary, Narrowing {
  private final int row;
  private int chunks = 1;

  Tally(int row) {
    this.row = row;
  }

  final int row() {
    return row;
  }

  /// How many chunks it has seen.
  final int chunks() {
    return chunks;
  }

  /// Takes in the plane of a decoded chunk that begins at `plane`.
  abstract void add(Weights weights, Cells cells, int plane);

  /// Takes in another tally of the same row and pass, which is spent by that.
  void absorb(Tally other) {
    chunks += other.chunks;
  }

  /// Hands over what it found, once it has seen all its chunks, and gives back its memory.
  abstract void report(Figures figures);
}
