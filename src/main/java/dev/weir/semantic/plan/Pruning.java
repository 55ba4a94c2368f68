package dev.weir.semantic.plan;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Apply;
import dev.weir.semantic.expression.Expression.Parameter;
import dev.weir.semantic.expression.Expression.Stored;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.model.Tables;
import dev.weir.table.Value;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Restates a side's conditions for Iceberg, which skips the files that cannot meet them. Whatever
/// it could misjudge is left out: the query still tests every row.
public final class Pruning {
  private Pruning() {}

  /// Only the home is pruned. In a joined table, a missing row would turn into NULLs that `is_null`
  /// then keeps.
  public static org.apache.iceberg.expressions.Expression of(
      Plan.Source home, List<Expression> conditions) {
    return conditions.stream()
        .map(condition -> restate(condition, home))
        .reduce(Expressions.alwaysTrue(), Expressions::and);
  }

  private static org.apache.iceberg.expressions.Expression restate(
      Expression condition, Plan.Source home) {
    if (!(condition instanceof Apply(Scalar test, List<Expression> operands))
        || !(operands.getFirst() instanceof Stored column)
        || !column.source().equals(home.name())
        || !column.members().isEmpty()) {
      return Expressions.alwaysTrue();
    }
    Type type = Tables.resolve(home.table(), column).orElseThrow().type();
    List<Object> values =
        operands.stream()
            .skip(1)
            .flatMap(
                operand ->
                    operand instanceof Parameter parameter
                        ? literal(parameter.value(), type).stream()
                        : Stream.empty())
            .toList();
    if (values.size() < operands.size() - 1 || !type.isPrimitiveType()) {
      return Expressions.alwaysTrue();
    }
    String name = column.column();
    return switch (test) {
      case EQUAL, IN -> Expressions.in(name, values);
      case LESS -> Expressions.lessThan(name, values.getFirst());
      case AT_MOST -> Expressions.lessThanOrEqual(name, values.getFirst());
      case GREATER -> Expressions.greaterThan(name, values.getFirst());
      case AT_LEAST -> Expressions.greaterThanOrEqual(name, values.getFirst());
      case BETWEEN ->
          Expressions.and(
              Expressions.greaterThanOrEqual(name, values.getFirst()),
              Expressions.lessThanOrEqual(name, values.getLast()));
      case IS_NULL -> Expressions.isNull(name);
      default -> Expressions.alwaysTrue();
    };
  }

  /// The value in exactly the column's type, if it has one. Floats are left out, as engines order
  /// NaN differently.
  private static Optional<Object> literal(Value value, Type type) {
    return Optional.ofNullable(
        switch (value) {
          case Value.Bool(boolean flag) -> flag;
          case Value.Text(String text) when type instanceof Types.StringType -> text;
          case Value.Int(long number)
              when type instanceof Types.IntegerType || type instanceof Types.LongType ->
              number;
          case Value.Int(long number) when type instanceof Types.DecimalType decimal ->
              atScale(BigDecimal.valueOf(number), decimal);
          case Value.Decimal(BigDecimal number) when type instanceof Types.DecimalType decimal ->
              atScale(number, decimal);
          case Value.Date(LocalDate day) when isOrdinary(day.getYear()) -> value.text();
          case Value.Timestamp(LocalDateTime time)
              when type instanceof Types.TimestampType && isOrdinary(time.getYear()) ->
              value.text();
          case Value.Moment(Instant instant)
              when type instanceof Types.TimestampType
                  && isOrdinary(instant.atOffset(ZoneOffset.UTC).getYear()) ->
              value.text();
          default -> null;
        });
  }

  private static @Nullable BigDecimal atScale(BigDecimal number, Types.DecimalType type) {
    return number.scale() <= type.scale() ? number.setScale(type.scale()) : null;
  }

  private static boolean isOrdinary(int year) {
    return year > 0 && year < 10_000;
  }
}
