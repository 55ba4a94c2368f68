package dev.weir.datasets.parameters;

import dev.weir.datasets.project.Section;
import dev.weir.datasets.template.DateFormats;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.Routine;
import dev.weir.datasets.template.TemplateError;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The days between two optional bounds, both included.
///
/// @param format strftime's, for dates in the project and in templates; callers always use ISO
record DateScale(Optional<LocalDate> min, Optional<LocalDate> max, String format)
    implements Scale<LocalDate> {
  private static final Pattern ISO = Pattern.compile("\\d{4}-\\d{2}-\\d{2}");
  private static final Pattern METHOD =
      Pattern.compile("get_selected_(|start_|end_)date(_quoted)?");

  static DateScale read(Section option) {
    DateScale open =
        new DateScale(Optional.empty(), Optional.empty(), option.text("date_format", "%Y-%m-%d"));
    return new DateScale(
        open.bound(option, "min_date"), open.bound(option, "max_date"), open.format);
  }

  private Optional<LocalDate> bound(Section option, String key) {
    return option.has(key) ? Optional.of(configured(option, key)) : Optional.empty();
  }

  /// ISO is taken whatever the format, as it is how YAML and date columns spell a date.
  @Override
  public LocalDate configured(Section option, String key) {
    String text = option.text(key);
    try {
      return DateFormats.strptime(text, format)
          .map(LocalDateTime::toLocalDate)
          .or(() -> parse(text.replaceFirst("T00:00:00$", "")))
          .orElseThrow(
              () ->
                  option.fault(
                      "'%s' must be a date in the format %s, not '%s'.", key, format, text));
    } catch (TemplateError e) {
      throw option.fault("'date_format': %s", e.getMessage());
    }
  }

  @Override
  public String describe() {
    return "a date as YYYY-MM-DD"
        + min.map(day -> " from " + day).orElse("")
        + max.map(day -> " up to " + day).orElse("");
  }

  @Override
  public boolean isWellFormed(String text) {
    return ISO.matcher(text).matches();
  }

  @Override
  public Optional<LocalDate> parse(String text) {
    try {
      return Optional.of(text)
          .filter(this::isWellFormed)
          .map(LocalDate::parse)
          .filter(day -> day.getYear() > 0);
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  @Override
  public boolean allows(LocalDate day) {
    return !day.isBefore(min.orElse(day)) && !day.isAfter(max.orElse(day));
  }

  @Override
  public Widget widget(Input input, List<LocalDate> days) {
    return days.size() == 1
        ? new Widget.Day(input, min, max, days.getFirst())
        : new Widget.DayRange(input, min, max, days.getFirst(), days.getLast());
  }

  @Override
  public Optional<Routine> method(String name, List<LocalDate> days) {
    Matcher method = METHOD.matcher(name);
    if (!method.matches() || method.group(1).isEmpty() != (days.size() == 1)) {
      return Optional.empty();
    }
    LocalDate day = method.group(1).equals("end_") ? days.getLast() : days.getFirst();
    return Optional.of(
        Routine.of(
            name,
            List.of("date_format"),
            arguments -> {
              Datum text =
                  Datum.of(
                      DateFormats.strftime(
                          day.atStartOfDay(),
                          arguments.optionalText("date_format").orElse(format)));
              return name.endsWith("_quoted") ? Selection.quoted(text) : text;
            }));
  }
}
