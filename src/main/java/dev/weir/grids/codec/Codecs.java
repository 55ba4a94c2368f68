package dev.weir.grids.codec;

import io.airlift.compress.v3.Decompressor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/// The compressors and checksums that formats name. Deflate, zstd and LZ4 run in native code where
/// the platform has it, which about doubles their speed.
@SuppressWarnings("ByteBufferBackingArray") // See Buffers.
public final class Codecs {
  public static final Codec ZLIB =
      (input, limit, buffers) -> {
        ByteBuffer output = buffers.next(limit);
        return output.limit(
            inflateZlib(input.array(), 0, input.limit(), output.array(), 0, limit, buffers));
      };
  public static final Codec GZIP = Codecs::gunzip;
  public static final Codec ZSTD =
      (input, limit, buffers) -> run(buffers.zstd.get(), input, 0, buffers.next(limit));

  /// As numcodecs frames it: the size, then one block.
  public static final Codec LZ4 =
      (input, limit, buffers) -> run(buffers.lz4.get(), input, Integer.BYTES, buffers.next(limit));

  public static final Codec BLOSC = Blosc::decode;
  public static final Codec LZW = Lzw::decode;
  public static final Codec CRC32C =
      (input, _, _) -> {
        int end = input.limit() - Integer.BYTES;
        Damaged.unless(
            sum(new CRC32C(), input.array(), 0, end)
                == input.order(ByteOrder.LITTLE_ENDIAN).getInt(end),
            "its crc32c checksum does not match");
        return input.limit(end);
      };

  private static final int GZIP_HEADER_CRC = 2;
  private static final int GZIP_EXTRA = 4;
  private static final int GZIP_NAME = 8;
  private static final int GZIP_COMMENT = 16;

  private Codecs() {}

  /// Undoes the grouping of elements' bytes by their significance.
  public static Codec shuffle(int elementSize) {
    return (input, _, buffers) -> {
      ByteBuffer output = buffers.next(input.limit());
      Shuffle.undoBytes(input.array(), output.array(), 0, input.limit(), elementSize);
      return output;
    };
  }

  /// Puts elements back in the order of `shape`, from one whose dimension `i` is its `order[i]`.
  public static Codec transpose(int[] shape, int[] order, int elementSize) {
    return new Transpose(shape, order, elementSize);
  }

  private static ByteBuffer run(
      Decompressor decompressor, ByteBuffer input, int start, ByteBuffer output) {
    Damaged.unless(input.limit() > start, "it is cut short");
    return output.limit(
        decompressor.decompress(
            input.array(), start, input.limit() - start, output.array(), 0, output.limit()));
  }

  static int inflateZlib(
      byte[] input, int start, int length, byte[] output, int at, int limit, Buffers buffers) {
    Damaged.unless(length > 6 && (input[start] & 0x0f) == 8, "it has no zlib header");
    int size = buffers.deflate.get().decompress(input, start + 2, length - 2, output, at, limit);
    if (sum(new Adler32(), output, at, size)
        == ByteBuffer.wrap(input).getInt(start + length - Integer.BYTES)) {
      return size;
    }
    // Some TIFF writers pad a block, and only this slower inflater can tell where the stream ends.
    try (Inflater inflater = new Inflater()) {
      inflater.setInput(input, start, length);
      size = inflater.inflate(output, at, limit);
      Damaged.unless(inflater.finished(), "it is cut short");
      return size;
    } catch (DataFormatException _) {
      throw new Damaged("its zlib checksum does not match");
    }
  }

  private static ByteBuffer gunzip(ByteBuffer input, int limit, Buffers buffers) {
    Damaged.unless(
        input.order(ByteOrder.LITTLE_ENDIAN).getShort(0) == (short) 0x8b1f,
        "it has no gzip header");
    int flags = input.get(3);
    int start = 10;
    if ((flags & GZIP_EXTRA) != 0) {
      start += 2 + input.getChar(start);
    }
    for (int texts = Integer.bitCount(flags & (GZIP_NAME | GZIP_COMMENT)); texts > 0; start++) {
      texts -= input.get(start) == 0 ? 1 : 0;
    }
    ByteBuffer output =
        run(buffers.deflate.get(), input, start + (flags & GZIP_HEADER_CRC), buffers.next(limit));
    Damaged.unless(
        sum(new CRC32(), output.array(), 0, output.limit()) == input.getInt(input.limit() - 8),
        "its gzip checksum does not match");
    return output;
  }

  private static int sum(Checksum checksum, byte[] bytes, int start, int length) {
    checksum.update(bytes, start, length);
    return (int) checksum.getValue();
  }
}
