package dev.weir.grids.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.table.Column;
import dev.weir.table.Value;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.wololo.flatgeobuf.PackedRTree;
import org.wololo.flatgeobuf.generated.ColumnType;
import org.wololo.flatgeobuf.generated.Crs;
import org.wololo.flatgeobuf.generated.Feature;
import org.wololo.flatgeobuf.generated.Geometry;
import org.wololo.flatgeobuf.generated.Header;

/// Reads FlatGeobuf, version 3: a header, perhaps an index, then the features, each after its
/// length.
final class FlatGeobuf {
  private static final int MAGIC_BYTES = 8;

  /// By the numbers of [ColumnType].
  private static final List<String> TYPES =
      List.of(
          "TINYINT",
          "SMALLINT",
          "BOOLEAN",
          "SMALLINT",
          "INTEGER",
          "INTEGER",
          "BIGINT",
          "BIGINT",
          "UBIGINT",
          "FLOAT",
          "DOUBLE",
          "VARCHAR",
          "VARCHAR",
          "VARCHAR",
          "BLOB");

  private FlatGeobuf() {}

  static Features read(InputStream in, Intake intake) throws IOException, InterruptedException {
    if (!new String(in.readNBytes(MAGIC_BYTES), UTF_8).startsWith("fgb\3fgb")) {
      throw new Malformed("it does not begin as FlatGeobuf 3 does");
    }
    Header header = Header.getRootAsHeader(next(in, intake).orElseThrow(EOFException::new));
    long count = header.featuresCount();
    intake.expectFeatures(count);
    intake.expectColumns(header.columnsLength());
    if (count > 0 && header.indexNodeSize() > 0) {
      in.skipNBytes(PackedRTree.calcSize((int) count, header.indexNodeSize()));
    }
    int[] types =
        IntStream.range(0, header.columnsLength())
            .map(index -> header.columns(index).type())
            .toArray();
    List<Column> columns =
        IntStream.range(0, types.length)
            .mapToObj(index -> new Column(header.columns(index).name(), TYPES.get(types[index])))
            .toList();
    List<List<Value>> rows = new ArrayList<>();
    for (Optional<ByteBuffer> bytes = next(in, intake);
        bytes.isPresent();
        bytes = next(in, intake)) {
      Feature feature = Feature.getRootAsFeature(bytes.orElseThrow());
      if (feature.columnsLength() > 0) {
        throw new Malformed("its features declare attributes of their own, which is not supported");
      }
      Geometry geometry = feature.geometry();
      intake.addGeometry(
          geometry == null ? Wkb.ABSENT : geometry(geometry, header.geometryType(), 0, intake));
      rows.add(intake.admit(row(feature.propertiesAsByteBuffer(), types)));
    }
    // A count of 0 means that the writer did not know it.
    if (count != 0 && count != rows.size()) {
      throw new Malformed("it declares %d features but holds %d", count, rows.size());
    }
    return DateColumns.typed(
        intake.finish(columns, rows, crs(header.crs())),
        index -> types[index] == ColumnType.DateTime);
  }

  private static Optional<ByteBuffer> next(InputStream in, Intake intake) throws IOException {
    byte[] prefix = in.readNBytes(Integer.BYTES);
    return prefix.length == 0
        ? Optional.empty()
        : Optional.of(
            intake.readRecord(
                in,
                Integer.toUnsignedLong(
                    ByteBuffer.wrap(prefix).order(ByteOrder.LITTLE_ENDIAN).getInt())));
  }

  private static Optional<String> crs(@Nullable Crs crs) {
    if (crs == null) {
      return Optional.empty();
    }
    return crs.code() > 0
        ? Optional.of(Objects.requireNonNullElse(crs.org(), "EPSG") + ":" + crs.code())
        : Optional.ofNullable(crs.wkt());
  }

