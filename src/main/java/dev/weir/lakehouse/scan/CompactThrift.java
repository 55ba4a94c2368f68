package dev.weir.lakehouse.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;

/// As much of Thrift's compact protocol as a Parquet schema uses.
final class CompactThrift {
  private static final int DEEPEST_NESTING = 16;

  record Field(int id, int type) {
    boolean isEnd() {
      return type == 0;
    }
  }

  private final DataInputStream input;

  CompactThrift(InputStream input) {
    this.input = new DataInputStream(input);
  }

  /// The header of a struct's next field. Its id is stored as a step from the one before.
  Field next(int previousId) throws IOException {
    int header = input.readUnsignedByte();
    if (header == 0) {
      return new Field(0, 0);
    }
    return new Field(header >> 4 == 0 ? integer() : previousId + (header >> 4), header & 15);
  }

  int integer() throws IOException {
    long zigzag = unsigned();
    return (int) ((zigzag >>> 1) ^ -(zigzag & 1));
  }

  String text() throws IOException {
    return new String(input.readNBytes((int) unsigned() & Integer.MAX_VALUE), UTF_8);
  }

  /// Moves to a list's first element.
  void enterList() throws IOException {
    if (input.readUnsignedByte() >> 4 == 15) {
      long _ = unsigned();
    }
  }

  /// Reads a union, and gives the id of the member that is set.
  int unionMember() throws IOException {
    Field member = next(0);
    skipFrom(member, 0);
    return member.id();
  }

  void skip(Field field) throws IOException {
    skip(field, 0);
  }

  private void skip(Field field, int depth) throws IOException {
    switch (depth > DEEPEST_NESTING ? -1 : field.type()) {
      case 1, 2 -> {} // A boolean is all in its header.
      case 3 -> input.skipNBytes(1);
      case 4, 5, 6 -> {
        long _ = unsigned();
      }
      case 7 -> input.skipNBytes(Double.BYTES);
      case 8 -> input.skipNBytes(unsigned());
      case 12 -> skipFrom(next(0), depth + 1);
      default -> throw new ParquetFooter.Malformed("has a damaged footer");
    }
  }

  private void skipFrom(Field first, int depth) throws IOException {
    for (Field field = first; !field.isEnd(); field = next(field.id())) {
      skip(field, depth);
    }
  }

  private long unsigned() throws IOException {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int part = input.readUnsignedByte();
      value |= (long) (part & 127) << shift;
      if (part < 128) {
        return value;
      }
    }
  }
}
