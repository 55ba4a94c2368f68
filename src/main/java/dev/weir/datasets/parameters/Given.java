package dev.weir.datasets.parameters;

import static dev.weir.datasets.project.DatasetCode.INVALID_PARAMETER_SELECTION;

import dev.weir.datasets.project.DatasetCode;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/// What a caller sent for one parameter. Clients differ in how they spell a value, so a list may be
/// an array, the text of one or a comma list, and a lone value may stand in an array.
record Given(String parameter, JsonNode value) {
  private static final int QUOTED_LENGTH = 80;

  /// One value, as text. `expected` says what would work.
  String one(String expected) {
    return lone()
        .orElseThrow(() -> refusal(INVALID_PARAMETER_SELECTION, value.toString(), expected));
  }

  /// The one value, unless several or none were sent.
  Optional<String> lone() {
    JsonNode only = value.isArray() && value.size() == 1 ? value.path(0) : value;
    return isScalar(only) ? Optional.of(only.asString()) : Optional.empty();
  }

  List<String> many(String expected) {
    Optional<String> lone = lone().map(String::strip);
    JsonNode list = lone.flatMap(Given::array).orElse(value);
    if (lone.isPresent() && list.equals(value)) {
      return lone.get().isEmpty()
          ? List.of()
          : Arrays.stream(lone.get().split(",", -1)).map(String::strip).toList();
    }
    if (!list.isArray() || !list.valueStream().allMatch(Given::isScalar)) {
      throw refusal(INVALID_PARAMETER_SELECTION, value.toString(), expected);
    }
    return list.valueStream().map(JsonNode::asString).toList();
  }

  Refusal refusal(DatasetCode code, String offending, String expected) {
    String shown =
        offending.length() > QUOTED_LENGTH
            ? offending.substring(0, QUOTED_LENGTH) + "…"
            : offending;
    return Refusal.of(
        code, "'%s' is not valid for parameter '%s'. It takes %s.", shown, parameter, expected);
  }

  private static boolean isScalar(JsonNode node) {
    return node.isValueNode() && !node.isNull();
  }

  private static Optional<JsonNode> array(String text) {
    try {
      return text.startsWith("[") ? Optional.of(Json.MAPPER.readTree(text)) : Optional.empty();
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }
}
