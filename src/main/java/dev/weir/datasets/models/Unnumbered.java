package dev.weir.datasets.models;

import dev.weir.engine.Guard;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.util.List;
import java.util.stream.IntStream;

/// A table without its own `_row_num`, as every answer is numbered afresh.
record Unnumbered(Table table, List<Integer> kept) implements Table {
  static final Column ROW_NUMBER = new Column("_row_num", "BIGINT");

  static Table of(Table table) {
    List<Column> all = table.columns();
    List<Integer> kept =
        IntStream.range(0, all.size())
            .filter(index -> !Guard.fold(all.get(index).name()).equals(ROW_NUMBER.name()))
            .boxed()
            .toList();
    return kept.size() == all.size() ? table : new Unnumbered(table, kept);
  }

  @Override
  public List<Column> columns() {
    return kept.stream().map(table.columns()::get).toList();
  }

  @Override
  public long rowCount() {
    return table.rowCount();
  }

  @Override
  public Value cell(long row, int column) {
    return table.cell(row, kept.get(column));
  }

  @Override
  public List<Value> row(long row) {
    return kept.stream().map(table.row(row)::get).toList();
  }

  @Override
  public long bytes() {
    return table.bytes();
  }
}
