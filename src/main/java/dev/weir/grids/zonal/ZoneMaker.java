package dev.weir.grids.zonal;

import dev.weir.grids.Crs;
import dev.weir.grids.vector.Features;
import dev.weir.grids.vector.WkbPolygons;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.locationtech.jts.geom.TopologyException;

/// Turns features into valid zones in the grid's coordinates. An instance is for one thread.
final class ZoneMaker implements WkbPolygons.Rings {
  /// What had to be done about a feature.
  enum Finding {
    SOUND,
    REPAIRED,
    /// The grid's coordinate system does not reach all of it.
    UNPLACEABLE
  }

  /// No coordinate system reaches this far. Some files mark a missing number with the largest one.
  private static final double FARTHEST = 1e15;

  private static final double ROUNDING_DEGREES = 1e-9;

  private final Features features;
  private final Reprojector reprojector;
  private final boolean isFromDegrees;
  private final boolean wraps;
  private final List<Ring> rings = new ArrayList<>();
  private int feature;
  private Finding finding = Finding.SOUND;
  private boolean hasShell;

  /// @param source the features' coordinate system
  /// @param target the grid's
  ZoneMaker(Features features, Optional<Crs> source, Optional<Crs> target) {
    this.features = features;
    Crs to = target.orElseGet(() -> Crs.unknown("the grid's own"));
    Crs from = target.isPresent() ? source.orElse(to) : to;
    reprojector = new Reprojector(from, to);
    isFromDegrees = from.isGeographic();
    wraps = to.isGeographic();
  }

  /// About the feature last made.
  Finding finding() {
    return finding;
  }

  Zone make(int index) throws InterruptedException {
    feature = index;
    finding = Finding.SOUND;
    rings.clear();
    WkbPolygons.read(features, feature, this);
    try {
      Optional<List<Ring>> moved = reprojector.move(rings);
      if (moved.isEmpty()) {
        finding = Finding.UNPLACEABLE;
        return Zone.EMPTY;
      }
      Zone zone = valid(new Zone(moved.get()));
      return wraps && zone.east() - zone.west() > Lattice.TURN + ROUNDING_DEGREES
          ? Repair.folded(zone)
          : zone;
    } catch (TopologyException _) {
      throw unusable("cannot be repaired").next("Redraw or simplify it.");
    } catch (BeyondRepair e) {
      throw unusable(e.reason).next("%s", e.advice);
    }
  }

  private Zone valid(Zone zone) throws InterruptedException {
    Repair.Checked checked = Repair.check(zone);
    finding = checked.isRepaired() ? Finding.REPAIRED : finding;
    return checked.zone();
  }

  @Override
  public void add(double[] given, boolean isHole) {
    double[] xy = cleaned(given);
    hasShell = isHole ? hasShell : xy.length > 0;
    if (xy.length > 0 && hasShell) {
      rings.add(new Ring(xy, isHole));
    }
  }

  /// The ring closed, without repeated vertices or those that are no numbers. It may reuse `xy`.
  private double[] cleaned(double[] xy) {
    int length = 0;
    for (int at = 0; at < xy.length; at += 2) {
      double x = xy[at];
      double y = xy[at + 1];
      if (!isUsable(x) || !isUsable(y)) {
        finding = Finding.REPAIRED;
      } else if (isFromDegrees
          && (Math.abs(x) > 2 * Lattice.TURN || Math.abs(y) > Lattice.TURN / 2)) {
        throw unusable(
                "has the vertex (%s, %s), which is no longitude and latitude".formatted(x, y))
            .next("Declare the polygons' CRS, or convert them to degrees.");
      } else if (length == 0 || x != xy[length - 2] || y != xy[length - 1]) {
        xy[length++] = x;
        xy[length++] = y;
      }
    }
    if (length == 0 || (xy[0] == xy[length - 2] && xy[1] == xy[length - 1])) {
      return length == xy.length ? xy : Arrays.copyOf(xy, length);
    }
    double[] closed = Arrays.copyOf(xy, length + 2);
    System.arraycopy(xy, 0, closed, length, 2);
    return closed;
  }

  static boolean isUsable(double ordinate) {
    return Math.abs(ordinate) < FARTHEST;
  }

  private Refusal unusable(String reason) {
    return Refusal.of(
        CommonCode.INVALID_ARGUMENT,
        "Feature %d of %s %s.",
        feature + 1,
        features.source(),
        reason);
  }
}
