package dev.weir.semantic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/// Compares answers as the cases do: numbers within a relative 1e-9, and a date as its midnight.
final class Cells {
  private Cells() {}

  static void assertSame(JsonNode actual, JsonNode expected, String what) {
    assertThat(isSame(actual, expected))
        .as("%s%nexpected %s%nbut got  %s", what, expected, actual)
        .isTrue();
  }

  private static boolean isSame(JsonNode actual, JsonNode expected) {
    if (expected.isNumber()) {
      return actual.isNumber()
          && Math.abs(actual.asDouble() - expected.asDouble())
              <= 1e-9 * Math.max(1, Math.abs(expected.asDouble()));
    }
    if (expected.isArray()) {
      return actual.isArray()
          && actual.size() == expected.size()
          && IntStream.range(0, actual.size())
              .allMatch(index -> isSame(actual.get(index), expected.get(index)));
    }
    if (expected.isObject()) {
      return expected
          .propertyStream()
          .allMatch(entry -> isSame(actual.path(entry.getKey()), entry.getValue()));
    }
    return actual.equals(expected)
        || (actual.isString()
            && expected.isString()
            && actual.asString().equals(expected.asString() + "T00:00:00Z"));
  }
}
