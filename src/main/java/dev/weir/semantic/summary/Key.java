package dev.weir.semantic.summary;

import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Expression.Apply;
import dev.weir.semantic.expression.Expression.Cast;
import dev.weir.semantic.expression.Expression.Literal;
import dev.weir.semantic.expression.Expression.Parameter;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.semantic.plan.Grain;
import dev.weir.table.Value;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Something by which a [Summary] keeps rows apart.
public sealed interface Key {
  /// What the summary stores for a row.
  Expression stored();

  /// The expression over the stored `column`, if that gives the same for all the rows behind it.
  Optional<Expression> express(Expression expression, Expression column);

  /// A value as it is.
  record Exact(Expression stored) implements Key {
    @Override
    public Optional<Expression> express(Expression expression, Expression column) {
      return Optional.of(column).filter(_ -> expression.equals(stored));
    }
  }

  /// A time, moved back to the start of its day or month. An instant's days are those of UTC. It
  /// can stand for the time wherever nothing finer is looked at.
  record Period(Expression time, Kind kind, Grain grain) implements Key {
    private static final Set<Kind> KINDS = Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT);
    private static final Set<String> OF_MONTHS = Set.of("month", "quarter", "year");
    private static final Set<String> OF_DAYS = Set.of("day", "week");

    /// The coarser first. There are none for a value that is no time.
    public static List<Key> of(Expression time, Kind kind) {
      return KINDS.contains(kind)
          ? List.of(
              new Period(time, kind, Grain.MONTH),
              kind == Kind.DATE ? new Exact(time) : new Period(time, kind, Grain.DAY))
          : List.of();
    }

    @Override
    public Expression stored() {
      return Cast.of(Scalar.DATE_TRUNC.of(Literal.text(grain.label()), wallClock()), kind.type());
    }

    @Override
    public Optional<Expression> express(Expression expression, Expression column) {
      return expression instanceof Apply apply && isSameThroughout(apply)
          ? Optional.of(apply.substitute(Map.of(time, column)))
          : Optional.empty();
    }

    private boolean isSameThroughout(Apply apply) {
      List<Expression> of = apply.arguments();
      boolean isTested = !of.isEmpty() && of.getFirst().equals(time);
      return switch (apply.function()) {
        case DATE_TRUNC, DATE_PART ->
            of.getFirst() instanceof Literal unit
                && isWhole(unit.text())
                && (of.getLast().equals(time) || of.getLast().equals(wallClock()));
        case YEAR, QUARTER, MONTH, DAY -> isTested && isWhole(apply.function().label());
        case IS_NULL, IS_NOT_NULL -> isTested;
        case AT_LEAST, LESS -> isTested && isStart(of.getLast());
        case AT_MOST, GREATER -> isTested && isLastDay(of.getLast());
        case BETWEEN -> isTested && isStart(of.get(1)) && isLastDay(of.getLast());
        default -> false;
      };
    }

    private Expression wallClock() {
      return kind == Kind.INSTANT ? Scalar.WALL_CLOCK_UTC.of(time) : time;
    }

    private boolean isWhole(String unit) {
      return OF_MONTHS.contains(unit) || (grain == Grain.DAY && OF_DAYS.contains(unit));
    }

    private boolean isStart(Expression bound) {
      return day(bound).filter(day -> grain == Grain.DAY || day.getDayOfMonth() == 1).isPresent();
    }

    /// Only a date can be the last moment of a period.
    private boolean isLastDay(Expression bound) {
      return kind == Kind.DATE
          && day(bound).filter(day -> day.getDayOfMonth() == day.lengthOfMonth()).isPresent();
    }

    /// The day that starts at the bound, if one does.
    private Optional<LocalDate> day(Expression bound) {
      if (!(bound instanceof Parameter parameter) || parameter.type().kind() != kind) {
        return Optional.empty();
      }
      Optional<LocalDateTime> moment =
          switch (parameter.value()) {
            case Value.Date(LocalDate date) -> Optional.of(date.atStartOfDay());
            case Value.Timestamp(LocalDateTime local) -> Optional.of(local);
            case Value.Moment(Instant instant) ->
                Optional.of(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
            default -> Optional.empty();
          };
      return moment
          .filter(each -> each.toLocalTime().equals(LocalTime.MIDNIGHT))
          .map(LocalDateTime::toLocalDate);
    }
  }
}
