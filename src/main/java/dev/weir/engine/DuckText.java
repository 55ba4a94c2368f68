package dev.weir.engine;

import static java.util.stream.Collectors.joining;

import dev.weir.table.Value;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;

/// Spells a value as the text that DuckDB casts back to exactly that value.
final class DuckText {
  private DuckText() {}

  static String of(Value value) {
    return switch (value) {
      case Value.Bool _, Value.Int _, Value.Decimal _, Value.Real _, Value.Text _, Value.Time _ ->
          value.text();
      case Value.Date(LocalDate date) -> date(date);
      case Value.Timestamp(LocalDateTime time) -> timestamp(time);
      case Value.Moment(Instant instant) ->
          timestamp(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "+00";
      case Value.Interval(int months, int days, long micros) ->
          months + " months " + days + " days " + micros + " microseconds";
      case Value.Bytes bytes -> HexFormat.of().withPrefix("\\x").formatHex(bytes.toArray());
      case Value.Null _ -> "NULL";
      case Value.Items(List<Value> values) ->
          values.stream().map(DuckText::nested).collect(joining(", ", "[", "]"));
      case Value.Entries _ ->
          throw new IllegalArgumentException(
              "Structs and maps are spelt differently, and a value does not say which it is");
    };
  }

  private static String nested(Value value) {
    return value instanceof Value.Items || value.isNull()
        ? of(value)
        : "'" + of(value).replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private static String timestamp(LocalDateTime time) {
    return date(time.toLocalDate()) + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  /// ISO 8601 puts a plus before a year of five digits, which DuckDB does not take.
  private static String date(LocalDate date) {
    return date.toString().replace("+", "");
  }
}
