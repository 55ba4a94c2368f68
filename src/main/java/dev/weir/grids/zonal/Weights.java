package dev.weir.grids.zonal;

import dev.weir.grids.Cells;
import java.util.Arrays;

/// The cells of one tile that count towards one zone, by their position in a plane of a decoded
/// chunk.
///
/// Each has a *share*, which counts and sums use, and an *area*, which means and percentiles use.
/// Under `area_weighted` these are the covered part of the cell and that part's size. Otherwise
/// both are 1.
final class Weights {
  /// Cells with weights of their own.
  int partCount;

  int[] partOffsets = new int[0];
  double[] partShares = new double[0];
  double[] partAreas = new double[0];

  /// Stretches of a row whose cells have a share of 1 and one area, each [#runStride] after the
  /// last.
  int runCount;

  int[] runOffsets = new int[0];
  int[] runLengths = new int[0];
  double[] runAreas = new double[0];

  final int runStride;

  /// Takes each valid cell's value and area.
  @FunctionalInterface
  interface Sample {
    void add(double value, double area);
  }

  Weights(int runStride) {
    this.runStride = runStride;
  }

  boolean isEmpty() {
    return partCount + runCount == 0;
  }

  void clear() {
    partCount = 0;
    runCount = 0;
  }

  void addPart(int offset, double share, double area) {
    if (partCount == partOffsets.length) {
      takeParts(this, 2 * partCount + 64);
    }
    partOffsets[partCount] = offset;
    partShares[partCount] = share;
    partAreas[partCount++] = area;
  }

  void addRun(int offset, int length, double area) {
    if (runCount == runOffsets.length) {
      takeRuns(this, 2 * runCount + 64);
    }
    runOffsets[runCount] = offset;
    runLengths[runCount] = length;
    runAreas[runCount++] = area;
  }

  /// A copy with no spare room.
  Weights copy() {
    Weights copy = new Weights(runStride);
    copy.takeParts(this, partCount);
    copy.takeRuns(this, runCount);
    return copy;
  }

  /// About how much memory a [#copy] takes.
  long bytes() {
    return 160 + 20L * partCount + 16L * runCount;
  }

  private void takeParts(Weights source, int room) {
    partCount = source.partCount;
    partOffsets = Arrays.copyOf(source.partOffsets, room);
    partShares = Arrays.copyOf(source.partShares, room);
    partAreas = Arrays.copyOf(source.partAreas, room);
  }

  private void takeRuns(Weights source, int room) {
    runCount = source.runCount;
    runOffsets = Arrays.copyOf(source.runOffsets, room);
    runLengths = Arrays.copyOf(source.runLengths, room);
    runAreas = Arrays.copyOf(source.runAreas, room);
  }

  /// Hands over the valid cells of the plane that begins at `plane`.
  void sample(Cells cells, int plane, Sample sample) {
    for (int part = 0; part < partCount; part++) {
      offer(cells.get(plane + partOffsets[part]), partAreas[part], sample);
    }
    for (int run = 0; run < runCount; run++) {
      for (int cell = 0; cell < runLengths[run]; cell++) {
        offer(cells.get(plane + runOffsets[run] + cell * runStride), runAreas[run], sample);
      }
    }
  }

  private static void offer(double value, double area, Sample sample) {
    if (!Double.isNaN(value)) {
      sample.add(value, area);
    }
  }
}
