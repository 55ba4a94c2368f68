package dev.weir.semantic.trino;

import static dev.weir.semantic.sql.Syntax.call;

import dev.weir.engine.Sql;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.expression.Scalar;
import dev.weir.semantic.expression.ValueType.Kind;
import dev.weir.table.Value;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/// Writes the functions of dates and times. Both engines work in UTC, and start a week on Monday.
final class Times {
  private static final Set<String> UNITS =
      Set.of("year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond");
  private static final Pattern SPECIFIER = Pattern.compile("%.?");

  /// From `strftime` to Trino's `date_format`.
  private static final Map<String, String> SPECIFIERS =
      Map.ofEntries(
          Map.entry("%Y", "%Y"),
          Map.entry("%y", "%y"),
          Map.entry("%m", "%m"),
          Map.entry("%d", "%d"),
          Map.entry("%j", "%j"),
          Map.entry("%H", "%H"),
          Map.entry("%M", "%i"),
          Map.entry("%S", "%s"),
          Map.entry("%b", "%b"),
          Map.entry("%B", "%M"),
          Map.entry("%a", "%a"),
          Map.entry("%A", "%W"),
          Map.entry("%%", "%%"));

  private Times() {}

  static boolean isTime(Term term) {
    return term.kind().hasDay() || term.kind() == Kind.TIME;
  }

  /// The unit of an interval such as `to_days(3)`.
  static String unitOf(Expression.Apply interval) {
    return interval.function().label().replaceAll("^to_|s$", "");
  }

  static Sql of(Term term) {
    List<Term> of = term.arguments();
    return switch (term.function()) {
      case PLUS ->
          isTime(of.get(0))
              ? moved(term, of.get(0), of.get(1), 1)
              : moved(term, of.get(1), of.get(0), 1);
      case MINUS -> difference(term, of.get(0), of.get(1));
      case DATE_ADD ->
          of.size() == 2
              ? moved(term, of.get(0), of.get(1), 1)
              : add(unit(term), whole(term, of.get(1)), of.get(2).as(term.type()));
      case TO_DATE, TO_TIMESTAMP, WALL_CLOCK_UTC -> of.getFirst().as(term.type());
      case START_OF, DATE_TRUNC ->
          Casts.cast(start(unit(term), clock(term, of.get(1))), term.type());
      case DATE_DIFF ->
          boundaries(term, unit(term), clock(term, of.get(1)), clock(term, of.get(2)));
      case DATE_PART -> part(term, of.get(0).constantText().orElseThrow(), of.get(1));
      case STRFTIME -> call("date_format", clock(term, of.get(0)), Sql.literal(format(term)));
      case AT_TIME_ZONE -> inZone(term, of.get(1));
      default -> part(term, term.function().label(), of.getFirst());
    };
  }

  private static String unit(Term term) {
    String given = term.argument(0).constantText().orElseThrow();
    String unit = given.replaceFirst("s$", "");
    if (!UNITS.contains(unit)) {
      throw term.unsupportedWith("by the unit '" + given + "'");
    }
    return unit;
  }

  /// A time with all its fields, and without a zone.
  private static Sql clock(Term function, Term time) {
    if (!isTime(time)) {
      throw function.unsupportedWith("of the type " + time.type().label());
    }
    return time.kind() == Kind.TIME ? time.sql() : time.as(Kind.TIMESTAMP);
  }

  private static Sql whole(Term function, Term count) {
    if (!Casts.isWhole(count.kind())) {
      throw function.unsupportedWith("of a time and a value of the type " + count.type().label());
    }
    return count.as(Kind.LONG);
  }

  private static Sql add(String unit, Sql count, Sql time) {
    return call("date_add", Sql.literal(unit), count, time);
  }

  private static Sql start(String unit, Sql time) {
    return call("date_trunc", Sql.literal(unit), time);
  }

  /// Trino's intervals hold milliseconds, and either months or days. So the parts of one are added
  /// in turn.
  private static Sql moved(Term sum, Term time, Term by, int sign) {
    Sql moved = time.as(sum.type());
    UnaryOperator<Sql> signed = count -> sign > 0 ? count : Sql.of("-(%s)", count);
    if (by.kind() != Kind.INTERVAL) {
      return add("day", signed.apply(whole(sum, by)), moved);
    }
    if (by.constant().orElse(Value.NULL)
            instanceof Value.Interval(int months, int days, long micros)
        && micros % 1000 == 0) {
      moved = months == 0 ? moved : add("month", Sql.number((long) sign * months), moved);
      moved = days == 0 ? moved : add("day", Sql.number((long) sign * days), moved);
      return micros == 0 ? moved : add("millisecond", Sql.number(sign * micros / 1000), moved);
    }
    if (by.expression() instanceof Expression.Apply interval
        && UNITS.contains(unitOf(interval))
        && Casts.isWhole(by.argument(0).kind())) {
      return add(unitOf(interval), signed.apply(whole(sum, by.argument(0))), moved);
    }
    throw Term.unsupported("an INTERVAL that is worked out from other times or in fractions");
  }

