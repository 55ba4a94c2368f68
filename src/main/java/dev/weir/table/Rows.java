package dev.weir.table;

import java.util.List;

/// A table held as a list of rows.
public record Rows(List<Column> columns, List<List<Value>> rows) implements Table {
  private static final int BYTES_PER_OBJECT = 32;

  public Rows {
    columns = List.copyOf(columns);
    rows = List.copyOf(rows);
  }

  @Override
  public long rowCount() {
    return rows.size();
  }

  @Override
  public Value cell(long row, int column) {
    return row(row).get(column);
  }

  @Override
  public List<Value> row(long row) {
    return rows.get(Math.toIntExact(row));
  }

  @Override
  public long bytes() {
    return rows.stream().mapToLong(Rows::bytes).sum();
  }

  /// About how much memory these values take.
  public static long bytes(List<Value> values) {
    long total = BYTES_PER_OBJECT;
    for (Value value : values) {
      total +=
          BYTES_PER_OBJECT
              + switch (value) {
                case Value.Text(String text) -> BYTES_PER_OBJECT + text.length();
                case Value.Bytes(String hex) -> BYTES_PER_OBJECT + hex.length();
                case Value.Items(List<Value> items) -> bytes(items);
                case Value.Entries(List<Value.Entry> entries) ->
                    entries.stream()
                        .mapToLong(entry -> bytes(List.of(entry.key(), entry.value())))
                        .sum();
                default -> 0;
              };
    }
    return total;
  }
}
