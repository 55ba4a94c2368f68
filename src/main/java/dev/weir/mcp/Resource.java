package dev.weir.mcp;

import dev.weir.tool.Tool;
import java.util.function.Supplier;
import java.util.stream.Stream;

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

  /// The page that shows the answers of the tool `name`.
  record App(String uri, String name, Supplier<String> html) implements Resource {
    static Stream<Resource> of(Tool tool) {
      return tool.app().stream().map(app -> new App(app.uri(), tool.name(), app.html()));
    }

    @Override
    public String description() {
      return "Shows the answers of " + name + ".";
    }

    @Override
    public String mediaType() {
      return "text/html;profile=mcp-app";
    }
  }
}
