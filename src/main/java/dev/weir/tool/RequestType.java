package dev.weir.tool;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// A record that declares what a request holds: see [Doc], [Default] and [Range]. `Optional`
/// components may be left out. The schema and the decoding both come from it, so they cannot drift.
public final class RequestType<R extends Record> {
  private final Class<R> type;
  private final Shape shape;

  public RequestType(Class<R> type) {
    this.type = type;
    shape = Shape.fields(type);
  }

  public ObjectNode schema() {
    return InputSchema.of(shape);
  }

  /// Refuses what does not fit the schema.
  public R decode(JsonNode arguments) {
    return type.cast(Decoder.decode(shape, arguments, ""));
  }
}