  /// The types are numbered as in well-known binary. A header's type of 0 leaves it to each
  /// geometry.
  private static byte[] geometry(Geometry geometry, int declared, int depth, Intake intake) {
    int type = declared == 0 ? geometry.type() : declared;
    return switch (type) {
      case Wkb.POINT -> Wkb.point(positions(geometry, 0, geometry.xyLength()));
      case Wkb.MULTI_POINT -> Wkb.points(positions(geometry, 0, geometry.xyLength()));
      case Wkb.LINE -> Wkb.line(positions(geometry, 0, geometry.xyLength()));
      case Wkb.MULTI_LINE -> Wkb.lines(lines(geometry));
      case Wkb.POLYGON -> Wkb.polygon(lines(geometry));
      case Wkb.MULTI_POLYGON, Wkb.COLLECTION -> {
        if (depth > Wkb.DEEPEST) {
          throw new Malformed("its collections nest too deeply");
        }
        List<byte[]> parts = new ArrayList<>();
        long bytes = 0;
        for (int part = 0; part < geometry.partsLength(); part++) {
          parts.add(
              geometry(
                  geometry.parts(part),
                  type == Wkb.MULTI_POLYGON ? Wkb.POLYGON : 0,
                  depth + 1,
                  intake));
          bytes += parts.getLast().length;
          intake.expectGeometry(bytes);
        }
        yield Wkb.collection(type, parts);
      }
      default ->
          throw new Malformed(
              "it has geometries of type %d, which are not points, lines or polygons", type);
    };
  }

  private static List<double[]> lines(Geometry geometry) {
    if (geometry.endsLength() == 0) {
      return geometry.xyLength() == 0
          ? List.of()
          : List.of(positions(geometry, 0, geometry.xyLength()));
    }
    List<double[]> lines = new ArrayList<>();
    int start = 0;
    for (int line = 0; line < geometry.endsLength(); line++) {
      int end = Math.toIntExact(2 * geometry.ends(line));
      lines.add(positions(geometry, start, end));
      start = end;
    }
    return lines;
  }

  private static double[] positions(Geometry geometry, int from, int to) {
    if (from == to) {
      return new double[0];
    }
    DoubleBuffer stored = geometry.xyAsByteBuffer().asDoubleBuffer().slice(from, to - from);
    double[] xy = new double[stored.remaining()];
    stored.get(xy);
    return xy;
  }

  /// Properties are pairs of a column's number and its value. One that is left out is NULL.
  private static List<Value> row(@Nullable ByteBuffer properties, int[] types) {
    Value[] row = new Value[types.length];
    Arrays.fill(row, Value.NULL);
    while (properties != null && properties.remaining() >= Character.BYTES) {
      int column = properties.getChar();
      row[column] = value(properties, types[column]);
    }
    return List.of(row);
  }

  private static Value value(ByteBuffer in, int type) {
    return switch (type) {
      case ColumnType.Byte -> Value.of(in.get());
      case ColumnType.UByte -> Value.of(Byte.toUnsignedLong(in.get()));
      case ColumnType.Bool -> Value.of(in.get() != 0);
      case ColumnType.Short -> Value.of(in.getShort());
      case ColumnType.UShort -> Value.of(Short.toUnsignedLong(in.getShort()));
      case ColumnType.Int -> Value.of(in.getInt());
      case ColumnType.UInt -> Value.of(Integer.toUnsignedLong(in.getInt()));
      case ColumnType.Long -> Value.of(in.getLong());
      case ColumnType.ULong -> Value.of(new BigInteger(Long.toUnsignedString(in.getLong())));
      // Through its shortest decimal form, so that 0.1f is 0.1.
      case ColumnType.Float -> Value.of(Double.parseDouble(Float.toString(in.getFloat())));
      case ColumnType.Double -> Value.of(in.getDouble());
      case ColumnType.Binary -> Value.Bytes.of(sized(in));
      default -> Value.of(new String(sized(in), UTF_8));
    };
  }

  private static byte[] sized(ByteBuffer in) {
    int length = in.getInt();
    int _ = Objects.checkFromIndexSize(0, length, in.remaining());
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
