package dev.weir.grids.io;

import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/// Reads metadata that is kept as JSON.
public final class JsonFiles {
  public static final int LARGEST = 64 << 20;

  /// Python writes NaN and Infinity bare.
  private static final ObjectReader READER =
      Json.MAPPER
          .reader()
          .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .without(StreamReadFeature.STRICT_DUPLICATE_DETECTION);

  private JsonFiles() {}

  public static Optional<JsonNode> read(Resource file) throws IOException, InterruptedException {
    return file.readIfPresent(LARGEST).map(bytes -> parse(file, bytes));
  }

  public static JsonNode parse(Resource file, byte[] bytes) {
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
}
