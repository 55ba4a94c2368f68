package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.Locale;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/// Polars' casts. They cut a float's fraction off, round a decimal half to even, and read text only
/// in its plain spelling.
final class Casts {
  private static final int WIDEST_DECIMAL = 38;
  private static final String DATE = "\\d{4}-\\d\\d?-\\d\\d?";
  private static final String TIME = "\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?";
  private static final String NUMBER = "[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?";

  private final String operator;

  private Casts(String operator) {
    this.operator = operator;
  }

  static Term strict(Term value, Type target) {
    return new Casts("CAST").convert(value, target);
  }

  static Term orNull(Term value, Type target) {
    return new Casts("TRY_CAST").convert(value, target);
  }

  /// The type that a cast's parse tree names.
  static Type target(JsonNode type) {
    String name = type.path("type_name").asString("").toUpperCase(Locale.ROOT);
    JsonNode details = type.path("children");
    int first = details.path(0).path("literal").path("text").asInt(-1);
    return switch (name) {
      case "BOOL", "BOOLEAN" -> Type.BOOLEAN;
      case "TINYINT",
          "SMALLINT",
          "INTEGER",
          "BIGINT",
          "HUGEINT",
          "UTINYINT",
          "USMALLINT",
          "UINTEGER",
          "UBIGINT",
          "DATE",
          "TIME",
          "INTERVAL",
          "TIMESTAMPTZ" ->
          Type.of(name);
      case "INT2" -> Type.of("SMALLINT");
      case "INT", "INT4" -> Type.of("INTEGER");
      case "INT8", "INT64" -> Type.BIGINT;
      case "FLOAT", "FLOAT4", "REAL" -> first > 24 ? Type.DOUBLE : Type.REAL;
      case "DOUBLE", "FLOAT8", "FLOAT64" -> Type.DOUBLE;
      case "DECIMAL", "NUMERIC", "DEC" ->
          first < 0
              ? Type.decimal(9)
              : decimal(first, details.path(1).path("literal").path("text").asInt(0));
      case "VARCHAR", "TEXT", "STRING", "CHAR", "BPCHAR" -> Type.TEXT;
      case String _
          when details.isEmpty() && (name.equals("TIMESTAMP") || name.equals("DATETIME")) ->
          Type.TIMESTAMP;
      default -> throw Invalid.unsupported("a cast to this form of " + name);
    };
  }

  static Term text(Term value) {
    return switch (value.type().kind()) {
      case NULL, BOOLEAN, INTEGER, DECIMAL, TEXT, DATE -> value.as(Type.TEXT);
      case FLOAT -> floatText(value);
      case TIME -> Term.of(Type.TEXT, "left(CAST(#1 AS VARCHAR), 8)", value);
      case TIMESTAMP ->
          Term.of(
              Type.TEXT,
              "strftime(#1, #2)",
              value,
              Term.text("%Y-%m-%d %H:%M:%S.%f" + (value.type().isZoned() ? "+00:00" : "")));
      case DURATION, LIST, STRUCT, OTHER -> throw Invalid.operands("A cast to text", value);
    };
  }

  /// A duration or a timestamp as a count.
  static Term microseconds(Term value) {
    return Term.of(Type.BIGINT, "epoch_us(#1)", value);
  }

  private static Type decimal(int precision, int scale) {
    if (precision < 1 || precision > WIDEST_DECIMAL || scale < 0 || scale > precision) {
      throw Invalid.query(
          "A DECIMAL has 1 to %d digits, and no more decimals than digits.", WIDEST_DECIMAL);
    }
    return Type.of("DECIMAL(" + precision + "," + scale + ")");
  }

  /// Polars writes `0.000025`, `2.5e-6` and `NaN` where DuckDB has `2.5e-05`, `2.5e-06` and `nan`.
  private static Term floatText(Term value) {
    return Term.of(
        Type.TEXT,
        """
        regexp_replace(replace(regexp_replace(CAST(#1 AS VARCHAR), \
        '^(-?)(\\d)\\.?(\\d*)e-05$', '\\10.0000\\2\\3'), 'e-0', 'e-'), '-?nan', 'NaN')\
        """,
        value);
  }

  private Term convert(Term value, Type target) {
    Type source = value.type();
    if (source.equals(target) || source.is(Kind.NULL)) {
      return value.as(target);
    }
    if (target.is(Kind.TEXT)) {
      return text(value);
    }
    if (source.is(Kind.TEXT)) {
      return read(value, target);
    }
    if (source.isNumeric() && target.isNumeric()) {
      return number(value, target);
    }
    return switch (source.kind()) {
      case Kind _ when target.kind() == source.kind() -> cast(value, target);
      case Kind _ when source.is(Kind.DATE) && target.isNumeric() ->
          cast(Term.of(Type.BIGINT, "#1 - DATE '1970-01-01'", value), target);
      case Kind _ when source.is(Kind.TIMESTAMP, Kind.DURATION) && target.isNumeric() ->
          cast(microseconds(value), target);
      case Kind _ when source.is(Kind.DATE, Kind.TIMESTAMP) && target.isTemporal() ->
          cast(value, target);
      default -> throw Invalid.operands("A cast to " + target.spelling(), value);
    };
  }

  private Term number(Term value, Type target) {
    Type source = value.type();
    if (source.is(Kind.FLOAT) && target.is(Kind.INTEGER)) {
      return cast(Term.of(source, "trunc(#1)", value), target);
    }
    if (source.is(Kind.FLOAT) && target.is(Kind.DECIMAL)) {
      Term units =
          Term.of(
              Type.DOUBLE, "round_even(#1 * 1e" + target.scale() + ", 0)", value.as(Type.DOUBLE));
      return cast(Decimals.fromUnits(cast(units, Type.decimal(0)), target.scale()), target);
    }
    boolean losesDigits = target.is(Kind.INTEGER, Kind.DECIMAL) && source.scale() > target.scale();
    return cast(
        losesDigits
            ? Term.of(source, "round_even(#1, " + target.scale() + ")", value.as(source.widened()))
            : value,
        target);
  }

  private Term read(Term text, Type target) {
    return switch (target.kind()) {
      case INTEGER -> cast(spelt(text, "[+-]?\\d+"), target);
      case FLOAT -> cast(spelt(text, NUMBER + "|[+-]?(?i:inf|infinity|nan)"), target);
      case DECIMAL ->
          number(cast(spelt(text, NUMBER), Type.decimal(Math.max(18, target.scale()))), target);
      case DATE -> cast(spelt(text, DATE), target);
      case TIME -> cast(spelt(text, TIME), target);
      case TIMESTAMP ->
          cast(operator.equals("CAST") ? text : spelt(text, DATE + "T" + TIME), target);
      case BOOLEAN, DURATION -> cast(text, target);
      case NULL, TEXT, LIST, STRUCT, OTHER ->
          throw Invalid.operands("A cast to " + target.spelling(), text);
    };
  }

  /// DuckDB would also read `' 1'`, `'1.5'` and `'0x1'` as integers. A question mark stops it.
  private static Term spelt(Term text, String pattern) {
    return text.literal().filter(Pattern.compile(pattern).asMatchPredicate()).isPresent()
        ? text
        : Term.of(
            Type.TEXT,
            "CASE WHEN regexp_full_match(#1, #2) THEN #1 ELSE '?' || #1 END",
            text,
            Term.text(pattern));
  }

  private Term cast(Term value, Type target) {
    return Term.of(target, operator + "(#1 AS " + target.spelling() + ")", value);
  }
}
