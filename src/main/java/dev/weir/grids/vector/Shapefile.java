package dev.weir.grids.vector;

import dev.weir.table.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/// Reads the geometries of a `.shp` file, as the ESRI Shapefile Technical Description (1998) lays
/// them out.
final class Shapefile {
  private static final int HEADER_BYTES = 100;
  private static final int FILE_CODE = 9994;
  private static final int LENGTH_AT = 24;
  private static final int RECORD_HEADER_BYTES = 8;
  private static final int BOX_BYTES = 4 * Double.BYTES;

  private Shapefile() {}

  static Features read(InputStream shapes, Dbase table, Optional<String> crs, Intake intake)
      throws IOException, InterruptedException {
    ByteBuffer header = intake.readRecord(shapes, HEADER_BYTES).order(ByteOrder.BIG_ENDIAN);
    if (header.getInt(0) != FILE_CODE) {
      throw new Malformed("it does not begin as a Shapefile does");
    }
    List<List<Value>> rows = new ArrayList<>();
    // Lengths are counted in 16-bit words.
    long left = 2 * Integer.toUnsignedLong(header.getInt(LENGTH_AT)) - HEADER_BYTES;
    while (left > 0) {
      long length =
          2
              * Integer.toUnsignedLong(
                  intake
                      .readRecord(shapes, RECORD_HEADER_BYTES)
                      .order(ByteOrder.BIG_ENDIAN)
                      .getInt(Integer.BYTES));
      left -= RECORD_HEADER_BYTES + length;
      if (left < 0) {
        throw new Malformed("feature %d runs past the end of the file", intake.count() + 1);
      }
      ByteBuffer shape = intake.readRecord(shapes, length);
      Optional<List<Value>> row = table.next();
      if (row.isPresent()) {
        rows.add(intake.admit(row.orElseThrow()));
        intake.addGeometry(geometry(shape));
      }
    }
    table.requireEnd();
    return intake.finish(table.columns(), rows, crs);
  }

  /// A type with heights is 10 more than its plain form, and one with measures 20. Both keep those
  /// after the x and y.
  private static byte[] geometry(ByteBuffer shape) {
    int type = shape.getInt();
    return switch (type) {
      case 0 -> Wkb.ABSENT;
      case 1, 11, 21 -> Wkb.point(positions(shape, 1));
      case 3, 13, 23 -> {
        List<double[]> lines = parts(shape);
        yield lines.size() == 1 ? Wkb.line(lines.getFirst()) : Wkb.lines(lines);
      }
      case 5, 15, 25 -> RingNesting.polygons(parts(shape));
      case 8, 18, 28 -> Wkb.points(positions(shape, afterBox(shape).getInt()));
      default ->
          throw new Malformed(
              "it has shapes of type %d, which are not points, lines or polygons", type);
    };
  }

  private static ByteBuffer afterBox(ByteBuffer shape) {
    return shape.position(shape.position() + BOX_BYTES);
  }

  private static List<double[]> parts(ByteBuffer shape) {
    int partCount = afterBox(shape).getInt();
    int pointCount = shape.getInt();
    int starts = shape.position();
    if (partCount < 0 || (partCount == 0 ? pointCount : shape.getInt(starts)) != 0) {
      throw new Malformed("the parts of a shape do not hold all its points");
    }
    shape.position(Math.toIntExact(starts + (long) Integer.BYTES * partCount));
    List<double[]> parts = new ArrayList<>();
    for (int part = 0; part < partCount; part++) {
      int end =
          part + 1 < partCount ? shape.getInt(starts + Integer.BYTES * (part + 1)) : pointCount;
      parts.add(positions(shape, end - shape.getInt(starts + Integer.BYTES * part)));
    }
    return parts;
  }

  private static double[] positions(ByteBuffer shape, int count) {
    if (count < 0 || count > shape.remaining() / (2 * Double.BYTES)) {
      throw new BufferUnderflowException();
    }
    double[] xy = new double[2 * count];
    Arrays.setAll(xy, _ -> shape.getDouble());
    return xy;
  }
}
