package dev.weir.datasets.project;

import dev.weir.datasets.template.Datum;
import dev.weir.table.Value;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Turns a cell into what a template sees of it.
public final class Datums {
  private Datums() {}

  public static Datum of(Value value) {
    return switch (value) {
      case Value.Null _ -> Datum.NONE;
      case Value.Bool(boolean flag) -> Datum.of(flag);
      case Value.Int(long number) -> Datum.of(number);
      case Value.Real(double number) -> Datum.of(number);
      case Value.Decimal(BigDecimal number) -> decimal(number);
      case Value.Date(LocalDate date) -> Datum.of(date);
      case Value.Timestamp(LocalDateTime time) -> Datum.of(time);
      case Value.Items(List<Value> items) -> Datum.list(items.stream().map(Datums::of).toList());
      case Value.Entries(List<Value.Entry> entries) -> {
        Map<String, Datum> fields = new LinkedHashMap<>();
        entries.forEach(entry -> fields.put(entry.key().text(), of(entry.value())));
        yield Datum.dict(fields);
      }
      case Value.Text _, Value.Time _, Value.Moment _, Value.Interval _, Value.Bytes _ ->
          Datum.of(value.text());
    };
  }

  /// Templates have no decimals, so one that a float would round stays its digits.
  private static Datum decimal(BigDecimal number) {
    if (number.scale() <= 0) {
      return Datum.of(number.toBigIntegerExact());
    }
    return BigDecimal.valueOf(number.doubleValue()).compareTo(number) == 0
        ? Datum.of(number.doubleValue())
        : Datum.of(number.toPlainString());
  }
}
