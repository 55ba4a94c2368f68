package dev.weir.datasets.models;

import dev.weir.datasets.project.FreeText;
import dev.weir.datasets.template.Datum;
import dev.weir.datasets.template.ListValue;
import dev.weir.datasets.template.Routine;
import dev.weir.datasets.template.TemplateError;
import dev.weir.table.Value;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The values that one call's templates bind. All its models share them.
public final class Placeholders {
  private final Map<String, Value> values = new LinkedHashMap<>();

  /// `set_placeholder` and `is_placeholder`.
  public Map<String, Datum> functions() {
    return Map.of(
        "set_placeholder",
        Routine.of(
            "set_placeholder",
            List.of("placeholder", "value"),
            arguments -> {
              values.put(arguments.text("placeholder"), value(arguments.get("value")));
              return Datum.of("");
            }),
        "is_placeholder",
        Routine.of(
            "is_placeholder",
            List.of("placeholder"),
            arguments -> Datum.of(values.containsKey(arguments.text("placeholder")))));
  }

  Map<String, Value> values() {
    return Collections.unmodifiableMap(values);
  }

  private static Value value(Datum datum) {
    return switch (datum) {
      case Datum.None _ -> Value.NULL;
      case Datum.Bool(boolean flag) -> Value.of(flag);
      case Datum.Int(BigInteger number) -> Value.of(number);
      case Datum.Real(double number) -> Value.of(number);
      case Datum.Text(String text) -> Value.of(text);
      case FreeText(String text) -> Value.of(text);
      case Datum.Date(LocalDate date) -> new Value.Date(date);
      case Datum.DateTime(LocalDateTime time) -> new Value.Timestamp(time);
      case Datum.Tuple(List<Datum> items) -> items(items);
      case ListValue list -> items(list.items());
      case Datum.Undefined(String reason) -> throw TemplateError.of("%s", reason);
      default ->
          throw TemplateError.of("A placeholder cannot hold a value of type %s.", datum.typeName());
    };
  }

  private static Value items(List<Datum> items) {
    return new Value.Items(items.stream().map(Placeholders::value).toList());
  }
}
