package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.table.Value;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBStruct;

/// Reads again the timestamps that the driver may have moved.
///
/// It gives a nested timestamp only as a `java.sql.Timestamp`, whose calendar lacks 5 to 14 October
/// 1582 and takes each for the day ten later. The true value is still in the driver's vectors,
/// which it does not expose. They are opened only for a cell that has one of those later days.
final class CalendarGap {
  private static final LocalDateTime FIRST = LocalDateTime.of(1582, 10, 15, 0, 0);
  private static final LocalDateTime END = FIRST.plusDays(10);

  private CalendarGap() {}

  /// `value` is what was read from that column of the current row, counted from 0.
  static Value mended(Value value, ResultSet results, int column) {
    if (!isDoubtful(value)) {
      return value;
    }
    try {
      return reread(
          value,
          ((Object[]) field(results, "currentChunk"))[column],
          (int) field(results, "chunkIdx") - 1);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("DuckDB's driver has changed", e);
    }
  }

  private static boolean isDoubtful(Value value) {
    return switch (value) {
      case Value.Timestamp(LocalDateTime time) -> time.isBefore(END) && !time.isBefore(FIRST);
      case Value.Items(List<Value> items) -> items.stream().anyMatch(CalendarGap::isDoubtful);
      case Value.Entries(List<Value.Entry> entries) ->
          entries.stream().anyMatch(entry -> isDoubtful(entry.key()) || isDoubtful(entry.value()));
      default -> false;
    };
  }

  private static Value reread(Value value, Object vector, int row)
      throws ReflectiveOperationException {
    if (!isDoubtful(value)) {
      return value;
    }
    if (field(vector, "duckdb_type").toString().startsWith("TIMESTAMP")) {
      Method exact = vector.getClass().getDeclaredMethod("getLocalDateTime", int.class);
      exact.setAccessible(true);
      return new Value.Timestamp((LocalDateTime) requireNonNull(exact.invoke(vector, row)));
    }
    Object parent = ((Object[]) field(vector, "varlen_data"))[row];
    return switch (field(vector, "duckdb_type").toString()) {
      case "VARIANT" -> reread(value, parent, 0);
      case "UNION" ->
          member(
              value, parent, 1 + ((Number) ((Object[]) field(parent, "attributes"))[0]).intValue());
      default -> members(value, parent);
    };
  }

  private static Value members(Value value, Object parent) throws ReflectiveOperationException {
    if (value instanceof Value.Items(List<Value> items)) {
      List<Value> mended = new ArrayList<>();
      for (Value item : items) {
        mended.add(member(item, parent, mended.size()));
      }
      return new Value.Items(mended);
    }
    List<Value.Entry> mended = new ArrayList<>();
    for (Value.Entry entry : ((Value.Entries) value).entries()) {
      if (parent instanceof DuckDBStruct) {
        mended.add(new Value.Entry(entry.key(), member(entry.value(), parent, mended.size())));
      } else {
        // A map is a list of pairs.
        Object pair = ((Object[]) field(parent, "array"))[mended.size()];
        mended.add(new Value.Entry(member(entry.key(), pair, 0), member(entry.value(), pair, 1)));
      }
    }
    return new Value.Entries(mended);
  }

  private static Value member(Value value, Object parent, int index)
      throws ReflectiveOperationException {
    int offset = (int) field(parent, "offset");
    return parent instanceof DuckDBStruct
        ? reread(value, ((Object[]) field(parent, "values"))[index], offset)
        : reread(value, field(parent, "vector"), offset + index);
  }

  private static Object field(Object owner, String name) throws ReflectiveOperationException {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return requireNonNull(field.get(owner));
  }
}
