package dev.weir.semantic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;

/// What an agent is given to write a model with.
public final class Guide {
  private Guide() {}

  /// The manual's page on models, which the build copies from `docs/`.
  public static String toModels() {
    return read("semantic-models.md");
  }

  /// The steps from tables to a published model. The user may have said where the tables are, and
  /// what they want to know.
  public static String steps(
      Optional<String> database, Optional<String> namespace, Optional<String> goal) {
    return read("steps.md")
        + database.map(name -> "\nThe database is: " + name).orElse("")
        + namespace.map(name -> "\nThe namespace is: " + name).orElse("")
        + goal.map(text -> "\nWhat I want to know from the data: " + text).orElse("");
  }

  private static String read(String name) {
    try {
      return Resources.toString(Resources.getResource(Guide.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
