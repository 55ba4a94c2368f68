package dev.weir.semantic.trino;

import dev.weir.engine.Sql;
import dev.weir.engine.trino.TrinoValues;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Aggregate;
import dev.weir.semantic.expression.Expression.Window;
import dev.weir.semantic.expression.Fold;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.sql.Syntax;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// Writes an aggregate, or a call over a window.
record Folds(Term term, Aggregate call, Optional<Window> window) {
  /// Trino refuses a frame for these, and DuckDB ignores it.
  private static final Set<Fold> FRAMELESS =
      EnumSet.of(
          Fold.ROW_NUMBER,
          Fold.RANK,
          Fold.DENSE_RANK,
          Fold.NTILE,
          Fold.PERCENT_RANK,
          Fold.CUME_DIST,
          Fold.LAG,
          Fold.LEAD);

  Sql sql() {
    String name = call.function().label();
    return switch (call.function()) {
      case COUNT ->
          fold(
              name,
              call.arguments().isEmpty()
                  ? Sql.of(window.isEmpty() && !call.isDistinct() ? "*" : "1")
                  : argument(0).sql());
      case COUNT_IF ->
          Casts.cast(
              fold("sum", Casts.cast(argument(0).as(Kind.BOOLEAN), Kind.INT.type())), term.type());
      case SUM -> sum();
      case AVG -> average();
      case MIN -> fold(name, argument(0).sql());
      // Trino's passes over NaN, which is DuckDB's greatest number.
      case MAX ->
          Casts.isFloating(argument(0).kind())
              ? Sql.of(
                  "if(%s, %s, %s)",
                  fold("bool_or", Syntax.call("is_nan", argument(0).sql())),
                  Casts.cast(Sql.of("nan()"), term.type()),
                  fold(name, argument(0).sql()))
              : fold(name, argument(0).sql());
      case STDDEV_POP, STDDEV_SAMP, VAR_POP, VAR_SAMP -> fold(name, argument(0).as(Kind.DOUBLE));
      case BOOL_AND, BOOL_OR -> fold(name, argument(0).as(Kind.BOOLEAN));
      case MEDIAN, QUANTILE_CONT, QUANTILE_DISC -> quantile();
      case APPROX_COUNT_DISTINCT, APPROX_QUANTILE -> throw unsupported("");
      case ROW_NUMBER,
          RANK,
          DENSE_RANK,
          NTILE,
          PERCENT_RANK,
          CUME_DIST,
          LAG,
          LEAD,
          FIRST_VALUE,
          LAST_VALUE,
          NTH_VALUE ->
          positional();
    };
  }

  private Term argument(int index) {
    return term.part(call.arguments().get(index));
  }

  private Refusal unsupported(String how) {
    return Term.unsupported(call.function().name() + how);
  }

  /// One of Trino's aggregates, over the rows that the call has. Over a window it takes no
  /// `FILTER`.
  private Sql fold(String function, Sql value) {
    Optional<Sql> filter = call.filter().map(condition -> term.part(condition).as(Kind.BOOLEAN));
    String form = function + (call.isDistinct() ? "(DISTINCT %s)" : "(%s)");
    if (window.isPresent()) {
      return over(
          Sql.of(form, filter.map(condition -> Syntax.call("if", condition, value)).orElse(value)));
    }
    return filter
        .map(condition -> Sql.of(form + " FILTER (WHERE %s)", value, condition))
        .orElse(Sql.of(form, value));
  }

  private Sql over(Sql function) {
    Function<Expression, Sql> writer = part -> term.part(part).sql();
    return Sql.of(
        "%s OVER (%s%s)",
        function,
        Syntax.arrangement(window.orElseThrow(), writer),
        FRAMELESS.contains(call.function())
            ? Sql.EMPTY
            : Syntax.frame(window.orElseThrow().frame(), writer));
  }

