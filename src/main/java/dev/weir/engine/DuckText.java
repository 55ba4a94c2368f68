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
import java.util.stream.IntStream;

/// Spells a value as the text that DuckDB casts back to exactly that value.
final class DuckText {
  /// For a value that holds no struct or map, as only those are spelt by their type.
  static final DuckType ANY = new DuckType("VARIANT");

  private DuckText() {}

  static String of(Value value, DuckType type) {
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
          values.stream()
              .map(item -> nested(item, type.member(0)))
              .collect(joining(", ", "[", "]"));
      case Value.Entries(List<Value.Entry> entries) ->
          IntStream.range(0, entries.size())
              .mapToObj(index -> entry(entries.get(index), index, type))
              .collect(joining(", ", "{", "}"));
    };
  }

  private static String entry(Value.Entry entry, int index, DuckType type) {
    return type.kind().equals("MAP")
        ? nested(entry.key(), type.member(0)) + "=" + nested(entry.value(), type.member(1))
        : nested(entry.key(), ANY) + ": " + nested(entry.value(), type.member(index));
  }

  private static String nested(Value value, DuckType type) {
    String text = of(value, type);
    boolean isBare =
        value instanceof Value.Items || value instanceof Value.Entries || value.isNull();
    return isBare ? text : "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }

  private static String timestamp(LocalDateTime time) {
    return date(time.toLocalDate()) + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  /// ISO 8601 puts a plus before a year of five digits, which DuckDB does not take.
  private static String date(LocalDate date) {
    return date.toString().replace("+", "");
  }
}
