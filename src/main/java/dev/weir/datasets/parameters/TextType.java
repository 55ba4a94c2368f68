package dev.weir.datasets.parameters;

import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.DateFormats;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// A text parameter's `input_type`, named as in HTML.
enum TextType {
  TEXT("text", ""),
  TEXTAREA("text", ""),
  PASSWORD("text", ""),
  NUMBER("a number", ""),
  DATE("a date as YYYY-MM-DD", "%Y-%m-%d"),
  DATETIME_LOCAL("a date and time as YYYY-MM-DDThh:mm", "%Y-%m-%dT%H:%M"),
  MONTH("a month as YYYY-MM", "%Y-%m"),
  TIME("a time as hh:mm", "%H:%M"),
  COLOR("a colour as #rrggbb", "");

  private final String expected;
  private final String timeFormat;

  TextType(String expected, String timeFormat) {
    this.expected = expected;
    this.timeFormat = timeFormat;
  }

  static TextType read(Section arguments) {
    return arguments.has("input_type")
        ? arguments.choice("input_type", List.of(values()), TextType::label)
        : TEXT;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String expected() {
    return expected;
  }

  boolean takes(String text) {
    return switch (this) {
      case TEXT, TEXTAREA, PASSWORD -> true;
      case NUMBER -> NumberScale.number(text.strip()).isPresent();
      case DATE, DATETIME_LOCAL, MONTH, TIME -> time(text).isPresent();
      case COLOR -> text.matches("#\\p{XDigit}{6}");
    };
  }

  /// Empty too for a type that is no date or time.
  Optional<LocalDateTime> time(String text) {
    return timeFormat.isEmpty() ? Optional.empty() : DateFormats.strptime(text, timeFormat);
  }
}
