package dev.weir.datasets;

import dev.weir.datasets.models.ColumnInfo;
import dev.weir.datasets.project.DatasetCode;
import dev.weir.table.RowLimit;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// All the rows of an answer, from which pages are cut.
///
/// @param declared the columns that the model's YAML describes
/// @param mostRows the output cap, which limits a page and not the result
record Result(Table table, List<ColumnInfo> declared, List<String> warnings, int mostRows) {
  /// Cuts a page for which the caller gave no limit to what fits in a model's context.
  Page briefPage(Paging paging, Optional<String> handle) {
    int wanted = Math.toIntExact(paging.rowsOf(table.rowCount()));
    List<List<Value>> rows =
        IntStream.range(0, wanted).mapToObj(index -> table.row(paging.offset() + index)).toList();
    int fitting =
        RowLimit.of(Optional.empty(), wanted)
            .head(new Rows(table.columns(), rows), row -> row)
            .size();
    if (fitting == wanted) {
      return page(paging, handle);
    }
    String warning =
        "The rows are long, so only %d are shown. Give a limit, or pick columns with sql_query."
            .formatted(fitting);
    return new Result(
            table,
            declared,
            Stream.concat(warnings.stream(), Stream.of(warning)).toList(),
            mostRows)
        .page(new Paging(paging.orientation(), paging.offset(), fitting), handle);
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
}
