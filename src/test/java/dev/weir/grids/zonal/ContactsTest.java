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
import org.locationtech.jts.geom.impl.PackedCoordinateSequence;

/// The quick proof of validity must never contradict JTS, and must pass what is plainly valid.
class ContactsTest {
  private static final GeometryFactory FACTORY = new GeometryFactory();

  @Test
  void neverContradictsJts() throws InterruptedException {
    Random random = new Random(1);
    int proved = 0;
    int rejected = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      List<Ring> rings = new ArrayList<>();
      List<Polygon> polygons = new ArrayList<>();
      for (int part = random.nextInt(5) == 0 ? 2 : 1; part > 0; part--) {
        List<Ring> own = new ArrayList<>(List.of(ring(random, 20, false)));
        for (int hole = random.nextInt(-2, 3); hole > 0; hole--) {
          own.add(ring(random, 4, true));
        }
        rings.addAll(own);
        polygons.add(polygon(own));
      }
      Geometry geometry = FACTORY.buildGeometry(polygons);
      Contacts.Verdict verdict = Contacts.judge(new Zone(rings));
      if (verdict != Contacts.Verdict.DOUBTFUL) {
        assertThat(geometry.isValid())
            .as("%s", geometry)
            .isEqualTo(verdict == Contacts.Verdict.VALID);
      }
      if (verdict == Contacts.Verdict.VALID) {
        proved++;
      } else if (!geometry.isValid()) {
        rejected++;
      }
    }
    assertThat(proved).isGreaterThan(2000);
    assertThat(rejected).isGreaterThan(2000);
    assertThat(proved + rejected).as("few valid polygons are left to JTS").isGreaterThan(18_000);
  }

  /// Small squares at random in a large one, each a hole, an island in a hole, or neither.
  @Test
  void agreesWithJtsOnManyRings() throws InterruptedException {
    Random random = new Random(2);
    int valid = 0;
    for (int trial = 0; trial < 200; trial++) {
      List<Ring> rings = new ArrayList<>(List.of(square(0, 0, 3000, false)));
      List<Ring> islands = new ArrayList<>();
      for (int hole = 0; hole < 100; hole++) {
        double x = random.nextDouble(-10, 2990);
        double y = random.nextDouble(1, 2980);
        rings.add(square(x, y, 12, true));
        if (random.nextInt(4) == 0) {
          islands.add(square(x + (random.nextInt(100) == 0 ? 20 : 4), y + 4, 4, false));
        }
      }
      Geometry geometry =
          FACTORY.buildGeometry(
              Stream.concat(Stream.of(rings), islands.stream().map(List::of))
                  .map(ContactsTest::polygon)
                  .toList());
      rings.addAll(islands);

      assertThat(Contacts.judge(new Zone(rings)) == Contacts.Verdict.VALID)
          .isEqualTo(geometry.isValid());
      valid += geometry.isValid() ? 1 : 0;
    }
    assertThat(valid).isBetween(40, 160);
  }

  private static Polygon polygon(List<Ring> shellAndHoles) {
    List<LinearRing> rings =
        shellAndHoles.stream()
            .map(
                ring ->
                    FACTORY.createLinearRing(
                        new PackedCoordinateSequence.Double(ring.positions(), 2, 0)))
            .toList();
    return FACTORY.createPolygon(
        rings.getFirst(), rings.stream().skip(1).toArray(LinearRing[]::new));
  }

  private static Ring square(double x, double y, double side, boolean isHole) {
    return new Ring(
        new double[] {x, y, x + side, y, x + side, y + side, x, y + side, x, y}, isHole);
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
