package dev.weir.datasets;

import dev.weir.datasets.models.ColumnInfo;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.table.Column;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// All the rows of an answer, from which pages are cut.
///
/// @param declared the columns that the model's YAML describes
/// @param mostRows the output cap, which limits a page and not the result
record Result(Table table, List<ColumnInfo> declared, List<String> warnings, int mostRows) {
  Result {
    table = WithoutRowNumbers.of(table);
  }

  Page page(Paging paging) {
    return page(paging, Optional.empty());
  }

  Page page(Paging paging, Optional<String> handle) {
    long rows = paging.rowsOf(table.rowCount());
    if (rows > mostRows) {
      throw Refusal.of(
              DatasetCode.DATASET_RESULT_TOO_LARGE,
              "The answer would hold %d rows, and SQRL_DATASETS__MAX_ROWS_OUTPUT allows %d.",
              rows,
              mostRows)
          .next(
              "Take it in pages with an offset and a limit, narrow the selections, or aggregate it"
                  + " with SQL.");
    }
    return new Page(this, paging, handle);
  }

  /// Pages number their rows anew, so a model's own column of that name gives way.
  private record WithoutRowNumbers(Table whole, int dropped) implements Table {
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
}
