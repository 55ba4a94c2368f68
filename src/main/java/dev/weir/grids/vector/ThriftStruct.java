package dev.weir.grids.vector;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The whole numbers, flags and inner structs of a struct in Thrift's compact protocol, by field
/// id. That is all a Parquet page header holds, beside statistics that are passed over.
final class ThriftStruct {
  private static final int DEEPEST = 4;

  private final Map<Integer, Long> numbers = new HashMap<>();
  private final Map<Integer, ThriftStruct> structs = new HashMap<>();

  private ThriftStruct() {}

  static ThriftStruct read(ByteBuffer in) {
    return read(in, 0);
  }

  private static ThriftStruct read(ByteBuffer in, int depth) {
    ThriftStruct struct = new ThriftStruct();
    int id = 0;
    for (int header = Byte.toUnsignedInt(in.get());
        header != 0;
        header = Byte.toUnsignedInt(in.get())) {
      id = header >> 4 == 0 ? (int) zigzag(in) : id + (header >> 4);
      switch (depth > DEEPEST ? 0 : header & 0xf) {
        case 1 -> struct.numbers.put(id, 1L);
        case 2 -> struct.numbers.put(id, 0L);
        case 4, 5, 6 -> struct.numbers.put(id, zigzag(in));
        case 8 -> {
          int length = varint(in);
          in.position(in.position() + length);
        }
        case 12 -> struct.structs.put(id, read(in, depth + 1));
        default -> throw new Malformed("the header of a page is damaged");
      }
    }
    return struct;
  }

  /// An unsigned number in groups of seven bits, which must fit an `int`.
  static int varint(ByteBuffer in) {
    return Math.toIntExact(Objects.checkIndex(varlong(in), Integer.MAX_VALUE));
  }

  private static long varlong(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  private static long zigzag(ByteBuffer in) {
    long value = varlong(in);
    return (value >>> 1) ^ -(value & 1);
  }

  int number(int id) {
    return Math.toIntExact(required(numbers.get(id)));
  }

  boolean flag(int id, boolean fallback) {
    return numbers.containsKey(id) ? number(id) != 0 : fallback;
  }

  ThriftStruct struct(int id) {
    return required(structs.get(id));
  }

  private static <T> T required(@Nullable T field) {
    if (field == null) {
      throw new Malformed("the header of a page lacks a field");
    }
    return field;
  }
}
