package dev.weir.grids;

import java.util.Optional;

/// A grid's two spatial axes, which may stand anywhere among its dimensions and run either way.
///
/// @param crs empty if the grid has only its own units
public record Plane(int xDimension, int yDimension, Axis x, Axis y, Optional<Crs> crs) {
  /// Whether x and y are longitude and latitude in degrees.
  public boolean isGeographic() {
    return crs.isPresent() && crs.get().isGeographic();
  }

  public Transform fromDegrees() {
    return Crs.WGS84.transformTo(crs.orElse(Crs.WGS84));
  }

  public Transform toDegrees() {
    return crs.orElse(Crs.WGS84).transformTo(Crs.WGS84);
  }
}
