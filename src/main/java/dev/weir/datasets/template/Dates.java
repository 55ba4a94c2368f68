package dev.weir.datasets.template;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;

/// The attributes and methods of Python's `date` and `datetime`.
final class Dates {
  /// The difference of two dates.
  private record Span(Duration length) implements HostObject {
    private static final long DAY = Duration.ofDays(1).toSeconds();

    @Override
    public String typeName() {
      return "timedelta";
    }

    @Override
    public boolean isTrue() {
      return !length.isZero();
    }

    @Override
    public Optional<Datum> attribute(String name) {
      return switch (name) {
        case "days" -> Optional.of(Datum.of(Math.floorDiv(length.toSeconds(), DAY)));
        case "seconds" -> Optional.of(Datum.of(Math.floorMod(length.toSeconds(), DAY)));
        case "total_seconds" ->
            Optional.of(
                Routine.of(name, () -> Datum.of(length.dividedBy(Duration.ofNanos(1000)) / 1e6)));
        default -> Optional.empty();
      };
    }
  }

  private static final Map<String, ChronoField> FIELDS =
      Map.of(
          "year", ChronoField.YEAR,
          "month", ChronoField.MONTH_OF_YEAR,
          "day", ChronoField.DAY_OF_MONTH,
          "hour", ChronoField.HOUR_OF_DAY,
          "minute", ChronoField.MINUTE_OF_HOUR,
          "second", ChronoField.SECOND_OF_MINUTE,
          "microsecond", ChronoField.MICRO_OF_SECOND);

  private static final Builtins<Datum> METHODS =
      new Builtins<Datum>()
          .add(
              "strftime",
              "format",
              (date, arguments) ->
                  Datum.of(DateFormats.strftime(moment(date), arguments.text("format"))))
          .add(
              "isoformat",
              "sep",
              (date, arguments) ->
                  Datum.of(
                      date instanceof Datum.Date
                          ? date.print()
                          : iso(moment(date), arguments.text("sep", "T"))))
          .add("date", date -> Datum.of(moment(date).toLocalDate()))
          .add("weekday", date -> Datum.of(moment(date).getDayOfWeek().getValue() - 1L))
          .add("isoweekday", date -> Datum.of(moment(date).getDayOfWeek().getValue()))
          .add("replace", "year month day hour minute second microsecond", Dates::replace);

  private Dates() {}

  static Optional<Datum> attribute(Datum date, String name) {
    ChronoField field = FIELDS.get(name);
    if (field == null) {
      return METHODS.bind(name, date).map(Datum.class::cast);
    }
    return date instanceof Datum.Date && field.isTimeBased()
        ? Optional.empty()
        : Optional.of(Datum.of(moment(date).get(field)));
  }

  static boolean isDate(Datum datum) {
    return datum instanceof Datum.Date || datum instanceof Datum.DateTime;
  }

  static LocalDateTime moment(Datum date) {
    return switch (date) {
      case Datum.Date(LocalDate day) -> day.atStartOfDay();
      case Datum.DateTime(LocalDateTime moment) -> moment;
      default -> throw TemplateError.expected("a date", date);
    };
  }

  static Optional<Datum> difference(Datum later, Datum earlier) {
    return isDate(later) && later.getClass() == earlier.getClass()
        ? Optional.of(new Span(Duration.between(moment(earlier), moment(later))))
        : Optional.empty();
  }

  static String iso(LocalDateTime moment, String separator) {
    String time = moment.get(ChronoField.MICRO_OF_SECOND) == 0 ? "%T" : "%T.%f";
    return moment.toLocalDate() + separator + DateFormats.strftime(moment, time);
  }

  static String repr(Datum date) {
    LocalDateTime moment = moment(date);
    String fields = DateFormats.strftime(moment, "%Y, %-m, %-d");
    if (date instanceof Datum.DateTime) {
      String time =
          moment.get(ChronoField.MICRO_OF_SECOND) > 0
              ? ", %-S, %-f"
              : moment.getSecond() > 0 ? ", %-S" : "";
      fields += DateFormats.strftime(moment, ", %-H, %-M" + time);
    }
    return "datetime." + date.typeName() + "(" + fields + ")";
  }

  private static Datum replace(Datum date, Arguments arguments) {
    LocalDateTime old = moment(date);
    ToIntFunction<String> field =
        name -> arguments.integer(name, old.get(Objects.requireNonNull(FIELDS.get(name))));
    try {
      LocalDateTime moment =
          LocalDateTime.of(
                  field.applyAsInt("year"),
                  field.applyAsInt("month"),
                  field.applyAsInt("day"),
                  field.applyAsInt("hour"),
                  field.applyAsInt("minute"),
                  field.applyAsInt("second"))
              .with(ChronoField.MICRO_OF_SECOND, field.applyAsInt("microsecond"));
      if (moment.getYear() < 1 || moment.getYear() > 9999) {
        throw TemplateError.of("The year must be from 1 to 9999.");
      }
      return date instanceof Datum.Date ? Datum.of(moment.toLocalDate()) : Datum.of(moment);
    } catch (DateTimeException e) {
      throw TemplateError.of("%s.", e.getMessage());
    }
  }
}
