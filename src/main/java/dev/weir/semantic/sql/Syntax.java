package dev.weir.semantic.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Frame;
import dev.weir.semantic.expression.Expression.Sort;
import dev.weir.semantic.expression.Expression.Window;
import dev.weir.semantic.expression.Scalar;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/// The parts of an expression that all engines spell alike. Every operation is in brackets, so
/// precedence never matters.
public final class Syntax {
  /// Some translations repeat an argument, which nesting would multiply.
  private static final int LONGEST = 1 << 20;

  private Syntax() {}

  public static Sql bounded(Sql sql) {
    if (sql.text().length() > LONGEST) {
      throw Refusal.of(CommonCode.TOO_LARGE, "An expression of the model nests too deeply to run.")
          .next("The model's author must simplify it.");
    }
    return sql;
  }

  public static Sql column(Expression.Stored stored) {
    return Sql.join(
        ".",
        Stream.concat(Stream.of(stored.source(), stored.column()), stored.members().stream())
            .map(Sql::name)
            .toList());
  }

  public static Sql column(Expression.Windowed windowed) {
    return Sql.of("%s.%s", Sql.name(windowed.source()), nameOf(windowed));
  }

  /// The name under which a [Scan] gives a field's window.
  static Sql nameOf(Expression.Windowed windowed) {
    return Sql.name(
        "window "
            + Hashing.sha256()
                .hashString(windowed.window().toString(), UTF_8)
                .toString()
                .substring(0, 16));
  }

  /// An operator as standard SQL has it, or a function by its own name.
  public static Sql standard(Scalar function, Sql... of) {
    return switch (function) {
      case PLUS -> of.length == 1 ? of[0] : infix("+", of);
      case MINUS -> of.length == 1 ? Sql.of("(-%s)", of) : infix("-", of);
      case TIMES -> infix("*", of);
      case DIVIDE -> infix("/", of);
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
      case AND, OR -> infix(function.name(), of);
      case NOT -> Sql.of("(NOT %s)", of);
      case IS_NULL -> Sql.of("(%s IS NULL)", of);
      case IS_NOT_NULL -> Sql.of("(%s IS NOT NULL)", of);
      case BETWEEN -> Sql.of("(%s BETWEEN %s AND %s)", of);
      case IN -> Sql.of("(%s IN (%s))", of[0], Sql.join(", ", List.of(of).subList(1, of.length)));
      case LIKE, NOT_LIKE, ILIKE, NOT_ILIKE ->
          Sql.of(
              "(%s "
                  + function.name().replace('_', ' ')
                  + (of.length == 2 ? " %s)" : " %s ESCAPE %s)"),
              of);
      case CASE -> Sql.of("CASE" + " WHEN %s THEN %s".repeat(of.length / 2) + " ELSE %s END", of);
      case NVL2 -> Sql.of("CASE WHEN %s IS NOT NULL THEN %s ELSE %s END", of);
      case ZEROIFNULL -> Sql.of("coalesce(%s, 0)", of);
      case NULLIFZERO -> Sql.of("nullif(%s, 0)", of);
      case POSITION -> call("strpos", of);
      case CHARINDEX -> call("strpos", of[1], of[0]);
      default -> call(function.label(), of);
    };
  }

  public static Sql infix(String operator, Sql... operands) {
    return Sql.of("(%s)", Sql.join(" " + operator + " ", List.of(operands)));
  }

  public static Sql call(String function, Sql... arguments) {
    return Sql.of(function + "(%s)", Sql.join(", ", List.of(arguments)));
  }

  /// A window's partition and order.
  public static Sql arrangement(Window window, Function<Expression, Sql> writer) {
    Sql order = orderBy(window.order(), writer);
    return window.partition().isEmpty()
        ? order
        : Sql.of("PARTITION BY %s%s", Sql.list(window.partition(), writer), order);
  }

  public static Sql frame(Frame frame, Function<Expression, Sql> writer) {
    return Sql.of(
        " " + frame.unit() + " BETWEEN %s AND %s",
        bound(frame.start(), writer),
        bound(frame.end(), writer));
  }

  private static Sql bound(Frame.Bound bound, Function<Expression, Sql> writer) {
    return bound.side() == Frame.Side.CURRENT
        ? Sql.of("CURRENT ROW")
        : Sql.of("%s " + bound.side(), bound.distance().map(writer).orElse(Sql.of("UNBOUNDED")));
  }

  public static Sql orderBy(List<Sort> order, Function<Expression, Sql> writer) {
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
                        writer.apply(sort.key()))));
  }
}
