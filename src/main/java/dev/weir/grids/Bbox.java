package dev.weir.grids;

import dev.weir.tool.Doc;

/// A box that includes its edges. It crosses the antimeridian if `lonMin` is the greater.
public record Bbox(
    @Doc("West.") double lonMin,
    @Doc("South.") double latMin,
    @Doc("East. Less than lon_min crosses the antimeridian.") double lonMax,
    @Doc("North.") double latMax) {

  /// The same box on the globe, where a side that was left open ends at the antimeridian or a pole.
  public Bbox onGlobe() {
    return new Bbox(
        Double.isInfinite(lonMin) ? -180 : lonMin,
        Math.max(latMin, -90),
        Double.isInfinite(lonMax) ? (lonMin > 180 ? 360 : 180) : lonMax,
        Math.min(latMax, 90));
  }

  /// How far east it reaches from `lonMin`, in degrees.
  public double width() {
    double width = lonMax - lonMin;
    return width >= 0 ? width : turn(width);
  }

  /// How far east of `lonMin` a longitude lies, from 0 up to 360.
  double eastOfMin(double longitude) {
    return turn(longitude - lonMin);
  }

  boolean hasLongitude(double longitude, double tolerance) {
    return eastOfMin(longitude + tolerance) <= width() + 2 * tolerance;
  }

  boolean hasLatitude(double latitude, double tolerance) {
    return latMin - tolerance <= latitude && latitude <= latMax + tolerance;
  }

  private static double turn(double degrees) {
    return degrees - 360 * Math.floor(degrees / 360);
  }
}
