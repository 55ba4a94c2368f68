package dev.weir.mcp;

import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JacksonSerializable;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.util.TokenBuffer;

/// Carries a large answer whole through the SDK, which converts each result to maps and lists by
/// way of a token buffer. The answer is then first written when it is sent.
final class Unconverted extends JacksonSerializable.Base {
  private final Object answer;

  Unconverted(Object answer) {
    this.answer = answer;
  }

  @Override
  public void serialize(JsonGenerator json, SerializationContext context) {
    if (json instanceof TokenBuffer) {
      json.writeEmbeddedObject(answer);
    } else {
      json.writePOJO(answer);
    }
  }

  @Override
  public void serializeWithType(
      JsonGenerator json, SerializationContext context, TypeSerializer types) {
    serialize(json, context);
  }
}
