package dev.weir.access.oidc;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/// What a token says. A claim inside another is named with dots, as `realm_access.roles`.
record Claims(JsonNode json) {
  /// Empty unless the claim is text, and not blank.
  Optional<String> text(String name) {
    return find(json, name).stringValueOpt().filter(text -> !text.isBlank());
  }

  List<String> list(String name) {
    return items(name).flatMap(item -> item.stringValueOpt().stream()).toList();
  }

  /// Groups or roles. Under RFC 9068 each may be an object, as in SCIM, with its name as `value`.
  List<String> memberships(String name) {
    return items(name)
        .map(item -> item.isObject() ? item.path("value") : item)
        .flatMap(item -> item.stringValueOpt().stream())
        .toList();
  }

  /// Issuers write a list of one as that item alone.
  private Stream<JsonNode> items(String name) {
    JsonNode value = find(json, name);
    return value.isArray() ? value.valueStream() : Stream.of(value);
  }

  /// A time, in seconds since the epoch.
  OptionalDouble time(String name) {
    return json.path(name).doubleValueOpt();
  }

  /// A name may hold dots of its own, as `https://example.com/roles` does, so the longest wins.
  private static JsonNode find(JsonNode parent, String name) {
    if (!parent.has(name)) {
      for (int dot = name.lastIndexOf('.'); dot > 0; dot = name.lastIndexOf('.', dot - 1)) {
        if (parent.has(name.substring(0, dot))) {
          return find(parent.path(name.substring(0, dot)), name.substring(dot + 1));
        }
      }
    }
    return parent.path(name);
  }
}
