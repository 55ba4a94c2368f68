package dev.weir.tool;

import static dev.weir.tool.CommonCode.UNKNOWN_TOOL;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/// The tools of one server. Every door lists and calls them through here.
public final class Toolbox {

  private final Map<String, Tool> tools = new LinkedHashMap<>();
  private final Doorkeeper doorkeeper;
  private final TimeLimit timeLimit;

  public Toolbox(List<Tool> tools, Doorkeeper doorkeeper, Duration timeLimit) {
    for (Tool tool : tools) {
      if (this.tools.put(tool.name(), tool) != null) {
        throw new IllegalArgumentException("Two tools are named " + tool.name());
      }
    }
    this.doorkeeper = doorkeeper;
    this.timeLimit = new TimeLimit(timeLimit);
  }

  /// The same tools, for another door.
  public Toolbox keptBy(Doorkeeper other) {
    return new Toolbox(all(), other, timeLimit.length());
  }

  public List<Tool> listedFor(Caller caller) {
    return tools.values().stream()
        .filter(tool -> tool.toolset().isOpenTo(caller))
        .filter(doorkeeper.listedTo(caller))
        .toList();
  }

  /// Whoever asks.
  public List<Tool> all() {
    return List.copyOf(tools.values());
  }

  /// Runs a tool on this thread. Interrupting the thread cancels the call.
  public Outcome call(Call call, String name, JsonNode arguments) {
    long start = System.nanoTime();
    Call counted = new Call(call.caller(), call.progress(), call.headers());
    Outcome outcome = run(counted, name, arguments);
    doorkeeper.note(
        counted,
        tools.containsKey(name) ? name : "(unknown)",
        arguments,
        outcome,
        Duration.ofNanos(System.nanoTime() - start));
    return outcome;
  }

  private Outcome run(Call call, String name, JsonNode arguments) {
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
    doorkeeper.admit(caller, tool);
    return tool;
  }
}
