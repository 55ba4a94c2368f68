package dev.weir.grids.netcdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.LongMath;
import dev.weir.grids.CellType;
import dev.weir.grids.cf.Variable;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Blocks;
import dev.weir.grids.io.Resource;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// The header of a NetCDF-3 file, in any of its forms: CDF-1, CDF-2 with offsets of 64 bits, and
/// CDF-5 with counts of 64 bits too. All is big-endian, and padded to four bytes.
final class ClassicFile {
  private static final int LARGEST_HEADER = 16 << 20;
  private static final int DIMENSIONS = 10;
  private static final int VARIABLES = 11;
  private static final int ATTRIBUTES = 12;
  private static final int TEXT = 2;

  /// By their numbers, from 1. Text takes a byte for each character.
  private static final List<CellType> TYPES =
      List.of(
          CellType.INT8,
          CellType.UINT8,
          CellType.INT16,
          CellType.INT32,
          CellType.FLOAT32,
          CellType.FLOAT64,
          CellType.UINT8,
          CellType.UINT16,
          CellType.UINT32,
          CellType.INT64,
          CellType.UINT64);

  /// The unlimited dimension has length 0.
  record Dimension(String name, long length) {}

  /// A variable. One on the unlimited dimension has a part in each record, and `address` is that of
  /// its first.
  record Entry(
      String name,
      List<Dimension> dimensions,
      JsonNode attributes,
      CellType type,
      boolean isText,
      long address) {
    boolean isInRecords() {
      return !dimensions.isEmpty() && dimensions.getFirst().length() == 0;
    }

    long bytesInRecord() {
      return dimensions.stream()
          .skip(1)
          .mapToLong(Dimension::length)
          .reduce(type.bytes(), LongMath::saturatedMultiply);
    }
  }

  final Resource file;
  final JsonNode attributes;
  final Map<String, Variable> variables = new TreeMap<>();
  final long records;
  final long recordBytes;

  private final Blocks blocks;
  private final int version;
  private long position;

  ClassicFile(Resource file, Blocks blocks) throws IOException, InterruptedException {
    this.file = file;
    this.blocks = blocks;
    version = take(4).get(3);
    Damaged.unless(version == 1 || version == 2 || version == 5, "it is of no known version");
    records = count();
    List<Dimension> dimensions = new ArrayList<>();
    for (long left = listLength(DIMENSIONS); left > 0; left--) {
      dimensions.add(new Dimension(text(), count()));
    }
    attributes = attributes();
    List<Long> parts = new ArrayList<>();
    for (long left = listLength(VARIABLES); left > 0; left--) {
      Entry entry = entry(dimensions);
      variables.put(entry.name(), new ClassicVariable(this, entry));
      if (entry.isInRecords()) {
        parts.add(entry.bytesInRecord());
      }
    }
    // A lone variable in records is not padded.
    recordBytes =
        parts.size() == 1
            ? parts.getFirst()
            : parts.stream().mapToLong(ClassicFile::padded).reduce(0, LongMath::saturatedAdd);
    Damaged.unless(
        records <= 1 || LongMath.saturatedMultiply(records - 1, recordBytes) <= blocks.size(),
        "it has fewer records than it declares");
  }

  private Entry entry(List<Dimension> known) throws IOException, InterruptedException {
    String name = text();
    List<Dimension> dimensions = new ArrayList<>();
    for (long left = count(); left > 0; left--) {
      long id = count();
      Damaged.unless(
          id < known.size() && (dimensions.isEmpty() || known.get((int) id).length() > 0),
          "a variable has an unknown dimension, or the unlimited one after its first");
      dimensions.add(known.get((int) id));
    }
    JsonNode own = attributes();
    int type = take(4).getInt();
    // The stated size of a large variable overflows, so it is worked out instead.
    ByteBuffer _ = take(version == 5 ? 8 : 4);
    return new Entry(name, dimensions, own, type(type), type == TEXT, number(version > 1));
  }

  private JsonNode attributes() throws IOException, InterruptedException {
    ObjectNode found = Json.object();
    for (long left = listLength(ATTRIBUTES); left > 0; left--) {
      String name = text();
      int type = take(4).getInt();
      if (type == TEXT) {
        found.put(name, text());
      } else {
        ArrayNode values = numbers(type(type));
        found.set(name, values.size() == 1 ? values.path(0) : values);
      }
    }
    return found;
  }

  private ArrayNode numbers(CellType type) throws IOException, InterruptedException {
    ByteBuffer stored = take(LongMath.saturatedMultiply(count(), type.bytes()));
    ArrayNode values = Json.MAPPER.createArrayNode();
    while (stored.hasRemaining()) {
      if (type.isFloatingPoint()) {
        values.add(type == CellType.FLOAT32 ? (double) stored.getFloat() : stored.getDouble());
      } else {
        byte[] bits = new byte[type.bytes()];
        stored.get(bits);
        values.add(type.isSignedInteger() ? new BigInteger(bits) : new BigInteger(1, bits));
      }
    }
    return values;
  }

  private static CellType type(int number) {
    Damaged.unless(number >= 1 && number <= TYPES.size(), "it names an unknown type");
    return TYPES.get(number - 1);
  }

  private long listLength(int tag) throws IOException, InterruptedException {
    int found = take(4).getInt();
    long length = count();
    Damaged.unless(found == tag || (found == 0 && length == 0), "its header is out of order");
    return length;
  }

  private String text() throws IOException, InterruptedException {
    return UTF_8.decode(take(count())).toString().replace("\0", "");
  }

  private long count() throws IOException, InterruptedException {
    return number(version == 5);
  }

  private long number(boolean isLong) throws IOException, InterruptedException {
    long number = isLong ? take(8).getLong() : Integer.toUnsignedLong(take(4).getInt());
    Damaged.unless(number >= 0, "its header has a negative size");
    return number;
  }

  private ByteBuffer take(long length) throws IOException, InterruptedException {
    Damaged.unless(length <= blocks.size() - position, "its header is cut short");
    if (position + length > LARGEST_HEADER) {
      throw Refusal.of(
          CommonCode.TOO_LARGE,
          "'%s' has a header of more than %d MB.",
          file.name(),
          LARGEST_HEADER >> 20);
    }
    ByteBuffer bytes = blocks.read(position, (int) length);
    position += padded(length);
    return bytes;
  }

  private static long padded(long length) {
    return LongMath.saturatedAdd(length, -length & 3);
  }
}
