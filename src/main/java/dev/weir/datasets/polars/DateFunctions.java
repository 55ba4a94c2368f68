package dev.weir.datasets.polars;

import dev.weir.datasets.polars.Type.Kind;
import java.util.List;
import java.util.Locale;

/// Polars' functions on dates and times, and a few of DuckDB's that it lacks.
final class DateFunctions {
  private DateFunctions() {}

  static Functions table() {
    return new Functions()
        .add("date_part", 2, call -> part(call.literal(0, Kind.TEXT), temporal(call, 1)))
        .add(
            "year quarter month day hour minute",
            1,
            call -> part(call.function(), temporal(call, 0)))
        .add(
            "date_trunc",
            2,
            call ->
                Term.of(
                        call.get(1).type(),
                        "date_trunc(#2, #1)",
                        call.of(1, Kind.DATE, Kind.TIMESTAMP),
                        call.text(0))
                    .settled())
        .add("strftime", 2, DateFunctions::format)
        .add("strptime", 2, call -> parse(call, Type.TIMESTAMP))
        .add("parse_date", 1, 2, call -> parse(call, Type.DATE))
        .add("parse_time", 1, 2, call -> parse(call, Type.TIME))
        .add("parse_timestamp parse_datetime", 1, 2, call -> parse(call, Type.TIMESTAMP))
        // DuckDB's parser makes these of INTERVAL 2 DAY.
        .add(
            "to_years to_months to_weeks to_days to_hours to_minutes to_seconds",
            1,
            call -> Term.call(Type.DURATION, call.function(), List.of(call.number(0))));
  }

  private static Term temporal(Operands call, int index) {
    return call.of(index, Kind.DATE, Kind.TIMESTAMP, Kind.TIME);
  }

  private static Term part(String name, Term moment) {
    String part = name.toLowerCase(Locale.ROOT).replaceFirst("s$", "");
    return switch (part) {
      case "millennium",
          "century",
          "decade",
          "year",
          "isoyear",
          "quarter",
          "month",
          "week",
          "day",
          "doy",
          "dayofyear",
          "isodow",
          "hour",
          "minute",
          "second" ->
          Term.of(Type.BIGINT, "date_part('" + part + "', #1)", moment);
      case "isoweek" -> part("week", moment);
      case "dow", "dayofweek" ->
          Term.of(Type.BIGINT, "date_part('dow', #1)", moment).named(Term.UNNAMED);
      case "millisecond" -> Term.of(Type.DOUBLE, "date_part('microsecond', #1) / 1e3", moment);
      case "microsecond" -> Term.of(Type.DOUBLE, "date_part('microsecond', #1) * 1e0", moment);
      case "nanosecond" -> Term.of(Type.DOUBLE, "date_part('microsecond', #1) * 1e3", moment);
      case "epoch" -> Term.of(Type.DOUBLE, "epoch(#1)", moment);
      case "time" -> Casts.strict(moment, Type.TIME);
      default ->
          throw Invalid.unsupported("the date part '" + name + "'")
              .next(
                  "Use year, quarter, month, week, day, dow, doy, hour, minute, second or epoch.");
    };
  }

  private static Term format(Operands call) {
    Term moment = temporal(call, 0);
    String template =
        moment.type().is(Kind.TIME) ? "strftime(DATE '1970-01-01' + #1, #2)" : "strftime(#1, #2)";
    return Term.of(
        Type.TEXT, template, moment, Term.text(Patterns.forWriting(call.literal(1, Kind.TEXT))));
  }

  private static Term parse(Operands call, Type type) {
    if (!call.has(1)) {
      return call.get(0).type().is(Kind.TEXT) && type.is(Kind.DATE)
          ? Casts.strict(call.get(0), type)
          : call.of(0, Kind.TEXT, Kind.DATE, Kind.TIMESTAMP).as(type);
    }
    Term format = Term.text(Patterns.forReading(call.literal(1, Kind.TEXT)));
    return Term.of(Type.TIMESTAMP, "strptime(#1, #2)", call.text(0), format).as(type);
  }
}
