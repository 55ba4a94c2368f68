package dev.weir.grids.zonal;

import java.util.ArrayList;
import java.util.List;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.index.hprtree.HPRtree;

/// Finds the rings of a zone that lie near one another.
final class RingIndex {
  private final Zone zone;
  private final HPRtree tree = new HPRtree();

  RingIndex(Zone zone) {
    this.zone = zone;
    for (int index = 0; zone.ringCount() > 1 && index < zone.ringCount(); index++) {
      tree.insert(box(index), index);
    }
  }

  /// The other rings whose boxes meet this one's.
  List<Integer> near(int index) {
    if (zone.ringCount() == 1) {
      return List.of();
    }
    List<Integer> found = new ArrayList<>();
    tree.query(box(index), other -> found.add((Integer) other));
    found.remove(Integer.valueOf(index));
    return found;
  }

  private Envelope box(int index) {
    Ring ring = zone.ring(index);
    return new Envelope(ring.west(0), ring.east(0), ring.south(0), ring.north(0));
  }
}
