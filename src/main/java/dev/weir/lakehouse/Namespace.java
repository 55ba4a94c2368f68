package dev.weir.lakehouse;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.weir.tool.Refusal;
import java.util.List;

/// A place in a database, such as `sales.europe`. Only the root has no levels.
public record Namespace(List<String> levels) {
  public static final Namespace ROOT = new Namespace(List.of());
  private static final int MOST_LEVELS = 100;
  private static final int LONGEST_NAME = 256;

  public Namespace {
    levels = List.copyOf(levels);
    if (levels.size() > MOST_LEVELS) {
      throw Refusal.of(INVALID_ARGUMENT, "A namespace has at most %d parts.", MOST_LEVELS);
    }
    for (String level : levels) {
      checkName("part of a namespace", level);
      // Iceberg's catalog joins levels with dots, so ["a.b"] would be ["a", "b"].
      if (level.contains(".")) {
        throw Refusal.of(INVALID_ARGUMENT, "The namespace part '%s' holds a dot.", level)
            .next("Give each level as a part of its own, such as [\"sales\", \"europe\"].");
      }
    }
  }

  public static Namespace parse(String dotted) {
    return new Namespace(List.of(dotted.split("\\.", -1)));
  }

  @JsonValue
  @Override
  public List<String> levels() {
    return levels;
  }

  public String dotted() {
    return String.join(".", levels);
  }

  public boolean isRoot() {
    return levels.isEmpty();
  }

  /// Whether these are the levels of this namespace, or of one below it.
  boolean contains(List<String> other) {
    return other.size() >= levels.size() && other.subList(0, levels.size()).equals(levels);
  }

  /// Refuses what cannot be a level, or the name of a table, view or model.
  static void checkName(String kind, String name) {
    if (name.isEmpty()
        || name.codePointCount(0, name.length()) > LONGEST_NAME
        || name.equals(".")
        || name.equals("..")
        || name.chars().anyMatch(character -> character == 0 || character == 0x1F)) {
      throw Refusal.of(
          INVALID_ARGUMENT,
          "A %s has 1 to %d characters, is not '.' or '..', and holds no NUL or 0x1F.",
          kind,
          LONGEST_NAME);
    }
  }
}
