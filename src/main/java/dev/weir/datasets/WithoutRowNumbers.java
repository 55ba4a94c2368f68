package dev.weir.datasets;

import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import java.util.ArrayList;
import java.util.List;

/// Pages number their rows anew, so a model's own column of that name gives way.
record WithoutRowNumbers(Table whole, int dropped) implements Table {
  static Table of(Table table) {
    int position = table.columns().stream().map(Column::name).toList().indexOf(Page.ROW_NUMBER);
    return position < 0 ? table : new WithoutRowNumbers(table, position);
  }

  @Override
  public List<Column> columns() {
    return rest(whole.columns());
  }

  @Override
  public long rowCount() {
    return whole.rowCount();
  }

  @Override
  public Value cell(long row, int column) {
    return row(row).get(column);
  }

  @Override
  public List<Value> row(long row) {
    return rest(whole.row(row));
  }

  @Override
  public long bytes() {
    return whole.bytes();
  }

  private <T> List<T> rest(List<T> items) {
    List<T> rest = new ArrayList<>(items);
    rest.remove(dropped);
    return rest;
  }
}
