package dev.weir.grids.vector;

import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/// Types the columns that a format declares as dates but stores as ISO 8601 text.
final class DateColumns {
  private record Reading(String type, Function<String, Value> parser) {}

  private static final List<Reading> READINGS =
      List.of(
          new Reading("DATE", text -> new Value.Date(LocalDate.parse(text))),
          new Reading(
              "TIMESTAMP WITH TIME ZONE",
              text -> new Value.Moment(OffsetDateTime.parse(text).toInstant())),
          new Reading("TIMESTAMP", text -> new Value.Timestamp(LocalDateTime.parse(text))));

  private DateColumns() {}

  /// A column takes the first type that fits all its values. If none does it stays text, and so
  /// loses nothing.
  static Features typed(Features features, IntPredicate isDeclared) {
    Table table = features.attributes();
    int[] declared = IntStream.range(0, table.columns().size()).filter(isDeclared).toArray();
    if (declared.length == 0) {
      return features;
    }
    List<Column> columns = new ArrayList<>(table.columns());
    List<List<Value>> rows =
        table.head(Integer.MAX_VALUE).stream().<List<Value>>map(ArrayList::new).toList();
    for (int column : declared) {
      for (Reading reading : READINGS) {
        if (convert(rows, column, reading)) {
          columns.set(column, new Column(columns.get(column).name(), reading.type()));
          break;
        }
      }
    }
    return new Features(
        features.source(), new Rows(columns, rows), features.geometries(), features.crs());
  }

  private static boolean convert(List<List<Value>> rows, int column, Reading reading) {
    try {
      Iterator<Value> values =
          rows.stream()
              .map(row -> row.get(column))
              .map(cell -> cell.isNull() ? cell : reading.parser().apply(cell.text()))
              .toList()
              .iterator();
      rows.forEach(row -> row.set(column, values.next()));
      return true;
    } catch (DateTimeParseException _) {
      return false;
    }
  }
}
