package dev.weir.grids;

import org.jspecify.annotations.Nullable;
import org.locationtech.proj4j.CoordinateTransform;
import org.locationtech.proj4j.Proj4jException;
import org.locationtech.proj4j.ProjCoordinate;

/// Moves positions from one CRS to another. For one thread at a time.
public final class Transform {
  static final Transform IDENTITY = new Transform(null);

  private final @Nullable CoordinateTransform projection;

  Transform(@Nullable CoordinateTransform projection) {
    this.projection = projection;
  }

  public boolean isIdentity() {
    return projection == null;
  }

  /// Replaces each pair of x and y. A position that the other CRS lacks becomes NaN.
  public void apply(double[] positions) {
    if (projection == null) {
      return;
    }
    ProjCoordinate from = new ProjCoordinate();
    ProjCoordinate to = new ProjCoordinate();
    for (int i = 0; i < positions.length; i += 2) {
      from.setValue(positions[i], positions[i + 1]);
      // The library would hold a longitude beyond 180 at 180.
      if (projection.getSourceCRS().isGeographic()) {
        from.x = Math.IEEEremainder(from.x, 360);
      }
      try {
        projection.transform(from, to);
      } catch (Proj4jException | IllegalStateException _) {
        to.setValue(Double.NaN, Double.NaN);
      }
      boolean isFound = Double.isFinite(to.x) && Double.isFinite(to.y);
      positions[i] = isFound ? to.x : Double.NaN;
      positions[i + 1] = isFound ? to.y : Double.NaN;
    }
  }
}
