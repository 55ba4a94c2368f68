package dev.weir.scratch.chart;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// All that the browser needs for a chart. `chart.js` reads this shape.
///
/// @param points for each row that has a place, its keys and then its value
/// @param outlines on a map, the rings of each point
record Drawing(
    @JsonUnwrapped Caption caption, List<List<Value>> points, List<List<double[]>> outlines) {
  private static final int TOLD_ROWS = 60;
  private static final int LONGEST_TEXT = 200;

  /// The chart in words, which is all that the agent reads.
  ///
  /// @param rows the first of the points
  record Caption(
      String kind,
      String title,
      String summary,
      List<Axis> keys,
      Axis value,
      @JsonProperty("table_handle") String tableHandle,
      @JsonProperty("row_count") int rowCount,
      List<List<Value>> rows,
      boolean truncated,
      List<String> warnings) {}

  record Axis(String column, String label, String scale, Optional<String> unit) {
    static Axis of(Field field) {
      return new Axis(
          field.name(),
          field.label(),
          field.scale().name().toLowerCase(Locale.ROOT),
          field.shownUnit());
    }
  }

  static Drawing of(ChartRequest request, Encoding encoding) {
    Field measure = encoding.measure();
    List<Integer> placed =
        IntStream.range(0, measure.values().size()).filter(encoding::isPlaced).boxed().toList();
    List<Integer> valued = placed.stream().filter(measure::isPlaced).toList();
    if (valued.isEmpty()) {
      throw Refusal.of(
          CommonCode.INVALID_ARGUMENT,
          "%s has no row with a value of '%s' and a place to draw it.",
          request.name(),
          measure.name());
    }
    List<Field> shown = Stream.concat(encoding.namedKeys().stream(), Stream.of(measure)).toList();
    List<List<Value>> points =
        placed.stream().map(row -> shown.stream().map(field -> cell(field, row)).toList()).toList();
    Caption caption =
        new Caption(
            encoding.kind().label(),
            request.title().orElseGet(() -> title(encoding)),
            summary(encoding, valued),
            encoding.namedKeys().stream().map(Axis::of).toList(),
            Axis.of(measure),
            request.name(),
            points.size(),
            points.subList(0, Math.min(TOLD_ROWS, points.size())),
            points.size() > TOLD_ROWS,
            warnings(encoding, placed.size(), valued.size()));
    return new Drawing(
        caption,
        points,
        encoding.kind() == Kind.CHOROPLETH
            ? Outlines.of(encoding.keys().getFirst(), placed)
            : List.of());
  }

  private static Value cell(Field field, int row) {
    Value value = field.values().get(row);
    if (value.isNull() || !field.is(Field.Scale.CATEGORY)) {
      return value;
    }
    if (value.text().length() > LONGEST_TEXT) {
      throw Refusal.of(
              CommonCode.TOO_LARGE,
              "'%s' holds text of over %d characters, which is no label.",
              field.name(),
              LONGEST_TEXT)
          .next("Choose another column, or shorten it with run_sql.");
    }
    return value instanceof Value.Int ? value : Value.of(value.text());
  }

  private static String title(Encoding encoding) {
    String words = encoding.measure().label() + byKeys(encoding);
    return words.isEmpty() ? words : Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }

  private static String byKeys(Encoding encoding) {
    return encoding.namedKeys().isEmpty()
        ? ""
        : encoding.namedKeys().stream()
            .map(Field::label)
            .collect(Collectors.joining(" and ", " by ", ""));
  }

  private static String summary(Encoding encoding, List<Integer> valued) {
    Field measure = encoding.measure();
    Comparator<Integer> bySize = Comparator.comparingDouble(measure::number);
    return "%s of %d values of %s%s%s. Lowest: %s. Highest: %s."
        .formatted(
            encoding.kind().noun(),
            valued.size(),
            measure.label(),
            measure.shownUnit().map(unit -> " (" + unit + ")").orElse(""),
            byKeys(encoding),
            encoding.describe(Collections.min(valued, bySize)),
            encoding.describe(Collections.max(valued, bySize)));
  }

  private static List<String> warnings(Encoding encoding, int placed, int valued) {
    int all = encoding.measure().values().size();
    List<String> warnings = new ArrayList<>();
    if (placed < all) {
      warnings.add(
          "Not drawn, for want of a %s: %d of %d rows."
              .formatted(
                  encoding.keys().stream()
                      .filter(key -> !key.is(Field.Scale.CATEGORY))
                      .map(Field::label)
                      .collect(Collectors.joining(" or ")),
                  all - placed,
                  all));
    }
    if (valued < placed) {
      warnings.add(
          "Left blank, for want of a value: %d of %d rows.".formatted(placed - valued, all));
    }
    return warnings;
  }
}
