package dev.weir.grids.zonal;

import java.util.Arrays;

/// Works out a zone's [Weights] in a tile. An instance is for one thread.
final class Weigher implements CoveredCells {
  /// How a cell's size is measured under `area_weighted`.
  enum CellArea {
    /// On the sphere, if the grid is geographic.
    TRUE,
    PLANAR
  }

  private final Tiling tiling;
  private final Rasterizer rasterizer;
  private final boolean isWeighted;
  private final boolean hasEvenColumns;
  private final Ruler columns;
  private final double[] rowHeights;
  private final int columnStep;
  private final int rowStep;
  private final Weights weights;

  /// Where row 0 and column 0 would lie, were they in the tile in hand. The sums that use it may
  /// overflow and come back.
  private int origin;

  Weigher(Tiling tiling, Convention convention, CellArea cellArea) {
    this.tiling = tiling;
    rasterizer = convention.rasterizer(tiling.cells());
    isWeighted = convention == Convention.AREA_WEIGHTED;
    columns = tiling.cells().columns();
    hasEvenColumns = columns.isEven();
    Ruler rows = tiling.cells().rows();
    rowHeights = new double[isWeighted ? rows.size() : 0];
    Arrays.setAll(
        rowHeights,
        row ->
            cellArea == CellArea.TRUE && tiling.cells().wraps()
                ? sineSpan(rows.edge(row), rows.edge(row + 1))
                : rows.width(row));
    columnStep = tiling.across().offsetStep();
    rowStep = tiling.up().offsetStep();
    weights = new Weights(Math.abs(columnStep));
  }

  /// sin(north) - sin(south), as a product, which keeps its digits for a narrow row.
  private static double sineSpan(double south, double north) {
    return 2
        * Math.cos(Math.toRadians((north + south) / 2))
        * Math.sin(Math.toRadians((north - south) / 2));
  }

  /// The result is overwritten by the next call.
  Weights weigh(Zone zone, Window tile) throws InterruptedException {
    origin =
        tiling.across().offset(tile.firstColumn())
            - tile.firstColumn() * columnStep
            + tiling.up().offset(tile.firstRow())
            - tile.firstRow() * rowStep;
    weights.clear();
    rasterizer.cover(zone, tile, this);
    return weights;
  }

  @Override
  public void addPart(int row, int column, double share) {
    if (isWeighted) {
      weights.addPart(offset(row, column), share, share * area(row, column));
    } else {
      weights.addPart(offset(row, column), 1, 1);
    }
  }

  @Override
  public void addRun(int row, int firstColumn, int endColumn) {
    if (isWeighted && !hasEvenColumns) {
      for (int column = firstColumn; column < endColumn; column++) {
        addPart(row, column, 1);
      }
    } else {
      weights.addRun(
          offset(row, columnStep > 0 ? firstColumn : endColumn - 1),
          endColumn - firstColumn,
          isWeighted ? area(row, firstColumn) : 1);
    }
  }

  private int offset(int row, int column) {
    return origin + row * rowStep + column * columnStep;
  }

  private double area(int row, int column) {
    return rowHeights[row] * columns.width(column);
  }
}
