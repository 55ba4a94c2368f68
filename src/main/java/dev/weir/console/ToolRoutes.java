package dev.weir.console;

import com.google.common.collect.Maps;
import dev.weir.engine.Slots;
import dev.weir.http.HangUps;
import dev.weir.tool.CallThreads;
import dev.weir.tool.Caller;
import dev.weir.tool.Outcome;
import dev.weir.tool.Tool;
import dev.weir.tool.Toolbox;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/// Calls a tool for a page. Leaving the page closes the connection, which cancels the call.
record ToolRoutes(Map<String, Toolbox> toolboxes, CallThreads threads) {
  /// A person who clicks through tables should not queue up work ahead of the agents.
  private static final String NEVER_WAITS = "preview_rows";

  /// For each toolbox, the caller's tools with their arguments. The pages offer what is listed
  /// here.
  Map<String, Map<String, JsonNode>> listedFor(Caller caller) {
    return Maps.transformValues(
        toolboxes,
        toolbox ->
            toolbox.listedFor(caller).stream()
                .collect(
                    Collectors.toMap(Tool::name, tool -> tool.inputSchema().path("properties"))));
  }

  void call(
      Caller caller,
      String box,
      String tool,
      JsonNode arguments,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    Toolbox toolbox = Optional.ofNullable(toolboxes.get(box)).orElseThrow(Replies::noSuchRoute);
    Outcome outcome =
        threads
            .prepare(caller, Map.of(), HangUps.of(request))
            .run(
                call ->
                    tool.equals(NEVER_WAITS)
                        ? Slots.withoutWaiting(() -> toolbox.call(call, tool, arguments))
                        : toolbox.call(call, tool, arguments),
                _ -> {});
    Replies.send(outcome, response);
  }
}
