package dev.weir.semantic.expression;

import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The type of an expression's values. Only a decimal has a precision and a scale.
public record ValueType(Kind kind, int precision, int scale) {
  /// Each with its name in Iceberg, and then the names that SQL has for it.
  public enum Kind {
    BOOLEAN("boolean", "boolean bool"),
    INT("int", "integer int int4 smallint tinyint utinyint usmallint"),
    LONG("long", "bigint int8 long uinteger"),
    HUGE("decimal(38, 0)", "hugeint ubigint"),
    DECIMAL("decimal", "decimal numeric"),
    FLOAT("float", "float real float4"),
    DOUBLE("double", "double float8"),
    TEXT("string", "varchar string text char bpchar"),
    UUID("uuid", "uuid"),
    DATE("date", "date"),
    TIME("time", "time"),
    TIMESTAMP("timestamp", "timestamp timestamp_ntz datetime"),
    TIMESTAMP_NANOS("timestamp_ns", "timestamp_ns"),
    INSTANT("timestamptz", "timestamptz timestamp_with_time_zone"),
    INSTANT_NANOS("timestamptz_ns", "timestamptz_ns"),
    INTERVAL("interval", "interval"),
    OTHER("opaque", "");

    private final String label;
    private final String sqlNames;

    Kind(String label, String sqlNames) {
      this.label = label;
      this.sqlNames = sqlNames;
    }

    public ValueType type() {
      return new ValueType(this, 0, 0);
    }

    public boolean hasTimeOfDay() {
      return this == TIMESTAMP || this == TIMESTAMP_NANOS || isInstant();
    }

    public boolean isInstant() {
      return this == INSTANT || this == INSTANT_NANOS;
    }

    public boolean hasDay() {
      return this == DATE || hasTimeOfDay();
    }
  }

  private static final Pattern SPELLING =
      Pattern.compile("([\\w ]+)(?:\\((\\d{1,9})(?:, ?(\\d{1,9}))?\\))?");

  /// The type that SQL calls, say, `DECIMAL(12,2)`. A decimal without digits has DuckDB's 18 and 3.
  public static ValueType ofSql(String spelling) {
    return parse(spelling, (kind, name) -> List.of(kind.sqlNames.split(" ", -1)).contains(name));
  }

  public static ValueType ofIceberg(String spelling) {
    return parse(spelling, (kind, name) -> kind.label.equals(name));
  }

  private static ValueType parse(String spelling, BiPredicate<Kind, String> isNamed) {
    Matcher parts = SPELLING.matcher(spelling);
    String name = parts.matches() ? parts.group(1).toLowerCase(Locale.ROOT).replace(' ', '_') : "?";
    Kind kind =
        Stream.of(Kind.values())
            .filter(each -> isNamed.test(each, name))
            .findFirst()
            .orElse(Kind.OTHER);
    if (kind != Kind.DECIMAL) {
      return kind.type();
    }
    return parts.group(2) == null
        ? new ValueType(kind, 18, 3)
        : new ValueType(
            kind,
            Integer.parseInt(parts.group(2)),
            parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)));
  }

  /// As Iceberg spells it.
  public String label() {
    return kind == Kind.DECIMAL ? "decimal(" + precision + ", " + scale + ")" : kind.label;
  }
}
