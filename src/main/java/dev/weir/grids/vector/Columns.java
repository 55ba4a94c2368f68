package dev.weir.grids.vector;

import dev.weir.table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/// Names attribute columns so that SQL, which ignores letter case, can tell them apart.
final class Columns {
  private Columns() {}

  /// A name that is taken gets the first free suffix of `_1`, `_2` and so on.
  static List<Column> distinct(List<Column> columns, List<Column> taken) {
    Set<String> used = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.forEach(column -> used.add(column.name()));
    List<Column> named = new ArrayList<>();
    for (Column column : columns) {
      String stem = column.name().isEmpty() ? "unnamed" : column.name();
      String name = stem;
      for (int suffix = 1; !used.add(name); suffix++) {
        name = stem + "_" + suffix;
      }
      named.add(new Column(name, column.type()));
    }
    return named;
  }
}
