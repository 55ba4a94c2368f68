package dev.weir.semantic.trino;

import dev.weir.engine.Sql;
import dev.weir.engine.trino.TrinoValues;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.math.BigDecimal;
import java.util.UUID;

/// DuckDB's types and conversions, in Trino's SQL. An instant always has the zone UTC.
final class Casts {
  private static final String ISO_TIMESTAMP =
      "^\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?$";

  private Casts() {}

  static boolean isWhole(Kind kind) {
    return kind == Kind.INT || kind == Kind.LONG || kind == Kind.HUGE;
  }

  static boolean isExact(Kind kind) {
    return isWhole(kind) || kind == Kind.DECIMAL;
  }

  static boolean isFloating(Kind kind) {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  /// Trino's own cast, for a value that it cannot change.
  static Sql cast(Sql value, ValueType type) {
    return Sql.of("CAST(%s AS " + spelling(type) + ")", value);
  }

  static Sql constant(Value value, ValueType type) {
    String _ = spelling(type);
    boolean needsNoCast =
        switch (value) {
          case Value.Bool _, Value.Date _ -> true;
          case Value.Int _ -> type.kind() == Kind.INT;
          case Value.Real _ -> type.kind() == Kind.DOUBLE;
          case Value.Text _ -> type.kind() == Kind.TEXT;
          default -> false;
        };
    return needsNoCast ? TrinoValues.literal(value) : cast(TrinoValues.literal(value), type);
  }

  static Sql convert(Sql value, ValueType from, ValueType to) {
    if (from.equals(to)) {
      return value;
    }
    if (from.kind() == Kind.OTHER) {
      throw unsupported(from, to);
    }
    if (to.kind() == Kind.TEXT) {
      return text(value, from);
    }
    if (isFloating(from.kind()) && isWhole(to.kind())) {
      // A half goes to the even neighbour.
      return cast(
          Sql.of("if(abs(mod(%s, 1)) = 0.5e0, 2 * round(%s / 2), round(%s))", value, value, value),
          to);
    }
    if (isFloating(from.kind()) && to.kind() == Kind.DECIMAL) {
      // The binary value is scaled and rounded, where Trino would round its shortest spelling.
      Sql digits =
          cast(
              Sql.of("round(%s * 1e" + to.scale() + ")", value),
              new ValueType(Kind.DECIMAL, to.precision(), 0));
      return cast(
          Sql.of(
              "%s * %s",
              digits,
              TrinoValues.literal(new Value.Decimal(BigDecimal.ONE.movePointLeft(to.scale())))),
          to);
    }
    if (from.kind().hasTimeOfDay() && to.kind() == Kind.TIME) {
      // Before 1970, Trino 476 is a second off where there is a fraction.
      return cast(
          Sql.of("substr(CAST(%s AS VARCHAR), -15)", cast(value, Kind.TIMESTAMP.type())), to);
    }
    if (from.kind() == Kind.TEXT && to.kind().hasTimeOfDay()) {
      // The engines read an offset or a further digit differently, so such a text fails.
      return Sql.of(
          "if(NOT regexp_like(%s, %s), fail('Not a plain ISO timestamp'), %s)",
          value, Sql.literal(ISO_TIMESTAMP), cast(Sql.of("replace(%s, 'T', ' ')", value), to));
    }
    return cast(value, to);
  }

  /// DuckDB reads more spellings than Trino does, which would give NULL for the others.
  static Sql attempt(Term value, ValueType to) {
    if (value.kind() == Kind.TEXT && to.kind() != Kind.TEXT) {
      throw Term.unsupported("TRY_CAST from text");
    }
    return Sql.of("try(%s)", value.as(to));
  }

  private static Sql text(Sql value, ValueType from) {
    ValueType text = Kind.TEXT.type();
    return switch (from.kind()) {
      case FLOAT, DOUBLE -> throw unsupported(from, text);
      case TIME, TIMESTAMP -> Sql.of("regexp_replace(%s, '\\.?0+$', '')", cast(value, text));
      case INSTANT ->
          Sql.of("(%s || '+00')", text(cast(value, Kind.TIMESTAMP.type()), Kind.TIMESTAMP.type()));
      case DECIMAL ->
          from.precision() == from.scale()
              ? Sql.of("replace(%s, '0.', '.')", cast(value, text))
              : cast(value, text);
      default -> cast(value, text);
    };
  }

  private static Refusal unsupported(ValueType from, ValueType to) {
    return Term.unsupported("CAST from " + from.label() + " to " + to.label());
  }

  private static String spelling(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN, DOUBLE, UUID, DATE -> type.kind().name();
      case INT -> "INTEGER";
      case LONG -> "BIGINT";
      case HUGE -> TrinoValues.HUGE;
      case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
      case FLOAT -> "REAL";
      case TEXT -> "VARCHAR";
      case TIME -> "TIME(6)";
      case TIMESTAMP -> "TIMESTAMP(6)";
      case INSTANT -> "TIMESTAMP(6) WITH TIME ZONE";
      case INTERVAL -> throw Term.unsupported("an INTERVAL that is not added to a time");
      case TIMESTAMP_NANOS, INSTANT_NANOS, OTHER ->
          throw Term.unsupported("a value of the type " + type.label());
    };
  }
}
