package dev.weir.grids.vector;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ByteOrderValues;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBReader;
import org.locationtech.jts.io.WKBWriter;

/// Well-known binary, the form in which every reader hands over a geometry.
public final class Wkb {
  /// Stands for a feature without a geometry.
  static final byte[] ABSENT = {};

  static final int POINT = 1;
  static final int LINE = 2;
  static final int POLYGON = 3;
  static final int MULTI_POINT = 4;
  static final int MULTI_LINE = 5;
  static final int MULTI_POLYGON = 6;
  static final int COLLECTION = 7;

  /// How deep collections may nest.
  static final int DEEPEST = 32;

  private static final int HEADER = 1 + Integer.BYTES;

  private Wkb() {}

  public static Geometry read(byte[] binary) throws ParseException {
    return new WKBReader().read(binary);
  }

  /// In two dimensions.
  public static byte[] write(Geometry geometry) {
    return new WKBWriter(2, ByteOrderValues.LITTLE_ENDIAN).write(geometry);
  }

  /// Here and below, `xy` holds x and y of each position in turn.
  static byte[] point(double[] xy) {
    boolean isEmpty = xy.length == 0;
    return build(
        POINT,
        2 * Double.BYTES,
        out -> out.putDouble(isEmpty ? Double.NaN : xy[0]).putDouble(isEmpty ? Double.NaN : xy[1]));
  }

  static byte[] points(double[] xy) {
    return collection(
        MULTI_POINT,
        IntStream.range(0, xy.length / 2)
            .mapToObj(index -> point(Arrays.copyOfRange(xy, 2 * index, 2 * index + 2)))
            .toList());
  }

  static byte[] line(double[] xy) {
    return build(LINE, size(xy), out -> put(out, xy));
  }

  static byte[] lines(List<double[]> lines) {
    return collection(MULTI_LINE, lines.stream().map(Wkb::line).toList());
  }

  static byte[] polygon(List<double[]> rings) {
    int size = Integer.BYTES;
    for (double[] ring : rings) {
      size += size(ring);
    }
    return build(
        POLYGON,
        size,
        out -> {
          out.putInt(rings.size());
          rings.forEach(ring -> put(out, ring));
        });
  }

  static byte[] collection(int type, List<byte[]> members) {
    int size = Integer.BYTES + members.stream().mapToInt(member -> member.length).sum();
    return build(type, size, out -> members.forEach(out.putInt(members.size())::put));
  }

  private static int size(double[] xy) {
    return Integer.BYTES + xy.length * Double.BYTES;
  }

  private static byte[] build(int type, int size, Consumer<ByteBuffer> body) {
    byte[] bytes = new byte[HEADER + size];
    body.accept(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).put((byte) 1).putInt(type));
    return bytes;
  }

  private static void put(ByteBuffer out, double[] xy) {
    out.putInt(xy.length / 2);
    for (double ordinate : xy) {
      out.putDouble(ordinate);
    }
  }
}
