package dev.weir.semantic.duckdb;

import static dev.weir.semantic.sql.Syntax.call;
import static dev.weir.semantic.sql.Syntax.infix;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Apply;
import dev.weir.semantic.expression.Expression.Cast;
import dev.weir.semantic.expression.Expression.Literal;
import dev.weir.semantic.expression.Expression.Window;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.expression.ValueType;
import dev.weir.semantic.sql.Names;
import dev.weir.semantic.sql.Syntax;
import dev.weir.table.Value;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/// Writes an [Expression] for DuckDB.
///
/// @param references the SQL that stands for each `Measure`, `Group` and `Cell`
record ExpressionSql(Function<Expression, Sql> references) {
  /// For an expression over rows, which has none of those.
  static final ExpressionSql OF_ROWS =
      new ExpressionSql(reference -> Names.NONE.references().apply(reference).sql());

  private static final Set<String> WHOLE_DAYS = Set.of("year", "quarter", "month", "week", "day");

  Sql of(Expression expression) {
    return Syntax.bounded(
        switch (expression) {
          case Expression.Name name -> throw new IllegalArgumentException("Unbound name " + name);
          case Expression.Stored stored -> Syntax.column(stored);
          case Expression.Measure _, Expression.Group _, Expression.Cell _ ->
              references.apply(expression);
          case Literal(Literal.Kind kind, String text) ->
              kind == Literal.Kind.TEXT
                  ? Sql.literal(text)
                  : Sql.of(text.startsWith("-") ? "(" + text + ")" : text);
          case Expression.Parameter(Value value, ValueType type) ->
              Sql.of("CAST(%s AS %s)", Sql.bound(value), type(type));
          case Cast cast ->
              Sql.of(
                  cast.onFailure() == Cast.OnFailure.NULL ? "TRY_CAST(%s AS %s)" : "CAST(%s AS %s)",
                  of(cast.value()),
                  type(cast.type()));
          case Apply apply ->
              apply(apply, apply.arguments().stream().map(this::of).toArray(Sql[]::new));
          case Aggregate aggregate -> aggregate(aggregate);
          case Window window -> window(window);
          case Expression.Windowed windowed -> Syntax.column(windowed);
        });
  }

  private static Sql apply(Apply apply, Sql[] of) {
    return switch (apply.function()) {
      case DIVIDE_WHOLE -> Sql.of("(%s // nullif(%s, 0))", of);
      case REGEXP_LIKE -> call("regexp_matches", of);
      case REGEXP_REPLACE -> Sql.of("regexp_replace(%s, %s, %s, 'g')", of);
      case REGEXP_COUNT -> Sql.of("len(regexp_extract_all(%s, %s))", of);
      case TO_DATE -> Sql.of("CAST(%s AS DATE)", of);
      case TO_TIMESTAMP -> Sql.of("CAST(%s AS TIMESTAMP)", of);
      case DATE_ADD ->
          of.length == 2
              ? infix("+", of)
              : dateAdd(((Literal) apply.arguments().getFirst()).text(), of[1], of[2]);
      case START_OF -> call("cast_to_type", call("date_trunc", of), of[1]);
      case AT_TIME_ZONE -> call("timezone", of);
      case IN_MICROS -> Sql.of("make_timestamptz(epoch_ns(%s) // 1000)", of);
      case WALL_CLOCK_UTC -> Sql.of("make_timestamp(epoch_us(%s))", of);
      default -> Syntax.standard(apply.function(), of);
    };
  }

  /// DuckDB makes a timestamp of a date plus an interval, where Ossie keeps a date.
  private static Sql dateAdd(String unit, Sql count, Sql time) {
    Sql sum = Sql.of("(%s + %s * INTERVAL 1 " + unit + ")", time, count);
    return WHOLE_DAYS.contains(unit) ? call("cast_to_type", sum, time) : sum;
  }

  private Sql aggregate(Aggregate aggregate) {
    Sql arguments =
        aggregate.function() == Fold.COUNT && aggregate.arguments().isEmpty()
            ? Sql.of("*")
            : Sql.list(aggregate.arguments(), this::of);
    Sql call =
        Sql.of(
            aggregate.function().label() + (aggregate.isDistinct() ? "(DISTINCT %s%s)" : "(%s%s)"),
            arguments,
            Syntax.orderBy(aggregate.order(), this::of));
    return aggregate
        .filter()
        .map(filter -> Sql.of("%s FILTER (WHERE %s)", call, of(filter)))
        .orElse(call);
  }

  private Sql window(Window window) {
    return Sql.of(
        "%s OVER (%s%s)",
        aggregate(interpolating(window.call())),
        Syntax.arrangement(window, this::of),
        Syntax.frame(window.frame(), this::of));
  }

  /// The engine would cut a value halfway between two decimals to their scale.
  private static Aggregate interpolating(Aggregate call) {
    if ((call.function() != Fold.MEDIAN && call.function() != Fold.QUANTILE_CONT)
        || call.arguments().isEmpty()) {
      return call;
    }
    Expression sorted = call.arguments().getFirst();
    return call.mapChildren(
        child -> child.equals(sorted) ? Cast.of(child, ValueType.Kind.DOUBLE.type()) : child);
  }

  static Sql type(ValueType type) {
    return Sql.of(
        switch (type.kind()) {
          case BOOLEAN, FLOAT, DOUBLE, UUID, DATE, TIME, TIMESTAMP, INTERVAL -> type.kind().name();
          case INT -> "INTEGER";
          case LONG -> "BIGINT";
          case HUGE -> "HUGEINT";
          case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
          case TEXT -> "VARCHAR";
          case TIMESTAMP_NANOS -> "TIMESTAMP_NS";
          case INSTANT -> "TIMESTAMPTZ";
          case INSTANT_NANOS -> "TIMESTAMPTZ_NS";
          case OTHER -> throw new IllegalArgumentException("Nothing is cast to an opaque type");
        });
  }
}
