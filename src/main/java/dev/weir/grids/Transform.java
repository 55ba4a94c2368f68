package dev.weir.grids;

import org.jspecify.annotations.Nullable;
import org.locationtech.proj4j.CoordinateTransform;
import org.locationtech.proj4j.Proj4jException;
import org.locationtech.proj4j.ProjCoordinate;
import org.locationtech.proj4j.proj.MercatorProjection;

/// Moves positions from one CRS to another. For one thread at a time.
public final class Transform {
  static final Transform IDENTITY = new Transform(null);

  private static final double ROUNDING = 1e-12;

  private final @Nullable CoordinateTransform projection;

  /// The x after which the source's map repeats. The library would hold any x beyond the map at its
  /// edge.
  private final double period;

  private final double middle;

  Transform(@Nullable CoordinateTransform projection) {
    this.projection = projection;
    if (projection != null
        && projection.getSourceCRS().getProjection() instanceof MercatorProjection map) {
      middle = map.getFalseEasting() * map.getFromMetres();
      period = 2 * Math.PI * map.getEquatorRadius() * map.getScaleFactor() * map.getFromMetres();
    } else {
      middle = 0;
      period =
          projection != null && projection.getSourceCRS().isGeographic()
              ? 360
              : Double.POSITIVE_INFINITY;
    }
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
      if (Math.abs(from.x - middle) > period / 2 * (1 + ROUNDING)) {
        from.x = middle + Math.IEEEremainder(from.x - middle, period);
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
