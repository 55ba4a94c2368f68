package dev.weir.grids.zarr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.grids.codec.Buffers;
import dev.weir.grids.codec.Codec;
import dev.weir.grids.codec.Damaged;
import dev.weir.grids.io.Extent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// Reads a one-dimensional array of text, such as the names of scenarios or bands.
final class ZarrLabels {
  private static final Pattern FIXED = Pattern.compile("(?:(<U)|\\|S)(\\d{1,4})");
  private static final int MOST_LABELS = 1 << 20;
  private static final int LARGEST_CHUNK = 8 << 20;

  /// A width of zero means that each text comes after its length.
  private record Spelling(Charset charset, int width) {}

  private ZarrLabels() {}

  static Optional<List<String>> read(Node node) throws IOException, InterruptedException {
    Optional<Spelling> spelling = spelling(node);
    if (spelling.isEmpty()) {
      return Optional.empty();
    }
    JsonNode metadata = node.metadata();
    long size = node.sizes(metadata.path("shape"))[0];
    long perChunk =
        (node.isVersion3()
                ? metadata.at("/chunk_grid/configuration/chunk_shape")
                : metadata.path("chunks"))
            .path(0)
            .asLong(0);
    Damaged.unless(size <= MOST_LABELS && perChunk > 0, "its labels declare an absurd shape");
    List<Codec> stages =
        Stream.concat(
                metadata.path(node.isVersion3() ? "codecs" : "filters").valueStream(),
                Stream.of(metadata.path("compressor")).filter(JsonNode::isObject))
            .filter(codec -> !ZarrCodecs.name(codec).matches("bytes|vlen-utf8"))
            .map(codec -> ZarrCodecs.bytesCodec(node, codec))
            .toList();
    List<String> labels = new ArrayList<>();
    Buffers buffers = new Buffers();
    long bytesLeft = 2L * LARGEST_CHUNK;
    for (int chunk = 0; labels.size() < size; chunk++) {
      int count = (int) Math.min(perChunk, size - labels.size());
      Optional<ByteBuffer> stored =
          Extent.whole(node.file(new int[] {chunk}), LARGEST_CHUNK).read(buffers::next);
      if (stored.isEmpty()) {
        labels.addAll(Collections.nCopies(count, ""));
        continue;
      }
      ByteBuffer bytes =
          Codec.undo(stages, stored.get(), 0, LARGEST_CHUNK, buffers)
              .order(ByteOrder.LITTLE_ENDIAN);
      bytesLeft -= bytes.limit();
      Damaged.unless(bytesLeft >= 0, "its labels are absurdly long");
      split(bytes, spelling.get(), count, labels);
    }
    return Optional.of(labels);
  }

  private static Optional<Spelling> spelling(Node node) {
    String type = ZarrArray.typeName(node);
    Matcher fixed = FIXED.matcher(type);
    if (fixed.matches()) {
      int length = Integer.parseInt(fixed.group(2));
      return Optional.of(
          fixed.group(1) == null
              ? new Spelling(UTF_8, length)
              : new Spelling(StandardCharsets.UTF_32LE, 4 * length));
    }
    int width = node.metadata().at("/data_type/configuration/length_bytes").asInt(0);
    return switch (type) {
      case "|O", "string" -> Optional.of(new Spelling(UTF_8, 0));
      case "fixed_length_utf32" -> Optional.of(new Spelling(StandardCharsets.UTF_32LE, width));
      case "null_terminated_bytes" -> Optional.of(new Spelling(UTF_8, width));
      default -> Optional.empty();
    };
  }

  private static void split(ByteBuffer bytes, Spelling spelling, int count, List<String> labels) {
    int prefix = spelling.width() == 0 ? Integer.BYTES : 0;
    for (int i = 0, at = prefix; i < count; i++) {
      Damaged.unless(at + prefix <= bytes.limit(), "its labels are cut short");
      int length = prefix == 0 ? spelling.width() : bytes.getInt(at);
      at += prefix;
      Damaged.unless(length >= 0 && length <= bytes.limit() - at, "its labels are cut short");
      labels.add(spelling.charset().decode(bytes.slice(at, length)).toString().replace("\0", ""));
      at += length;
    }
  }
}
