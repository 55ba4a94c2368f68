package dev.weir.datasets.models;

import dev.weir.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// Reads a CSV file as people save them.
@FunctionalInterface
public interface SeedReader {
  /// What becomes of rows that look like totals.
  enum Totals {
    REFUSE,
    SKIP,
    KEEP
  }

  /// How to read the cells.
  ///
  /// @param types DuckDB's types for some of the columns, by name
  /// @param infersOthers whether the other columns get the type their values show, or stay text
  /// @param nullMarks what stands for no value in any column, as an empty cell does
  record Rules(
      Map<String, String> types, boolean infersOthers, List<String> nullMarks, Totals totals) {}

  Table read(Path file, Rules rules) throws IOException;
}
