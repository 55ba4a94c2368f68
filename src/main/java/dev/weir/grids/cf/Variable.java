package dev.weir.grids.cf;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/// A named array with attributes, which may refer to others beside it.
public interface Variable {
  /// How to speak of it to the caller.
  String name();

  List<String> dimensions();

  JsonNode attributes();

  JsonNode groupAttributes() throws IOException, InterruptedException;

  Optional<Variable> sibling(String name) throws IOException, InterruptedException;

  /// Its numbers. A type or an encoding that we cannot read is refused.
  StoredArray array() throws IOException, InterruptedException;

  /// Its values, if they are text.
  Optional<List<String>> labels() throws IOException, InterruptedException;

  /// An attribute, or the empty string.
  default String text(String attribute) {
    JsonNode value = attributes().path(attribute);
    return value.isString() ? value.asString().strip() : "";
  }
}
