package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Apply;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.table.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/// Takes the clock out of a formula, so that a plan gives the same rows whenever its handle is
/// used.
final class Clocks {
  private Clocks() {}

  static Expression stopped(Expression expression, Instant now) {
    LocalDateTime utc = LocalDateTime.ofInstant(now.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
    return expression.replace(
        Apply.class,
        apply ->
            switch (apply.function()) {
              case CURRENT_DATE -> constant(new Value.Date(utc.toLocalDate()), Kind.DATE);
              case CURRENT_TIME -> constant(new Value.Time(utc.toLocalTime()), Kind.TIME);
              case CURRENT_TIMESTAMP ->
                  constant(new Value.Moment(utc.toInstant(ZoneOffset.UTC)), Kind.INSTANT);
              default -> apply.withChildren(child -> stopped(child, now));
            });
  }

  private static Expression constant(Value value, Kind kind) {
    return Expression.Cast.of(Expression.Literal.text(value.text()), kind.type());
  }
}
