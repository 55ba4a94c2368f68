package dev.weir.grids.io;

import dev.weir.tool.CommonCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/// Reads metadata that is kept as JSON. All that one instance reads shares an allowance of memory,
/// as a tree takes many times the room of its text. Threads may share an instance.
public final class JsonFiles {
  public static final int LARGEST = 64 << 20;

  private static final long MOST_TREE_BYTES = Runtime.getRuntime().maxMemory() / 3;
  private static final int BYTES_PER_NODE = 100;

  /// Python writes NaN and Infinity bare.
  private static final ObjectReader READER =
      Json.MAPPER
          .reader()
          .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .without(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

  private final AtomicLong treeBytes = new AtomicLong();

  public Optional<JsonNode> read(Resource file) throws IOException, InterruptedException {
    return file.readIfPresent(LARGEST).map(bytes -> parse(file, bytes));
  }

  public JsonNode parse(Resource file, byte[] bytes) {
    if (treeBytes.addAndGet(sizeAsTree(bytes)) > MOST_TREE_BYTES) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "With '%s', the metadata needs more than %,d MB, the limit for this server's memory.",
              file.name(),
              MOST_TREE_BYTES >> 20)
          .next("Name a smaller source, or for STAC narrow bbox or time.");
    }
    try {
      JsonNode document = READER.readTree(bytes);
      if (document.isObject()) {
        return document;
      }
    } catch (JacksonException _) {
      // The parser's message would quote the file, which may be anything.
    }
    throw Refusal.of(FileCode.CORRUPT_FILE, "'%s' does not hold a JSON object.", file.name());
  }

  /// An estimate: each value follows an opening bracket or a comma.
  private static long sizeAsTree(byte[] json) {
    long size = json.length;
    for (byte each : json) {
      size += each == ',' || each == '{' || each == '[' ? BYTES_PER_NODE : 0;
    }
    return size;
  }
}
