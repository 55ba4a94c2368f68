package dev.weir.grids.vector;

import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.MalformedInputException;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Reads one chunk of a Parquet column of geometries, in the forms that common writers use: plain
/// or dictionary pages of either version. The numbers of fields and kinds are those of
/// `parquet.thrift`.
final class ParquetPages {
  static final Set<String> CODECS = Set.of("UNCOMPRESSED", "SNAPPY", "ZSTD");
  static final Set<String> ENCODINGS = Set.of("PLAIN", "RLE", "PLAIN_DICTIONARY", "RLE_DICTIONARY");

  private static final int DATA_PAGE = 0;
  private static final int DICTIONARY_PAGE = 2;
  private static final int DATA_PAGE_V2 = 3;
  private static final int PLAIN = 0;

  private final @Nullable Decompressor codec;
  private final boolean isOptional;
  private final Intake intake;
  private final List<byte[]> dictionary = new ArrayList<>();

  ParquetPages(String codecName, boolean isOptional, Intake intake) {
    this.isOptional = isOptional;
    this.intake = intake;
    codec =
        switch (codecName) {
          case "SNAPPY" -> SnappyDecompressor.create();
          case "ZSTD" -> ZstdDecompressor.create();
          default -> null;
        };
  }

  /// Adds each value to the intake.
  void read(ByteBuffer chunk) throws InterruptedException {
    while (chunk.hasRemaining()) {
      ThriftStruct header = ThriftStruct.read(chunk);
      int size = header.number(2);
      ByteBuffer body = take(chunk, header.number(3));
      switch (header.number(1)) {
        case DICTIONARY_PAGE -> {
          ByteBuffer values = decompressed(body, size);
          for (int left = header.struct(7).number(1); left > 0; left--) {
            dictionary.add(plain(values));
          }
        }
        case DATA_PAGE -> {
          ThriftStruct page = header.struct(5);
          ByteBuffer data = decompressed(body, size);
          ByteBuffer levels = take(data, isOptional ? data.getInt() : 0);
          addValues(page.number(1), page.number(2), levels, data);
        }
        case DATA_PAGE_V2 -> {
          ThriftStruct page = header.struct(8);
          ByteBuffer _ = take(body, page.number(6));
          ByteBuffer levels = take(body, page.number(5));
          addValues(
              page.number(1),
              page.number(4),
              levels,
              page.flag(7, true) ? decompressed(body, size - body.position()) : body);
        }
        default -> throw new Malformed("it has a page of an unknown kind");
      }
    }
  }

  private void addValues(int count, int encoding, ByteBuffer levels, ByteBuffer data)
      throws InterruptedException {
    Runs isPresent = new Runs(levels, 1);
    Runs indices = new Runs(data, encoding == PLAIN || !data.hasRemaining() ? 0 : data.get());
    for (int row = 0; row < count; row++) {
      if (isOptional && isPresent.next() == 0) {
        intake.addGeometry(Wkb.ABSENT);
      } else {
        intake.addGeometry(encoding == PLAIN ? plain(data) : dictionary.get(indices.next()));
      }
    }
  }

  private static byte[] plain(ByteBuffer data) {
    int length = data.getInt();
    int _ = Objects.checkFromIndexSize(0, length, data.remaining());
    byte[] value = new byte[length];
    data.get(value);
    return value;
  }

  private static ByteBuffer take(ByteBuffer from, int length) {
    ByteBuffer taken = from.slice(from.position(), length).order(ByteOrder.LITTLE_ENDIAN);
    from.position(from.position() + length);
    return taken;
  }

  private ByteBuffer decompressed(ByteBuffer body, int size) {
    if (codec == null || size == 0) {
      return body;
    }
    intake.expectGeometry(size);
    byte[] bytes = new byte[size];
    try {
      int length =
          codec.decompress(
              body.array(), body.arrayOffset() + body.position(), body.remaining(), bytes, 0, size);
      return ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN);
    } catch (MalformedInputException _) {
      throw new Malformed("a page cannot be decompressed");
    }
  }

  /// Parquet's mix of repeated values and bit-packed groups of eight.
  private static final class Runs {
    private final ByteBuffer in;
    private final int width;
    private long left;
    private boolean isPacked;
    private long bits;
    private int bitCount;

    Runs(ByteBuffer in, int width) {
      this.in = in;
      this.width = Objects.checkIndex(width, Integer.SIZE + 1);
    }

    int next() {
      while (left == 0) {
        int header = ThriftStruct.varint(in);
        isPacked = (header & 1) != 0;
        left = (header >> 1) * (isPacked ? 8L : 1);
        bits = 0;
        bitCount = 0;
      }
      left--;
      for (; bitCount < width; bitCount += Byte.SIZE) {
        bits |= Byte.toUnsignedLong(in.get()) << bitCount;
      }
      int value = (int) (bits & ((1L << width) - 1));
      if (isPacked) {
        bits >>>= width;
        bitCount -= width;
      }
      return value;
    }
  }
}