  /// Longs are added as decimals, as their sum may be beyond a long.
  private Sql sum() {
    Term value = argument(0);
    Sql summand =
        switch (value.kind()) {
          case BOOLEAN -> value.as(Kind.INT);
          case LONG -> value.as(Kind.HUGE);
          case FLOAT -> value.as(Kind.DOUBLE);
          case INT, HUGE, DECIMAL, DOUBLE -> value.sql();
          default -> throw unsupported(" of the type " + value.type().label());
        };
    Sql sum = fold("sum", summand);
    return value.kind() == Kind.INT || value.kind() == Kind.BOOLEAN
        ? Casts.cast(sum, Kind.HUGE.type())
        : sum;
  }

  /// Trino's would round a decimal's average to its scale, and add integers as doubles.
  private Sql average() {
    int scale = argument(0).type().scale();
    Sql sum = scale == 0 ? sum() : Sql.of("%s * DECIMAL '1" + "0".repeat(scale) + "'", sum());
    return Sql.of(
        "(CAST(%s AS DOUBLE) / (%s * 1e" + scale + "))", sum, fold("count", argument(0).sql()));
  }

  /// Trino has only approximate quantiles, so each group's values are sorted in memory. NULLs sort
  /// last.
  private Sql quantile() {
    boolean isWithinGroup =
        call.function() != Fold.MEDIAN && call.arguments().size() == 1 && !call.order().isEmpty();
    Term value = isWithinGroup ? term.part(call.order().getFirst().key()) : argument(0);
    BigDecimal given =
        call.function() == Fold.MEDIAN
            ? new BigDecimal("0.5")
            : new BigDecimal(
                argument(call.arguments().size() - 1)
                    .constant()
                    .filter(constant -> !constant.isNull())
                    .orElseThrow(() -> unsupported(" at a fraction that is not a constant"))
                    .text());
    boolean isFromTop =
        given.signum() < 0 || (isWithinGroup && call.order().getFirst().isDescending());
    boolean interpolates = call.function() != Fold.QUANTILE_DISC;
    if (interpolates && !Casts.isExact(value.kind()) && !Casts.isFloating(value.kind())) {
      throw unsupported(" of the type " + value.type().label());
    }
    Sql sorted =
        Syntax.call(
            "array_sort", fold("array_agg", interpolates ? value.as(Kind.DOUBLE) : value.sql()));
    Sql count = Sql.of("nullif(%s, 0)", fold("count", value.sql()));
    UnaryOperator<Sql> at =
        rank ->
            Sql.of(
                "element_at(%s, CAST(%s AS BIGINT))",
                sorted, isFromTop ? Sql.of("%s + 1 - (%s)", count, rank) : rank);
    if (!interpolates) {
      return at.apply(
          Sql.of(
              "greatest(1, ceil(%s * %s))",
              count, TrinoValues.literal(new Value.Decimal(given.abs()))));
    }
    Sql place =
        Sql.of("((%s - 1) * %s)", count, TrinoValues.literal(Value.of(given.abs().doubleValue())));
    Sql below = at.apply(Sql.of("floor(%s) + 1", place));
    Sql part = Sql.of("mod(%s, 1)", place);
    Sql between =
        Sql.of(
            "%s * (1 - %s) + %s * %s", below, part, at.apply(Sql.of("ceil(%s) + 1", place)), part);
    return Casts.cast(
        Sql.of("if(%s = 0, %s, %s)", part, below, between),
        term.kind() == Kind.FLOAT ? term.type() : Kind.DOUBLE.type());
  }

  private Sql positional() {
    if (call.isDistinct() || call.filter().isPresent() || !call.order().isEmpty()) {
      throw unsupported(" with DISTINCT, FILTER or an ORDER BY of its own");
    }
    // Only LAG and LEAD have a third argument: what they give where there is no such row.
    return over(
        Syntax.call(
            call.function().label(),
            IntStream.range(0, call.arguments().size())
                .mapToObj(
                    index -> index == 2 ? argument(index).as(term.type()) : argument(index).sql())
                .toArray(Sql[]::new)));
  }
}
