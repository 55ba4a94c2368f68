package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.model.Tables;
import dev.weir.table.Value;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;

/// All that a plan depends on besides its question.
public record Context(
    Tables tables, Typer typer, ClockReading clock, ZoneId zone, RowFilters rowFilters) {
  public Context(Tables tables, Typer typer, Instant now, ZoneId zone) {
    this(tables, typer, new ClockReading(now), zone, RowFilters.NONE);
  }

  public Context under(RowFilters filters) {
    return new Context(tables, typer, clock, zone, filters);
  }

  /// For work that goes on after the call, on all rows.
  public Context apart() {
    return new Context(tables.afresh(), typer, clock.now(), zone);
  }

  Context inZone(ZoneId other) {
    return new Context(tables, typer, clock, other, rowFilters);
  }

  Model model() {
    return tables.model();
  }

  /// Takes the clock out of a formula, so that a plan gives the same rows whenever its handle is
  /// used.
  Expression withoutClock(Expression formula) {

    return formula.replace(
        Expression.Apply.class,
        apply ->
            switch (apply.function()) {
              case CURRENT_DATE -> constant(new Value.Date(clock.date(zone)), ValueType.Kind.DATE);
              case CURRENT_TIME ->
                  constant(
                      new Value.Time(LocalTime.ofInstant(clock.instant(), zone)),
                      ValueType.Kind.TIME);
              case CURRENT_TIMESTAMP ->
                  constant(new Value.Moment(clock.instant()), ValueType.Kind.INSTANT);
              default -> apply.withChildren(this::withoutClock);
            });
  }

  private static Expression constant(Value value, ValueType.Kind kind) {
    return Expression.Cast.of(Expression.Literal.text(value.text()), kind.type());
  }
}
