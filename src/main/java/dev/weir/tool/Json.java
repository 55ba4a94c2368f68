package dev.weir.tool;

import java.io.IOException;
import java.io.OutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/// The one JSON mapper. It reads numbers exactly, refuses a repeated key, and writes a record's
/// components in their order.
public final class Json {

  public static final JsonMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
          .build();

  private Json() {}

  /// The array or object that a text holds, or else the node itself. Some clients send those as
  /// text.
  public static JsonNode unquoted(JsonNode node) {
    String text = node.isString() ? node.asString().stripLeading() : "";
    try {
      return text.startsWith("[") || text.startsWith("{") ? MAPPER.readTree(text) : node;
    } catch (JacksonException _) {
      return node;
    }
  }

  /// Writes a value as it goes, and closes the stream.
  public static void send(Object value, OutputStream out) throws IOException {
    try {
      MAPPER.writeValue(out, value);
    } catch (JacksonIOException e) {
      throw e.getCause();
    }
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }
}
