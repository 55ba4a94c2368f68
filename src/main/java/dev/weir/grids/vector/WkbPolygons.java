package dev.weir.grids.vector;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Reads the rings out of well-known binary, in its ISO or PostGIS dialect, without building JTS's
/// objects. Heights and measures are dropped.
public final class WkbPolygons {
  private static final int HAS_Z = 0x8000_0000;
  private static final int HAS_M = 0x4000_0000;
  private static final int HAS_SRID = 0x2000_0000;
  private static final int TYPE_BITS = 0xffff;

  /// Takes each shell and then its holes.
  @FunctionalInterface
  public interface Rings {
    /// `xy` holds x and y of each vertex in turn, and is the receiver's to keep.
    void add(double[] xy, boolean isHole);
  }

  private final Features features;
  private final int feature;
  private final ByteBuffer in;
  private final Rings rings;

  private WkbPolygons(Features features, int feature, Rings rings) {
    this.features = features;
    this.feature = feature;
    this.rings = rings;
    in = ByteBuffer.wrap(features.geometries().get(feature));
  }

  /// Refuses a feature that holds anything but polygons. An empty geometry of any kind has no
  /// rings.
  public static void read(Features features, int feature, Rings rings) {
    WkbPolygons reader = new WkbPolygons(features, feature, rings);
    try {
      if (reader.in.hasRemaining()) {
        reader.geometry(0);
      }
    } catch (BufferUnderflowException _) {
      throw features.damagedAt(feature);
    }
  }

  private void geometry(int depth) {
    in.order(in.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    int code = in.getInt();
    int thousands = (code & TYPE_BITS) / 1000;
    int ordinates = 2 + Integer.bitCount(code & (HAS_Z | HAS_M)) + Integer.bitCount(thousands);
    if ((code & HAS_SRID) != 0) {
      int _ = in.getInt();
    }
    if (depth > Wkb.DEEPEST || thousands > 3) {
      throw features.damagedAt(feature);
    }
    switch ((code & TYPE_BITS) % 1000) {
      case Wkb.POINT -> requireEmpty(Double.isNaN(positions(1, ordinates)[0]), "a point");
      case Wkb.LINE -> requireEmpty(count() == 0, "a line");
      case Wkb.POLYGON -> {
        int count = count();
        for (int ring = 0; ring < count; ring++) {
          rings.add(positions(count(), ordinates), ring > 0);
        }
      }
      case Wkb.MULTI_POINT, Wkb.MULTI_LINE, Wkb.MULTI_POLYGON, Wkb.COLLECTION -> {
        for (int left = count(); left > 0; left--) {
          geometry(depth + 1);
        }
      }
      default ->
          throw notPolygon("a curve or a surface")
              .next("Convert it to polygons with straight edges.");
    }
  }

  private int count() {
    int count = in.getInt();
    if (count < 0 || count > in.remaining()) {
      throw features.damagedAt(feature);
    }
    return count;
  }

  private double[] positions(int count, int ordinates) {
    if ((long) count * ordinates * Double.BYTES > in.remaining()) {
      throw features.damagedAt(feature);
    }
    double[] xy = new double[2 * count];
    int at = in.position();
    for (int vertex = 0; vertex < count; vertex++, at += ordinates * Double.BYTES) {
      xy[2 * vertex] = in.getDouble(at);
      xy[2 * vertex + 1] = in.getDouble(at + Double.BYTES);
    }
    in.position(at);
    return xy;
  }

  private void requireEmpty(boolean isEmpty, String kind) {
    if (!isEmpty) {
      throw notPolygon(kind)
          .next(
              "Use extract_point_timeseries for points, or give them an area with ST_Buffer in"
                  + " run_sql.");
    }
  }

  private Refusal notPolygon(String kind) {
    return Refusal.of(
        CommonCode.INVALID_ARGUMENT,
        "Argument 'polygons' must hold polygons, but feature %d of %s has %s.",
        feature + 1,
        features.source(),
        kind);
  }
}
