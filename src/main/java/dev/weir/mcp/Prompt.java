package dev.weir.mcp;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// A message that a user may pick to start a task with, and the document that goes with it.
///
/// @param text the message, given those of the arguments that were filled in
public record Prompt(
    String name,
    String title,
    String description,
    List<Argument> arguments,
    Function<Map<String, String>, String> text,
    Resource.Document attachment) {
  /// Each may be left out.
  public record Argument(String name, String description) {}
}
