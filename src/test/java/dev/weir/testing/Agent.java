package dev.weir.testing;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.tool.Call;
import dev.weir.tool.Json;
import dev.weir.tool.Outcome;
import dev.weir.tool.Progress;
import dev.weir.tool.Toolbox;
import java.nio.file.Path;
import java.util.Map;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/// Calls tools as a door does. Arguments are JSON in which names need no quotes and text may have
/// single ones, with `%s` for each further value, written as JSON:
///
/// ```java
/// agent.ask("list_tables", "{database: %s, namespace: ['retail']}", database);
/// ```
public record Agent(Toolbox toolbox, Call call) {
  private static final ObjectReader RELAXED =
      Json.MAPPER
          .reader()
          .withFeatures(
              JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES);

  public static JsonNode json(String template, Object... values) {
    StringBuilder text = new StringBuilder(template);
    int from = 0;
    for (Object value : values) {
      String written =
          Json.MAPPER.writeValueAsString(value instanceof Path path ? path.toString() : value);
      int gap = text.indexOf("%s", from);
      text.replace(gap, gap + 2, written);
      from = gap + written.length();
    }
    return RELAXED.readTree(text.toString());
  }

  public Agent watching(Progress progress) {
    return new Agent(toolbox, new Call(call.caller(), progress, call.headers()));
  }

  /// The same agent, whose requests carry these headers.
  public Agent sending(Map<String, String> headers) {
    return new Agent(toolbox, new Call(call.caller(), call.progress(), headers));
  }

  public Outcome attempt(String tool, String arguments, Object... values) {
    return toolbox.call(call, tool, json(arguments, values));
  }

  /// The answer. A refusal fails the test.
  @CanIgnoreReturnValue
  public JsonNode ask(String tool, String arguments, Object... values) {
    return switch (attempt(tool, arguments, values)) {
      case Outcome.Answer(String json) -> Json.MAPPER.readTree(json);
      case Outcome.Abridged(String _, Object whole) ->
          Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(whole));
      case Outcome.Refused refused ->
          throw new AssertionError(tool + " was refused: " + refused.text());
    };
  }

  /// The refusal's code and message. An answer fails the test.
  public String refusal(String tool, String arguments, Object... values) {
    return switch (attempt(tool, arguments, values)) {
      case Outcome.Refused refused -> refused.text();
      case Outcome answer -> throw new AssertionError(tool + " answered: " + answer);
    };
  }
}
