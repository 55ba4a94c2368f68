package dev.weir.mcp;

import java.util.function.Supplier;

/// Something that a client may read by its URI.
public sealed interface Resource {
  String uri();

  String name();

  String description();

  String mediaType();

  /// Holds the caller's answer from `tool`, which takes no arguments.
  record Answer(String uri, String name, String description, String tool) implements Resource {
    @Override
    public String mediaType() {
      return "application/json";
    }
  }

  /// The same Markdown for everyone but guests, who are not served it.
  record Document(String uri, String name, String description, Supplier<String> text)
      implements Resource {
    @Override
    public String mediaType() {
      return "text/markdown";
    }
  }
}
