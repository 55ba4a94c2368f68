package dev.weir.engine.trino;

import dev.weir.engine.Sql;
import dev.weir.table.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/// Values and types as Trino's protocol and SQL spell them.
public final class TrinoValues {
  /// Trino has no integer of 128 bits, so this decimal stands for one.
  public static final String HUGE = "DECIMAL(38,0)";

  private TrinoValues() {}

  public static Sql literal(Value value) {
    return switch (value) {
      case Value.Null _ -> Sql.of("NULL");
      case Value.Bool _ -> Sql.of(value.text());
      case Value.Int(long number) ->
          number >= 0
              ? Sql.number(number)
              : typed(number == (int) number ? "INTEGER" : "BIGINT", value.text());
      case Value.Text(String text) -> Sql.literal(text);
      case Value.Decimal _ -> typed("DECIMAL", value.text());
      case Value.Real _ -> typed("DOUBLE", value.text());
      case Value.Date _ -> typed("DATE", value.text());
      case Value.Time _ -> typed("TIME", value.text());
      case Value.Timestamp _ -> typed("TIMESTAMP", value.text().replace('T', ' '));
      case Value.Moment _ ->
          typed("TIMESTAMP", value.text().replace('T', ' ').replace("Z", " UTC"));
      case Value.Interval _, Value.Bytes _, Value.Items _, Value.Entries _ ->
          throw new IllegalArgumentException(
              "No literal for a " + value.getClass().getSimpleName());
    };
  }

  private static Sql typed(String type, String text) {
    return Sql.of(type + " %s", Sql.literal(text));
  }

  /// The type of a `typeSignature`, as DuckDB spells it.
  static String spelling(JsonNode type) {
    return switch (rawType(type)) {
      case "real" -> "FLOAT";
      case "varchar", "char", "json", "unknown" -> "VARCHAR";
      case "varbinary" -> "BLOB";
      case "decimal" -> isHuge(type) ? "HUGEINT" : decimal(type);
      case "array" -> spelling(argument(type, 0)) + "[]";
      case "map" ->
          "MAP(%s, %s)".formatted(spelling(argument(type, 0)), spelling(argument(type, 1)));
      case "row" ->
          Sql.of(
                  "STRUCT(%s)",
                  Sql.list(
                      fields(type),
                      field ->
                          Sql.of(
                              "%s %s",
                              Sql.name(nameOf(field)),
                              Sql.of(spelling(field.path("typeSignature"))))))
              .text();
      case String name -> name.toUpperCase(Locale.ROOT);
    };
  }

  static Value read(JsonNode cell, JsonNode type) {
    if (cell.isNull()) {
      return Value.NULL;
    }
    return switch (rawType(type)) {
      case "array" ->
          new Value.Items(cell.valueStream().map(item -> read(item, argument(type, 0))).toList());
      case "map" ->
          new Value.Entries(
              cell.propertyStream()
                  .map(
                      entry ->
                          new Value.Entry(
                              parse(entry.getKey(), argument(type, 0)),
                              read(entry.getValue(), argument(type, 1))))
                  .toList());
      case "row" -> {
        List<JsonNode> fields = fields(type);
        yield new Value.Entries(
            IntStream.range(0, fields.size())
                .mapToObj(
                    index ->
                        new Value.Entry(
                            Value.of(nameOf(fields.get(index))),
                            read(cell.get(index), fields.get(index).path("typeSignature"))))
                .toList());
      }
      default -> parse(cell.asString(), type);
    };
  }

  private static Value parse(String text, JsonNode type) {
    return switch (rawType(type)) {
      case "boolean" -> Value.of(Boolean.parseBoolean(text));
      case "tinyint", "smallint", "integer", "bigint" -> Value.of(Long.parseLong(text));
      case "real", "double" -> Value.of(Double.parseDouble(text));
      case "decimal" ->
          isHuge(type) ? Value.of(new BigInteger(text)) : new Value.Decimal(new BigDecimal(text));
      case "varbinary" -> Value.Bytes.of(Base64.getDecoder().decode(text));
      case "date" -> new Value.Date(LocalDate.parse(text));
      case "time" -> new Value.Time(LocalTime.parse(text));
      case "timestamp" -> new Value.Timestamp(LocalDateTime.parse(text.replace(' ', 'T')));
      case "timestamp with time zone" -> {
        int gap = text.lastIndexOf(' ');
        yield new Value.Moment(
            LocalDateTime.parse(text.substring(0, gap).replace(' ', 'T'))
                .atZone(ZoneId.of(text.substring(gap + 1)))
                .toInstant());
      }
      default -> Value.of(text);
    };
  }

  private static boolean isHuge(JsonNode type) {
    return decimal(type).equals(HUGE);
  }

  private static String decimal(JsonNode type) {
    return "DECIMAL(" + argument(type, 0).asInt() + "," + argument(type, 1).asInt() + ")";
  }

  private static String rawType(JsonNode type) {
    return type.path("rawType").asString("");
  }

  private static JsonNode argument(JsonNode type, int index) {
    return type.path("arguments").path(index).path("value");
  }

  private static List<JsonNode> fields(JsonNode row) {
    return row.path("arguments").valueStream().map(argument -> argument.path("value")).toList();
  }

  private static String nameOf(JsonNode field) {
    return field.at("/fieldName/name").asString("");
  }
}
