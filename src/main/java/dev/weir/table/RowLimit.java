package dev.weir.table;

import dev.weir.tool.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/// How many rows an answer shows. A limit that the caller gave is obeyed. Otherwise the rows are
/// also held to 40 KB, to stay within what clients put in a model's context.
public record RowLimit(int rows, boolean isExplicit) {
  private static final int DEFAULT_BYTES = 40_000;

  public static RowLimit of(Optional<Integer> given, int fallback) {
    return new RowLimit(given.orElse(fallback), given.isPresent());
  }

  /// The leading rows that are within the limit, each in the form in which it is sent.
  public <T> List<T> head(Table table, Function<List<Value>, T> form) {
    List<T> shown = new ArrayList<>();
    long bytes = 0;
    for (long index = 0; index < Math.min(rows, table.rowCount()); index++) {
      T row = form.apply(table.row(index));
      bytes += isExplicit ? 0 : Json.MAPPER.writeValueAsBytes(row).length + 1;
      if (bytes > DEFAULT_BYTES) {
        break;
      }
      shown.add(row);
    }
    return shown;
  }
}
