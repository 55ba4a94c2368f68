package dev.weir.grids.zonal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;
import org.locationtech.jts.geom.LinearRing;
import org.locationtech.jts.geom.Polygon;

/// The quick proof of validity must never pass what JTS rejects, and must pass what is plainly
/// valid.
class ContactsTest {
  private static final GeometryFactory FACTORY = new GeometryFactory();

  @Test
  void neverPassesWhatJtsRejects() throws InterruptedException {
    Random random = new Random(1);
    int proved = 0;
    int rejected = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      List<Ring> rings = new ArrayList<>();
      List<Polygon> polygons = new ArrayList<>();
      for (int part = random.nextInt(5) == 0 ? 2 : 1; part > 0; part--) {
        Ring shell = ring(random, 20, false);
        List<Ring> holes =
            Stream.generate(() -> ring(random, 4, true))
                .limit(Math.max(0, random.nextInt(-2, 3)))
                .toList();
        rings.add(shell);
        rings.addAll(holes);
        polygons.add(
            FACTORY.createPolygon(
                FACTORY.createLinearRing(shell.sequence()),
                holes.stream()
                    .map(hole -> FACTORY.createLinearRing(hole.sequence()))
                    .toArray(LinearRing[]::new)));
      }
      Geometry geometry = FACTORY.buildGeometry(polygons);
      if (Contacts.judge(new Zone(rings)) == Contacts.Verdict.VALID) {
        assertThat(geometry.isValid()).as("%s", geometry).isTrue();
        proved++;
      } else if (!geometry.isValid()) {
        rejected++;
      }
    }
    assertThat(proved).isGreaterThan(2000);
    assertThat(rejected).isGreaterThan(2000);
    assertThat(proved + rejected).as("few valid polygons are left to JTS").isGreaterThan(18_000);
  }

  /// A star on whole coordinates, so that edges often touch or overlap. One vertex may be thrown
  /// anywhere.
  private static Ring ring(Random random, double reach, boolean isHole) {
    int corners = 3 + random.nextInt(isHole ? 3 : 40);
    int x = random.nextInt(-8, 9) * (isHole || random.nextInt(4) > 0 ? 1 : 6);
    int y = random.nextInt(-8, 9);
    double[] xy = new double[2 * corners + 2];
    for (int corner = 0; corner < corners; corner++) {
      double radius = reach * random.nextDouble(0.7, 1);
      xy[2 * corner] = Math.rint(x + radius * Math.cos(2 * Math.PI * corner / corners));
      xy[2 * corner + 1] = Math.rint(y + radius * Math.sin(2 * Math.PI * corner / corners));
    }
    if (random.nextBoolean()) {
      xy[random.nextInt(2 * corners)] = random.nextInt(-25, 26);
    }
    System.arraycopy(xy, 0, xy, 2 * corners, 2);
    return new Ring(xy, isHole);
  }
}
