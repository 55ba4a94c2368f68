package dev.weir.scratch;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.table.Column;
import dev.weir.table.RowLimit;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The head of a result, with the handle to all of it.
public record TableAnswer(
    @JsonProperty("table_handle") String tableHandle,
    @JsonProperty("row_count") long rowCount,
    List<String> columns,
    List<Map<String, Value>> rows,
    boolean truncated,
    List<String> warnings) {
  public static final int DEFAULT_LIMIT = 1000;
  public static final int LARGEST_LIMIT = 100_000;
  public static final String LIMIT_DOC =
      "Rows shown, by default 1000 within 40 KB. The table_handle has all.";

  /// `head` holds at least the rows to show, of `rowCount` in all.
  static TableAnswer of(
      String handle, Table head, long rowCount, Optional<Integer> limit, List<String> warnings) {
    List<String> names = head.columns().stream().map(Column::name).toList();
    List<Map<String, Value>> rows =
        RowLimit.of(limit, DEFAULT_LIMIT).head(head, row -> byName(names, row));
    List<String> notes = new ArrayList<>(warnings);
    if (rows.size() < Math.min(rowCount, limit.orElse(Integer.MAX_VALUE))) {
      notes.add(
          "Showing %d of %d rows. Give a limit for more, aggregate or page %s with run_sql, or export_table it."
              .formatted(rows.size(), rowCount, handle));
    }
    return new TableAnswer(handle, rowCount, names, rows, rows.size() < rowCount, notes);
  }

  static Map<String, Value> byName(List<String> names, List<Value> row) {
    Map<String, Value> cells = LinkedHashMap.newLinkedHashMap(names.size());
    for (int column = 0; column < names.size(); column++) {
      cells.put(names.get(column), row.get(column));
    }
    return cells;
  }
}
