package dev.weir.semantic.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Apply;
import dev.weir.semantic.expression.Expression.Cast;
import dev.weir.semantic.expression.Expression.Frame;
import dev.weir.semantic.expression.Expression.Literal;
import dev.weir.semantic.expression.Expression.Sort;
import dev.weir.semantic.expression.Expression.Window;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.expression.ValueType;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/// Writes an [Expression] for DuckDB. Every operation is in brackets, so precedence never matters.
///
/// @param measures the SQL that stands for each `Measure`, and `groups` likewise
record ExpressionSql(IntFunction<Sql> measures, IntFunction<Sql> groups) {
  /// For an expression over rows, which has neither.
  static final ExpressionSql OF_ROWS =
      new ExpressionSql(ExpressionSql::absent, ExpressionSql::absent);

  /// Some translations repeat an argument, which nesting would multiply.
  private static final int LONGEST = 1 << 20;

  private static final Set<String> WHOLE_DAYS = Set.of("year", "quarter", "month", "week", "day");

  Sql of(Expression expression) {
    Sql sql =
        switch (expression) {
          case Expression.Name name -> throw new IllegalArgumentException("Unbound name " + name);
          case Expression.Stored(String source, String column, List<String> members) ->
              Sql.join(
                  ".",
                  Stream.concat(Stream.of(source, column), members.stream())
                      .map(Sql::name)
                      .toList());
          case Expression.Measure(int index) -> measures.apply(index);
          case Expression.Group(int index) -> groups.apply(index);
          case Expression.Cell(int block, int position) -> Sql.of("b" + block + ".c" + position);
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
          case Expression.Windowed windowed ->
              Sql.of("%s.%s", Sql.name(windowed.source()), columnOf(windowed));
        };
    if (sql.text().length() > LONGEST) {
      throw Refusal.of(CommonCode.TOO_LARGE, "An expression of the model nests too deeply to run.")
          .next("The model's author must simplify it.");
    }
    return sql;
  }

  /// The column in which a [Scan] gives a field's window.
  static Sql columnOf(Expression.Windowed windowed) {
    return Sql.name(
        "window "
            + Hashing.sha256()
                .hashString(OF_ROWS.of(windowed.window()).text(), UTF_8)
                .toString()
                .substring(0, 16));
  }

  private static Sql apply(Apply apply, Sql[] of) {
    return switch (apply.function()) {
      case PLUS -> of.length == 1 ? of[0] : infix("+", of);
      case MINUS -> of.length == 1 ? Sql.of("(-%s)", of) : infix("-", of);
      case TIMES -> infix("*", of);
      case DIVIDE -> infix("/", of);
      case DIVIDE_WHOLE -> Sql.of("(%s // nullif(%s, 0))", of);
      case MOD -> Sql.of("mod(%s, nullif(%s, 0))", of);
      case APPEND -> infix("||", of);
      case EQUAL -> infix("=", of);
      case NOT_EQUAL -> infix("<>", of);
      case LESS -> infix("<", of);
      case AT_MOST -> infix("<=", of);
      case GREATER -> infix(">", of);
      case AT_LEAST -> infix(">=", of);
      case DISTINCT -> infix("IS DISTINCT FROM", of);
      case NOT_DISTINCT -> infix("IS NOT DISTINCT FROM", of);
      case AND, OR -> infix(apply.function().name(), of);
      case NOT -> Sql.of("(NOT %s)", of);
      case IS_NULL -> Sql.of("(%s IS NULL)", of);
      case IS_NOT_NULL -> Sql.of("(%s IS NOT NULL)", of);
      case BETWEEN -> Sql.of("(%s BETWEEN %s AND %s)", of);
      case IN -> Sql.of("(%s IN (%s))", of[0], Sql.join(", ", List.of(of).subList(1, of.length)));
      case LIKE, NOT_LIKE, ILIKE, NOT_ILIKE ->
          Sql.of(
              "(%s "
                  + apply.function().name().replace('_', ' ')
                  + (of.length == 2 ? " %s)" : " %s ESCAPE %s)"),
              of);
      case CASE -> Sql.of("CASE" + " WHEN %s THEN %s".repeat(of.length / 2) + " ELSE %s END", of);
      case NVL2 -> Sql.of("CASE WHEN %s IS NOT NULL THEN %s ELSE %s END", of);
      case ZEROIFNULL -> Sql.of("coalesce(%s, 0)", of);
      case NULLIFZERO -> Sql.of("nullif(%s, 0)", of);
      case POSITION -> call("strpos", of);
      case CHARINDEX -> call("strpos", of[1], of[0]);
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
      default -> call(apply.function().label(), of);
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
            orderBy(aggregate.order()));
    return aggregate
        .filter()
        .map(filter -> Sql.of("%s FILTER (WHERE %s)", call, of(filter)))
        .orElse(call);
  }

  private Sql window(Window window) {
    Sql partition =
        window.partition().isEmpty()
            ? Sql.EMPTY
            : Sql.of("PARTITION BY %s", Sql.list(window.partition(), this::of));
    Frame frame = window.frame();
    return Sql.of(
        "%s OVER (%s%s " + frame.unit() + " BETWEEN %s AND %s)",
        aggregate(interpolating(window.call())),
        partition,
        orderBy(window.order()),
        bound(frame.start()),
        bound(frame.end()));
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

  private Sql bound(Frame.Bound bound) {
    return bound.side() == Frame.Side.CURRENT
        ? Sql.of("CURRENT ROW")
        : Sql.of("%s " + bound.side(), bound.distance().map(this::of).orElse(Sql.of("UNBOUNDED")));
  }

  private Sql orderBy(List<Sort> order) {
    return order.isEmpty()
        ? Sql.EMPTY
        : Sql.of(
            " ORDER BY %s",
            Sql.list(
                order,
                sort ->
                    Sql.of(
                        "%s"
                            + (sort.isDescending() ? " DESC" : "")
                            + (sort.hasNullsFirst() ? " NULLS FIRST" : " NULLS LAST"),
                        of(sort.key()))));
  }

  private static Sql type(ValueType type) {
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

  private static Sql infix(String operator, Sql... operands) {
    return Sql.of("(%s)", Sql.join(" " + operator + " ", List.of(operands)));
  }

  private static Sql call(String function, Sql... arguments) {
    return Sql.of(function + "(%s)", Sql.join(", ", List.of(arguments)));
  }

  private static Sql absent(int index) {
    throw new IllegalStateException("An expression over rows refers to a merged column");
  }
}
