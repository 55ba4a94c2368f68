package dev.weir.table;

import dev.weir.tool.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;

/// Writes every value that leaves Weir, so that no client reads another value than was meant.
///
/// JavaScript rounds integers beyond 2^53 and decimals of over 15 digits without a word, so those
/// go out as exact strings. NaN and the infinities are not JSON, and become null.
public final class ValueEncoder extends ValueSerializer<Value> {
  public enum Style {
    /// A number wherever every client reads it exactly.
    WEIR,
    /// What Squirrels' clients parse: an integer is always a number, a decimal always a string that
    /// keeps its scale, and a fraction of a second has six digits.
    SQUIRRELS
  }

  private static final int MICROSECOND_DIGITS = 6;
  private static final long LARGEST_SAFE_INTEGER = (1L << 53) - 1;
  private static final int SAFE_DIGITS = 15;
  private static final int SHOWN_HEX_DIGITS = 128;
  private static final long SECONDS_PER_DAY = 86_400;

  /// As DuckDB's `epoch` counts them: a year is 365.25 days, and any further month 30.
  private static final long SECONDS_PER_YEAR = SECONDS_PER_DAY * 1461 / 4;

  private static final long SECONDS_PER_MONTH = SECONDS_PER_DAY * 30;

  @Override
  public void serialize(Value value, JsonGenerator json, SerializationContext context) {
    write(value, Style.WEIR, json);
  }

  public static void write(Value value, Style style, JsonGenerator json) {
    boolean isSquirrels = style == Style.SQUIRRELS;
    switch (value) {
      case Value.Text(String text) -> json.writeString(text);
      case Value.Null _ -> json.writeNull();
      case Value.Bool(boolean flag) -> json.writeBoolean(flag);
      case Value.Int(long number)
          when isSquirrels || (-LARGEST_SAFE_INTEGER <= number && number <= LARGEST_SAFE_INTEGER) ->
          json.writeNumber(number);
      case Value.Decimal(BigDecimal number) when !isSquirrels && isSafe(number) ->
          json.writeNumber(number.toPlainString());
      case Value.Real(double number) when Double.isFinite(number) -> json.writeNumber(number);
      case Value.Real _ -> json.writeNull();
      case Value.Interval interval -> write(new Value.Decimal(seconds(interval)), Style.WEIR, json);
      case Value.Items(List<Value> values) -> {
        json.writeStartArray();
        values.forEach(item -> write(item, style, json));
        json.writeEndArray();
      }
      case Value.Entries(List<Value.Entry> entries) -> {
        json.writeStartObject();
        for (Value.Entry entry : entries) {
          json.writeName(text(entry.key()));
          write(entry.value(), style, json);
        }
        json.writeEndObject();
      }
      case Value.Time _, Value.Timestamp _, Value.Moment _ ->
          json.writeString(isSquirrels ? inMicroseconds(text(value)) : text(value));
      case Value.Int _, Value.Decimal _, Value.Date _, Value.Bytes _ ->
          json.writeString(text(value));
    }
  }

  /// Pads the fraction of an ISO time, if it has one.
  private static String inMicroseconds(String time) {
    int point = time.indexOf('.');
    int end = time.endsWith("Z") ? time.length() - 1 : time.length();
    int missing = point < 0 ? 0 : MICROSECOND_DIGITS - (end - point - 1);
    return missing <= 0 ? time : time.substring(0, end) + "0".repeat(missing) + time.substring(end);
  }

  static String text(Value value) {
    return switch (value) {
      case Value.Null _ -> "";
      case Value.Bool(boolean flag) -> Boolean.toString(flag);
      case Value.Int(long number) -> Long.toString(number);
      case Value.Decimal(BigDecimal number) -> number.toPlainString();
      case Value.Real(double number) -> Double.toString(number);
      case Value.Text(String text) -> text;
      case Value.Date(LocalDate date) -> date.toString();
      case Value.Time(LocalTime time) -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
      case Value.Timestamp(LocalDateTime time) ->
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
      case Value.Moment(Instant instant) ->
          DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC));
      case Value.Interval interval -> seconds(interval).toPlainString();
      case Value.Bytes(String hex) ->
          "0x" + hex.substring(0, Math.min(hex.length(), SHOWN_HEX_DIGITS));
      case Value.Items _, Value.Entries _ -> Json.MAPPER.writeValueAsString(value);
    };
  }

  private static boolean isSafe(BigDecimal number) {
    return number.precision() - number.scale() <= SAFE_DIGITS
        && (number.precision() <= SAFE_DIGITS
            || number.stripTrailingZeros().precision() <= SAFE_DIGITS);
  }

  private static BigDecimal seconds(Value.Interval interval) {
    long whole =
        interval.months() / 12 * SECONDS_PER_YEAR
            + interval.months() % 12 * SECONDS_PER_MONTH
            + interval.days() * SECONDS_PER_DAY;
    return BigDecimal.valueOf(interval.micros(), 6)
        .add(BigDecimal.valueOf(whole))
        .stripTrailingZeros();
  }
}
