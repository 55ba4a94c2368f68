package dev.weir.datasets;

import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.table.ValueEncoder;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.SerializedString;

/// Writes the `data` of a [Page], each row led by its number.
final class PageData {
  private static final Set<String> HUGE_INTEGERS = Set.of("HUGEINT", "UHUGEINT", "UBIGINT");

  private final Table table;
  private final Orientation orientation;
  private final long first;
  private final long end;
  private final JsonGenerator json;
  private final List<SerializableString> names;
  private final boolean[] isHugeInteger;

  PageData(Table table, Paging paging, JsonGenerator json) {
    this.table = table;
    this.json = json;
    orientation = paging.orientation();
    first = paging.offset();
    end = first + paging.rowsOf(table.rowCount());
    List<Column> columns = table.columns();
    names =
        columns.stream()
            .<SerializableString>map(column -> new SerializedString(column.name()))
            .toList();
    isHugeInteger = new boolean[columns.size()];
    for (int column = 0; column < columns.size(); column++) {
      isHugeInteger[column] = HUGE_INTEGERS.contains(columns.get(column).type());
    }
  }

  void write() {
    if (orientation == Orientation.COLUMNS) {
      writeColumns();
      return;
    }
    json.writeStartArray();
    for (long index = first; index < end; index++) {
      if (orientation == Orientation.ROWS) {
        writeRow(index);
      } else {
        writeRecord(index);
      }
    }
    json.writeEndArray();
  }

  private void writeRow(long index) {
    List<Value> row = table.row(index);
    json.writeStartArray().writeNumber(index + 1);
    for (int column = 0; column < row.size(); column++) {
      writeCell(row, column);
    }
    json.writeEndArray();
  }

  private void writeRecord(long index) {
    List<Value> row = table.row(index);
    json.writeStartObject().writeNumberProperty(Page.ROW_NUMBER, index + 1);
    for (int column = 0; column < row.size(); column++) {
      json.writeName(names.get(column));
      writeCell(row, column);
    }
    json.writeEndObject();
  }

  private void writeColumns() {
    // A large table is packed by row, so each is unpacked once rather than once a column.
    List<List<Value>> rows = LongStream.range(first, end).mapToObj(table::row).toList();
    json.writeStartObject().writeArrayPropertyStart(Page.ROW_NUMBER);
    LongStream.range(first, end).forEach(index -> json.writeNumber(index + 1));
    json.writeEndArray();
    for (int column = 0; column < names.size(); column++) {
      json.writeName(names.get(column)).writeStartArray();
      for (List<Value> row : rows) {
        writeCell(row, column);
      }
      json.writeEndArray();
    }
    json.writeEndObject();
  }

  /// An integer beyond 64 bits is held as a decimal, but its column's other values are numbers.
  private void writeCell(List<Value> row, int column) {
    if (isHugeInteger[column] && row.get(column) instanceof Value.Decimal(BigDecimal number)) {
      json.writeNumber(number.toBigIntegerExact());
    } else {
      ValueEncoder.write(row.get(column), ValueEncoder.Style.SQUIRRELS, json);
    }
  }
}
