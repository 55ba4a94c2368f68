package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Cast;
import dev.weir.semantic.expression.Expression.Literal;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.expression.ValueType.Kind;
import java.time.ZoneId;
import java.time.ZoneOffset;

/// Calendar arithmetic on the times of one type. Instants are taken in `zone`. Dates and zoneless
/// timestamps are what they say.
record Calendar(ValueType type, ZoneId zone) {
  /// A local day is a date, as its first instant would read as the day before. An hour stays an
  /// instant, as clocks repeat one each autumn.
  ValueType periodType(Grain grain) {
    return grain == Grain.HOUR || (grain == Grain.DAY && !isLocal())
        ? inMicros()
        : Kind.DATE.type();
  }

  Expression startOf(Grain grain, Expression time) {
    Expression wall = wallClock(time);
    Expression start = Scalar.DATE_TRUNC.of(Literal.text(grain.label()), wall);
    // Some zones are off by half an hour, so the minutes to take off are the local ones.
    return grain == Grain.HOUR && isLocal()
        ? Scalar.MINUS.of(coarse(time), Scalar.MINUS.of(wall, start))
        : Cast.of(start, periodType(grain));
  }

  /// That many periods later: by the wall clock, but for hours, which are elapsed time.
  Expression later(Expression time, Grain unit, int count) {
    if (unit == Grain.HOUR) {
      return Scalar.PLUS.of(coarse(time), unit.times(count));
    }
    Expression wall = Scalar.PLUS.of(wallClock(time), unit.times(count));
    return isLocal()
        ? Scalar.AT_TIME_ZONE.of(Literal.text(zone.getId()), wall)
        : Cast.of(wall, inMicros());
  }

  private Expression wallClock(Expression time) {
    if (isLocal()) {
      return Scalar.AT_TIME_ZONE.of(Literal.text(zone.getId()), coarse(time));
    }
    // Several times faster than going through the zone rules.
    return type.kind().isInstant() ? Scalar.WALL_CLOCK_UTC.of(coarse(time)) : time;
  }

  /// The engine's calendar functions take instants in microseconds.
  private ValueType inMicros() {
    return type.kind().isInstant() ? Kind.INSTANT.type() : type;
  }

  private Expression coarse(Expression time) {
    return type.kind() == Kind.INSTANT_NANOS ? Scalar.IN_MICROS.of(time) : time;
  }

  private boolean isLocal() {
    return type.kind().isInstant() && !zone.normalized().equals(ZoneOffset.UTC);
  }
}
