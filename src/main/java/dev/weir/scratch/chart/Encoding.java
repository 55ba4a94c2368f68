package dev.weir.scratch.chart;

import static dev.weir.tool.CommonCode.INVALID_ARGUMENT;
import static dev.weir.tool.CommonCode.TOO_LARGE;

import dev.weir.tool.Refusal;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/// Which column plays which part in a chart. It is checked to give each row a mark of its own.
///
/// @param keys what tells the marks apart: x and then any series, a heat map's x and y, or a map's
///   geometry and then any names
record Encoding(Kind kind, Field measure, List<Field> keys) {
  static final int MOST_SERIES = 12;
  static final int MOST_BARS = 200;

  Encoding {
    if (!measure.is(Field.Scale.NUMBER)) {
      throw Refusal.of(INVALID_ARGUMENT, "'%s' does not hold numbers.", measure.name())
          .next(
              "Give a column of numbers as %s, or cast it with run_sql.",
              kind.isShaded() ? "color" : "y");
    }
    if (kind != Kind.SCATTER) {
      requireOneRowEach(kind == Kind.CHOROPLETH ? keys.subList(0, 1) : keys, kind);
    }
    if (!kind.isShaded() && keys.size() > 1 && keys.getLast().distinctCount() > MOST_SERIES) {
      throw Refusal.of(
              TOO_LARGE,
              "'%s' has %d values, and colours tell only %d apart.",
              keys.getLast().name(),
              keys.getLast().distinctCount(),
              MOST_SERIES)
          .next("Keep the main ones, or draw a heatmap.");
    }
    if (kind == Kind.BAR && measure.values().size() > MOST_BARS) {
      throw Refusal.of(
              TOO_LARGE,
              "That would be %d bars, and at most %d can be read.",
              measure.values().size(),
              MOST_BARS)
          .next("Keep the largest with run_sql (ORDER BY and LIMIT), or draw a line or a heatmap.");
    }
  }

  private static void requireOneRowEach(List<Field> keys, Kind kind) {
    OptionalInt repeat = Field.firstRepeat(keys);
    if (repeat.isPresent()) {
      throw Refusal.of(
              INVALID_ARGUMENT,
              "Several rows have %s, and a chart never adds rows up.",
              kind == Kind.CHOROPLETH ? "the same geometry" : cells(keys, repeat.getAsInt()))
          .next(
              "%s with run_sql, or ask the question again at that level.",
              kind.isShaded() || keys.size() > 1
                  ? "Filter"
                  : "Give the column that tells them apart as color, filter");
    }
  }

  private static String cells(List<Field> fields, int row) {
    return fields.stream()
        .map(field -> "%s = %.80s".formatted(field.name(), field.text(row)))
        .collect(Collectors.joining(" and "));
  }

  /// The keys that can be put in words.
  List<Field> namedKeys() {
    return keys.stream().filter(key -> !key.is(Field.Scale.GEOMETRY)).toList();
  }

  boolean isPlaced(int row) {
    return keys.stream().allMatch(key -> key.isPlaced(row));
  }

  /// Such as "12.5 at month = 2024-03-01".
  String describe(int row) {
    return measure.text(row) + (namedKeys().isEmpty() ? "" : " at " + cells(namedKeys(), row));
  }
}