  private static Sql difference(Term term, Term time, Term other) {
    if (isTime(other)) {
      return Casts.cast(
          call("date_diff", Sql.literal("day"), other.sql(), time.sql()), term.type());
    }
    // A plan finds a local hour's start by taking off what the wall clock has past the hour.
    if (other.is(Scalar.MINUS) && other.arguments().getLast().is(Scalar.DATE_TRUNC)) {
      Sql wall = other.argument(0).sql();
      return add(
          "second",
          Sql.of("-60 * minute(%s) - second(%s)", wall, wall),
          start("second", time.sql()));
    }
    return moved(term, time, other, -1);
  }

  /// DuckDB counts the boundaries between two times, and Trino the whole periods.
  private static Sql boundaries(Term term, String unit, Sql from, Sql to) {
    if (unit.equals("week")) {
      if (term.arguments().stream().anyMatch(each -> each.kind().isInstant())) {
        throw term.unsupportedWith("by the unit 'week' between instants");
      }
      return Sql.of("(%s / 7)", boundaries(term, "day", from, to));
    }
    return call("date_diff", Sql.literal(unit), start(unit, from), start(unit, to));
  }

  private static Sql part(Term term, String part, Term time) {
    if (part.equals("epoch")
        && time.is(Scalar.MINUS)
        && time.arguments().stream().allMatch(each -> each.kind().hasTimeOfDay())) {
      return Sql.of(
          "((%s - %s) / 1e6)", micros(term, time.argument(0)), micros(term, time.argument(1)));
    }
    Sql clock = clock(term, time);
    return switch (part.replaceFirst("s$", "")) {
      case "dayofyear", "doy" -> call("day_of_year", clock);
      case "dayofweek", "dow" -> Sql.of("mod(day_of_week(%s), 7)", clock);
      case "isodow" -> call("day_of_week", clock);
      case "isoyear" -> call("year_of_week", clock);
      case "millisecond" -> Sql.of("(1000 * second(%s) + millisecond(%s))", clock, clock);
      case "epoch" -> Sql.of("(%s / 1e6)", micros(term, time));
      case String unit when UNITS.contains(unit) -> call(unit, clock);
      default -> throw term.unsupportedWith("by the unit '" + part + "'");
    };
  }

  /// Only its text shows a timestamp's microseconds.
  private static Sql micros(Term function, Term time) {
    Sql clock = clock(function, time);
    return Sql.of(
        "(1000000 * date_diff('second', %s, %s) + CAST(substr(CAST(%s AS VARCHAR), -6) AS BIGINT))",
        Sql.of(time.kind() == Kind.TIME ? "TIME '00:00:00'" : "TIMESTAMP '1970-01-01 00:00:00'"),
        start("second", clock),
        clock);
  }

  private static String format(Term term) {
    String format =
        term.argument(1)
            .constantText()
            .orElseThrow(() -> term.unsupportedWith("with a format that is not a constant"));
    return SPECIFIER
        .matcher(format)
        .replaceAll(
            found ->
                Optional.ofNullable(SPECIFIERS.get(found.group()))
                    .orElseThrow(() -> term.unsupportedWith("with " + found.group())));
  }

  /// DuckDB takes a wall time that comes twice as the later instant, and Trino as the earlier. So
  /// this tries the next day's offset, and failing that takes the previous day's.
  private static Sql inZone(Term term, Term time) {
    Sql zone =
        term.argument(0)
            .constantText()
            .filter(ZoneId.getAvailableZoneIds()::contains)
            .map(Sql::literal)
            .orElseThrow(
                () -> term.unsupportedWith("with a zone that is not a constant IANA name"));
    UnaryOperator<Sql> wallClock =
        instant -> Casts.cast(call("at_timezone", instant, zone), Kind.TIMESTAMP.type());
    if (time.kind().isInstant()) {
      return wallClock.apply(time.sql());
    }
    if (term.kind() != Kind.INSTANT || !time.kind().hasTimeOfDay()) {
      throw term.unsupportedWith("of the type " + time.type().label());
    }
    Sql asUtc = time.as(Kind.INSTANT);
    IntFunction<Sql> byOffsetOfDay =
        day -> {
          Sql then = add("day", Sql.number(day), asUtc);
          return add(
              "second",
              call(
                  "date_diff",
                  Sql.literal("second"),
                  wallClock.apply(then),
                  Casts.cast(then, Kind.TIMESTAMP.type())),
              asUtc);
        };
    Sql later = byOffsetOfDay.apply(1);
    return Sql.of(
        "if(%s = %s, %s, %s)", wallClock.apply(later), time.sql(), later, byOffsetOfDay.apply(-1));
  }
}
