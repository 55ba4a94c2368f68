package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Parameter;
import dev.weir.semantic.expression.SemanticCode;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.table.Value;
import dev.weir.tool.Json;
import dev.weir.tool.Refusal;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import tools.jackson.databind.JsonNode;

/// Types a filter's value for the thing it is compared with. A value is never rounded to fit: 2.4
/// beside an integer stays 2.4, and noon beside a date stays noon.
public final class FilterValues {
  private static final int MOST_DIGITS = 38;
  private static final int LONGEST_NUMBER = 400;
  private static final DateTimeFormatter ISO =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .parseLenient()
          .appendOffset("+HH", "Z")
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private FilterValues() {}

  /// An instant that is given without an offset is in `zone`.
  static List<Expression> of(Question.Filter filter, ValueType type, ZoneId zone, String subject) {
    return filter.op().values(filter).stream()
        .<Expression>map(value -> typed(value, type, zone, subject))
        .toList();
  }

  /// An instant, read as a filter's would be.
  public static Instant instant(String text, ZoneId zone, String subject) {
    return ((Value.Moment)
            typed(Json.MAPPER.stringNode(text), Kind.INSTANT.type(), zone, subject).value())
        .value();
  }

  private static Parameter typed(JsonNode value, ValueType type, ZoneId zone, String subject) {
    String text = value.asString();
    try {
      return switch (type.kind()) {
        case TEXT -> new Parameter(Value.of(text), type);
        case BOOLEAN -> new Parameter(Value.of(flag(text.strip())), type);
        case INT, LONG, HUGE, DECIMAL -> exact(number(text));
        case FLOAT, DOUBLE -> approximate(number(text), type.kind());
        case DATE, TIMESTAMP, TIMESTAMP_NANOS, INSTANT, INSTANT_NANOS ->
            time(text.strip(), type.kind(), zone);
        case TIME -> new Parameter(new Value.Time(inMicros(LocalTime.parse(text.strip()))), type);
        case UUID -> new Parameter(Value.of(UUID.fromString(text.strip()).toString()), type);
        case INTERVAL ->
            new Parameter(
                new Value.Interval(0, 0, number(text).movePointRight(6).longValueExact()), type);
        case OTHER ->
            throw Refusal.of(
                SemanticCode.INVALID_REQUEST,
                "%s has a type that only is_null and is_not_null can filter.",
                subject);
      };
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException _) {
      throw Refusal.of(
              SemanticCode.INVALID_REQUEST,
              "%s has the type %s, and %.100s is no such value.",
              subject,
              type.label(),
              value)
          .next("Give %s.", example(type.kind()));
    }
  }

  private static String example(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> "true or false";
      case DATE, TIMESTAMP, TIMESTAMP_NANOS, INSTANT, INSTANT_NANOS ->
          "ISO 8601 text, such as 2025-03-30 or 2025-03-30T14:00:00+02:00";
      case TIME -> "a time of day, such as 14:30:00";
      case UUID -> "a UUID";
      case INTERVAL -> "a number of seconds";
      default -> "a number of up to " + MOST_DIGITS + " digits, such as 12.5";
    };
  }

  private static boolean flag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(text);
    }
    return Boolean.parseBoolean(text);
  }

  private static BigDecimal number(String text) {
    BigDecimal number =
        new BigDecimal(text.length() > LONGEST_NUMBER ? "" : text.strip()).stripTrailingZeros();
    if (Math.abs((long) number.scale()) > LONGEST_NUMBER) {
      throw new ArithmeticException(text);
    }
    return number;
  }

  private static Parameter exact(BigDecimal number) {
    BigDecimal plain = number.setScale(Math.max(number.scale(), 0));
    int precision = Math.max(plain.precision(), plain.scale());
    if (precision > MOST_DIGITS) {
      throw new ArithmeticException(number.toString());
    }
    return plain.scale() == 0 && plain.unscaledValue().bitLength() < Long.SIZE
        ? new Parameter(Value.of(plain.longValueExact()), Kind.LONG.type())
        : new Parameter(
            new Value.Decimal(plain), new ValueType(Kind.DECIMAL, precision, plain.scale()));
  }

  /// A float that is shown as 0.1 must equal 0.1, though as a double it is not.
  private static Parameter approximate(BigDecimal number, Kind kind) {
    float narrow = number.floatValue();
    boolean isShownFloat =
        kind == Kind.FLOAT
            && Float.isFinite(narrow)
            && new BigDecimal(Float.toString(narrow)).compareTo(number) == 0;
    return new Parameter(
        Value.of(number.doubleValue()), (isShownFloat ? Kind.FLOAT : Kind.DOUBLE).type());
  }

  private static Parameter time(String text, Kind kind, ZoneId zone) {
    TemporalAccessor parsed =
        ISO.parseBest(
            text.replaceFirst(" ", "T"),
            OffsetDateTime::from,
            LocalDateTime::from,
            LocalDate::from);
    LocalDateTime time =
        switch (parsed) {
          case OffsetDateTime instant -> instant.atZoneSameInstant(zone).toLocalDateTime();
          case LocalDateTime wall -> wall;
          default -> LocalDate.from(parsed).atStartOfDay();
        };
    if (kind == Kind.TIMESTAMP_NANOS) {
      return new Parameter(new Value.Timestamp(time), kind.type());
    }
    if (kind == Kind.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      return new Parameter(new Value.Date(time.toLocalDate()), kind.type());
    }
    LocalDateTime exact =
        kind == Kind.INSTANT_NANOS ? time : time.with(inMicros(time.toLocalTime()));
    if (kind.isInstant()) {
      return new Parameter(
          new Value.Moment(
              parsed instanceof OffsetDateTime given
                  ? given.toInstant()
                  : exact.atZone(zone).toInstant()),
          kind.type());
    }
    return new Parameter(new Value.Timestamp(exact), Kind.TIMESTAMP.type());
  }

  private static LocalTime inMicros(LocalTime time) {
    if (!time.truncatedTo(ChronoUnit.MICROS).equals(time)) {
      throw new DateTimeException("finer than a microsecond");
    }
    return time;
  }
}
