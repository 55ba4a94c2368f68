package dev.weir.access;

import dev.weir.tool.Json;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/// What a datasets project knows of a caller.
///
/// @param customFields as stored, without the defaults that the project declares
public record Profile(AccessLevel accessLevel, ObjectNode customFields) {
  static Profile stored(String accessLevel, String customFields) {
    return new Profile(
        AccessLevel.valueOf(accessLevel.toUpperCase(Locale.ROOT)),
        Json.MAPPER.readValue(customFields, ObjectNode.class));
  }
}
