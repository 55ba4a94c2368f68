package dev.weir.tool;

import static dev.weir.tool.CommonCode.UNKNOWN_TOOL;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/// The tools of one server. Every door lists and calls them through here.
public final class Toolbox {

  private final Map<String, Tool> tools = new LinkedHashMap<>();
  private final Function<Caller, Predicate<Tool>> usable;
  private final TimeLimit timeLimit;

  /// `usable` only shortens a caller's list. A tool left off it can still be called, so each
  /// handler checks rights itself.
  public Toolbox(List<Tool> tools, Function<Caller, Predicate<Tool>> usable, Duration timeLimit) {
    for (Tool tool : tools) {
      if (this.tools.put(tool.name(), tool) != null) {
        throw new IllegalArgumentException("Two tools are named " + tool.name());
      }
    }
    this.usable = usable;
    this.timeLimit = new TimeLimit(timeLimit);
  }

  public List<Tool> listedFor(Caller caller) {
    return tools.values().stream()
        .filter(tool -> tool.toolset().isOpenTo(caller))
        .filter(usable.apply(caller))
        .toList();
  }

  /// Runs a tool on this thread. Interrupting the thread cancels the call.
  public Outcome call(Call call, String name, JsonNode arguments) {
    try {
      return timeLimit.run(
          name, () -> written(tool(call.caller(), name).handler().handle(call, arguments)));
    } catch (Refusal refusal) {
      return Outcome.Refused.by(refusal);
    }
  }

  private static Outcome written(Object answer) {
    return answer instanceof TwoForms(Object text, Object structured)
        ? new Outcome.Abridged(Json.MAPPER.writeValueAsString(text), structured)
        : new Outcome.Answer(Json.MAPPER.writeValueAsString(answer));
  }

  private Tool tool(Caller caller, String name) {
    Tool tool = tools.get(name);
    if (tool == null || !tool.toolset().isOpenTo(caller)) {
      List<String> names = listedFor(caller).stream().map(Tool::name).toList();
      throw Refusal.of(UNKNOWN_TOOL, "There is no tool '%s'.", name)
          .suggesting(Spelling.closest(name, names))
          .next("The tools are: %s.", String.join(", ", names));
    }
    return tool;
  }
}
