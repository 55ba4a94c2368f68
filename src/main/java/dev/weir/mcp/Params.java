package dev.weir.mcp;

import io.modelcontextprotocol.modern.McpException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Reads a message's parameters, which the SDK hands over untyped and unchecked.
final class Params {
  private Params() {}

  /// Empty for anything but a JSON object.
  static Map<?, ?> fields(@Nullable Object params) {
    return params instanceof Map<?, ?> fields ? fields : Map.of();
  }

  static Map<?, ?> meta(@Nullable Object params) {
    return fields(fields(params).get("_meta"));
  }

  /// Each list fits on one page, so any cursor is another server's. An empty one is none.
  static void requireFirstPage(@Nullable Object params) {
    Object cursor = fields(params).get("cursor");
    if (cursor != null && !cursor.equals("")) {
      throw McpException.invalidParams("This list has one page. Ask for it without a cursor.");
    }
  }

  static Optional<String> text(@Nullable Object params, String name) {
    return fields(params).get(name) instanceof String text ? Optional.of(text) : Optional.empty();
  }
}
