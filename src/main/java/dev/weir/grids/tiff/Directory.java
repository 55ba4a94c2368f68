package dev.weir.grids.tiff;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Blocks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The fields of one image in a classic TIFF or a BigTIFF. Values are read when they are asked for,
/// so the offsets of a million tiles cost nothing until a tile is wanted.
final class Directory {
  private static final int MOST_IMAGES = 64;
  private static final int MOST_FIELDS = 4096;
  private static final int LONGEST_FIELD = 16 << 20;
  private static final int FLOAT = 11;
  private static final int DOUBLE = 12;

  /// Text, the two kinds of fraction, and those two.
  private static final Set<Integer> NOT_WHOLE = Set.of(2, 5, 10, FLOAT, DOUBLE);

  /// The size of a value, by the number of its type.
  private static final int[] SIZES = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8};

  private record Field(int type, long count, long offset) {}

  private final Blocks file;
  private final ByteOrder order;
  private final Map<Integer, Field> fields = new HashMap<>();
  private final long next;

  private Directory(Blocks file, ByteOrder order, int wordSize, long start)
      throws IOException, InterruptedException {
    this.file = file;
    this.order = order;
    int countSize = wordSize == 8 ? 8 : 2;
    long count = unsigned(start, countSize);
    Damaged.unless(
        count > 0 && count <= MOST_FIELDS, "it has no image directory where its header says");
    long at = start + countSize;
    for (int i = 0; i < count; i++, at += 4 + 2L * wordSize) {
      int type = (int) unsigned(at + 2, 2);
      long values = unsigned(at + 4, wordSize);
      if (type < SIZES.length && SIZES[type] > 0 && values > 0) {
        long inline = at + 4 + wordSize;
        fields.put(
            (int) unsigned(at, 2),
            new Field(
                type,
                values,
                values <= wordSize / SIZES[type] ? inline : unsigned(inline, wordSize)));
      }
    }
    next = unsigned(at, wordSize);
  }

  /// The file's first images, which include any overviews and masks.
  static List<Directory> read(Blocks file) throws IOException, InterruptedException {
    Damaged.unless(file.size() >= 16, "it is too short for a TIFF");
    ByteBuffer header = file.read(0, 16);
    ByteOrder order = header.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    int version = header.order(order).getShort(2);
    Damaged.unless(
        (header.getChar(0) == 0x4949 || header.getChar(0) == 0x4d4d)
            && (version == 42 || version == 43),
        "it does not start as a TIFF does");
    List<Directory> images = new ArrayList<>();
    long start = version == 43 ? header.getLong(8) : Integer.toUnsignedLong(header.getInt(4));
    do {
      images.add(new Directory(file, order, version == 43 ? 8 : 4, start));
      start = images.getLast().next;
    } while (start != 0 && images.size() < MOST_IMAGES);
    return images;
  }

  ByteOrder order() {
    return order;
  }

  /// The rows of a tile or a strip.
  long blockHeight() throws IOException, InterruptedException {
    long height = integerAt(Tag.HEIGHT, 0);
    return integer(Tag.TILE_HEIGHT, Math.min(height, integer(Tag.ROWS_PER_STRIP, height)));
  }

  long count(Tag tag) {
    Field field = fields.get(tag.number);
    return field == null ? 0 : field.count();
  }

  long integer(Tag tag, long fallback) throws IOException, InterruptedException {
    return count(tag) == 0 ? fallback : integerAt(tag, 0);
  }

  long integerAt(Tag tag, long index) throws IOException, InterruptedException {
    Field field = fields.get(tag.number);
    if (field == null || index >= field.count()) {
      throw new Damaged("its field " + tag + " is missing or too short");
    }
    if (NOT_WHOLE.contains(field.type())) {
      throw new Damaged("its field " + tag + " is of the wrong type");
    }
    return unsigned(field.offset() + index * SIZES[field.type()], SIZES[field.type()]);
  }

  /// Empty if the field is absent.
  double[] reals(Tag tag) throws IOException, InterruptedException {
    ByteBuffer bytes = bytes(tag);
    double[] values = new double[(int) count(tag)];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          switch (requireNonNull(fields.get(tag.number)).type()) {
            case DOUBLE -> bytes.getDouble();
            case FLOAT -> bytes.getFloat();
            default -> (double) integerAt(tag, i);
          };
    }
    return values;
  }

  /// Empty if the field is absent.
  String text(Tag tag) throws IOException, InterruptedException {
    return UTF_8.decode(bytes(tag)).toString().replace("\0", "");
  }

  private ByteBuffer bytes(Tag tag) throws IOException, InterruptedException {
    Field field = fields.get(tag.number);
    if (field == null) {
      return ByteBuffer.allocate(0);
    }
    Damaged.unless(
        field.count() <= LONGEST_FIELD / SIZES[field.type()],
        "its field " + tag + " is absurdly long");
    return file.read(field.offset(), (int) field.count() * SIZES[field.type()]).order(order);
  }

  private long unsigned(long offset, int size) throws IOException, InterruptedException {
    ByteBuffer bytes = file.read(offset, size).order(order);
    return switch (size) {
      case 1 -> Byte.toUnsignedLong(bytes.get());
      case 2 -> bytes.getChar();
      case 4 -> Integer.toUnsignedLong(bytes.getInt());
      default -> bytes.getLong();
    };
  }
}
