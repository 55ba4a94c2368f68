package dev.weir.grids.zarr;

import dev.weir.grids.CellType;
import dev.weir.grids.Layout;
import dev.weir.grids.codec.Buffers;
import dev.weir.grids.codec.Codec;
import dev.weir.grids.codec.Codecs;
import dev.weir.grids.codec.Damaged;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/// The stages through which a chunk was written, in that order, and the byte order they start from.
record ZarrCodecs(List<Codec> stages, ByteOrder order) {
  static String name(JsonNode entry) {
    return entry.isString()
        ? entry.asString()
        : entry.path(entry.has("id") ? "id" : "name").asString("");
  }

  static ZarrCodecs version2(Node node, Layout layout) {
    List<Codec> stages = new ArrayList<>();
    if (node.metadata().path("order").asString("C").equals("F")) {
      int rank = layout.rank();
      stages.add(
          Codecs.transpose(
              layout.chunkShape().toArray(),
              IntStream.range(0, rank).map(each -> rank - 1 - each).toArray(),
              layout.type().bytes()));
    }
    node.metadata().path("filters").forEach(filter -> stages.add(bytesCodec(node, filter)));
    if (node.metadata().hasNonNull("compressor")) {
      stages.add(bytesCodec(node, node.metadata().path("compressor")));
    }
    return new ZarrCodecs(stages, order(node.metadata().path("dtype").asString("")));
  }

  static ZarrCodecs version3(Node node, JsonNode codecs, int[] chunkShape, int elementSize) {
    List<Codec> stages = new ArrayList<>();
    ByteOrder order = ByteOrder.LITTLE_ENDIAN;
    int[] shape = chunkShape;
    for (JsonNode codec : codecs) {
      switch (name(codec)) {
        case "bytes" -> {
          JsonNode endian = codec.at("/configuration/endian");
          node.requireOneOf("byte order", endian, "little", "big");
          order =
              endian.asString("").equals("big") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        }
        case "transpose" -> {
          int[] permutation =
              Arrays.stream(node.sizes(codec.at("/configuration/order")))
                  .mapToInt(each -> (int) each)
                  .toArray();
          Damaged.unless(
              Arrays.equals(
                  Arrays.stream(permutation).sorted().toArray(),
                  IntStream.range(0, shape.length).toArray()),
              "its transpose order is no permutation");
          stages.add(Codecs.transpose(shape, permutation, elementSize));
          int[] before = shape;
          shape = Arrays.stream(permutation).map(each -> before[each]).toArray();
        }
        case "sharding_indexed" ->
            throw node.unsupported("sharding_indexed inside or beside another codec");
        default -> stages.add(bytesCodec(node, codec));
      }
    }
    if (order == ByteOrder.BIG_ENDIAN
        && codecs.valueStream().anyMatch(codec -> name(codec).endsWith("delta"))) {
      throw node.unsupported("a delta filter on big-endian bytes");
    }
    return new ZarrCodecs(stages, order);
  }

  static Codec bytesCodec(Node node, JsonNode entry) {
    JsonNode settings = entry.has("configuration") ? entry.path("configuration") : entry;
    return switch (name(entry).replaceFirst("^numcodecs\\.", "")) {
      case "zlib" -> Codecs.ZLIB;
      case "gzip" -> Codecs.GZIP;
      case "zstd" -> Codecs.ZSTD;
      case "lz4" -> Codecs.LZ4;
      case "blosc" -> Codecs.BLOSC;
      case "shuffle" -> Codecs.shuffle(Math.max(1, settings.path("elementsize").asInt(4)));
      case "crc32c" -> {
        if (settings.path("location").asString("").equals("start")) {
          throw node.unsupported("crc32c at the start of a chunk");
        }
        yield Codecs.CRC32C;
      }
      case "delta" -> delta(node, settings);
      default -> throw node.unsupported("the codec '" + name(entry) + "'");
    };
  }

  /// Each element is stored less the one before it, perhaps as a narrower integer.
  private static Codec delta(Node node, JsonNode settings) {
    String dtype = settings.path("dtype").asString("");
    String astype = settings.path("astype").isString() ? settings.path("astype").asString() : dtype;
    CellType type = ZarrArray.cellType(node, dtype);
    CellType stored = ZarrArray.cellType(node, astype);
    if (stored != type
        && (type.isFloatingPoint() || stored.isFloatingPoint() || stored.bytes() > type.bytes())) {
      throw node.unsupported("a delta filter from " + dtype + " to " + astype);
    }
    return (input, limit, buffers) -> {
      int count = input.order(order(astype)).limit() / stored.bytes();
      Damaged.unless(
          (long) count * type.bytes() <= limit, "it holds more bytes than its shape allows");
      ByteBuffer output = buffers.next(count * type.bytes()).order(order(dtype));
      long whole = 0;
      double real = 0;
      for (int i = 0; i < count; i++) {
        if (type == CellType.FLOAT32) {
          real = (float) real + input.getFloat();
          output.putFloat((float) real);
        } else if (type == CellType.FLOAT64) {
          real += input.getDouble();
          output.putDouble(real);
        } else {
          whole += nextInteger(input, stored);
          putInteger(output, whole, type);
        }
      }
      return output.flip();
    };
  }

  private static long nextInteger(ByteBuffer input, CellType type) {
    long signed =
        switch (type.bytes()) {
          case 1 -> input.get();
          case 2 -> input.getShort();
          case 4 -> input.getInt();
          default -> input.getLong();
        };
    return type.isSignedInteger() ? signed : signed & (-1L >>> (64 - 8 * type.bytes()));
  }

  private static void putInteger(ByteBuffer output, long value, CellType type) {
    switch (type.bytes()) {
      case 1 -> output.put((byte) value);
      case 2 -> output.putShort((short) value);
      case 4 -> output.putInt((int) value);
      default -> output.putLong(value);
    }
  }

  private static ByteOrder order(String dtype) {
    return dtype.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
  }

  ByteBuffer undo(ByteBuffer stored, int size, Buffers buffers) {
    return Codec.undo(stages, stored, size, buffers).order(order);
  }
}
