package dev.weir.semantic.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.weir.table.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// What a check found. Failures are what makes a question fail or an answer wrong. With warnings,
/// the answers are right, but may not be what the author meant.
///
/// @param checked how many of each kind of part were run
/// @param totals each metric over all rows, for a person to hold against a number that they trust
public record Report(
    String model,
    boolean passed,
    Checked checked,
    List<Finding> failures,
    List<Finding> warnings,
    Map<String, Value> totals) {
  public record Checked(int fields, int keys, int relationships, int metrics, int questions) {}

  public record Finding(Kind kind, String message) {}

  /// What a finding is about.
  public enum Kind {
    DEFINITION,
    TABLE,
    FIELD,
    DUPLICATE_KEY,
    EMPTY_KEY,
    ORPHANS,
    RELATIONSHIP,
    METRIC,
    QUESTION,
    GUESSES;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
