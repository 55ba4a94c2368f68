package dev.weir.tool;

import static dev.weir.tool.CommonCode.CANCELLED;
import static dev.weir.tool.CommonCode.INTERNAL;
import static dev.weir.tool.CommonCode.TIMEOUT;
import static dev.weir.tool.CommonCode.UNKNOWN_TOOL;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/// The tools of one server. Every door lists and calls them through here.
public final class Toolbox {
  private static final Logger LOG = LoggerFactory.getLogger(Toolbox.class);

  private final Map<String, Tool> tools = new LinkedHashMap<>();
  private final Function<Caller, Predicate<Tool>> usable;
  private final Duration timeLimit;

  /// `usable` only shortens a caller's list. A tool left off it can still be called, so each
  /// handler checks rights itself.
  public Toolbox(List<Tool> tools, Function<Caller, Predicate<Tool>> usable, Duration timeLimit) {
    for (Tool tool : tools) {
      if (this.tools.put(tool.name(), tool) != null) {
        throw new IllegalArgumentException("Two tools are named " + tool.name());
      }
    }
    this.usable = usable;
    this.timeLimit = timeLimit;
  }

  public List<Tool> listedFor(Caller caller) {
    return tools.values().stream()
        .filter(tool -> tool.toolset().isOpenTo(caller))
        .filter(usable.apply(caller))
        .toList();
  }

  /// Runs a tool on this thread. Interrupting the thread cancels the call.
  public Outcome call(Call call, String name, JsonNode arguments) {
    try (Deadline deadline = new Deadline(timeLimit)) {
      try {
        Object answer = tool(call.caller(), name).handler().handle(call, arguments);
        return answer instanceof TwoForms(Object text, Object structured)
            ? new Outcome.Abridged(Json.MAPPER.writeValueAsString(text), structured)
            : new Outcome.Answer(Json.MAPPER.writeValueAsString(answer));
      } catch (IOException
          | InterruptedException
          | RuntimeException
          | StackOverflowError
          | OutOfMemoryError e) {
        return Outcome.Refused.by(deadline.hasPassed() ? timedOut() : explain(name, e));
      }
    }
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

  private Refusal timedOut() {
    return Refusal.of(TIMEOUT, "The call was stopped after %d s.", timeLimit.toSeconds())
        .next("Ask for less: add a filter, or split the question.");
  }

  private static Refusal explain(String tool, Throwable failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }
    if (Thread.currentThread().isInterrupted() || isInterruption(failure)) {
      return Refusal.of(CANCELLED, "The call was cancelled.");
    }
    String incident = UUID.randomUUID().toString().substring(0, 8);
    LOG.error("Incident {} in {}", incident, tool, failure);
    return Refusal.of(INTERNAL, "Weir failed to answer, through no fault of the request.")
        .next("Its operator can find incident %s in the log.", incident);
  }

  private static boolean isInterruption(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof InterruptedException
            || failure instanceof ClosedByInterruptException
            || failure.getClass() == InterruptedIOException.class
            || isInterruption(failure.getCause()));
  }
}
