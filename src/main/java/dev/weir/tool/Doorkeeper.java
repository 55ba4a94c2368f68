package dev.weir.tool;

import java.time.Duration;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/// Stands before the tools of a [Toolbox].
public interface Doorkeeper {
  /// Lets everybody in, and notes nothing.
  Doorkeeper ABSENT = new Doorkeeper() {};

  /// Which tools are listed to the caller. Others can still be called, so each handler checks
  /// rights itself.
  default Predicate<Tool> listedTo(Caller caller) {
    return _ -> true;
  }

  /// Refuses a caller who may not use the tool, whatever its arguments.
  default void admit(Caller caller, Tool tool) {}

  /// Is told of every call, once it has ended.
  default void note(Call call, String tool, JsonNode arguments, Outcome outcome, Duration taken) {}
}
