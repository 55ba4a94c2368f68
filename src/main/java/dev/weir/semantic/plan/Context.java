package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.model.Model;
import dev.weir.semantic.model.Tables;
import dev.weir.table.Value;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/// All that a plan depends on besides its question.
public record Context(Tables tables, Typer typer, Instant now, ZoneId zone, RowFilters rowFilters) {
  public Context(Tables tables, Typer typer, Instant now, ZoneId zone) {
    this(tables, typer, now, zone, RowFilters.NONE);
  }

  public Context under(RowFilters filters) {
    return new Context(tables, typer, now, zone, filters);
  }

  Context inZone(ZoneId other) {
    return new Context(tables, typer, now, other, rowFilters);
  }

  Model model() {
    return tables.model();
  }

  /// Takes the clock out of a formula, so that a plan gives the same rows whenever its handle is
  /// used.
  Expression withoutClock(Expression formula) {
    Instant instant = now.truncatedTo(ChronoUnit.MICROS);
    return formula.replace(
        Expression.Apply.class,
        apply ->
            switch (apply.function()) {
              case CURRENT_DATE ->
                  constant(new Value.Date(LocalDate.ofInstant(instant, zone)), ValueType.Kind.DATE);
              case CURRENT_TIME ->
                  constant(new Value.Time(LocalTime.ofInstant(instant, zone)), ValueType.Kind.TIME);
              case CURRENT_TIMESTAMP -> constant(new Value.Moment(instant), ValueType.Kind.INSTANT);
              default -> apply.withChildren(this::withoutClock);
            });
  }

  private static Expression constant(Value value, ValueType.Kind kind) {
    return Expression.Cast.of(Expression.Literal.text(value.text()), kind.type());
  }
}
