package dev.weir.semantic.draft;

import dev.weir.semantic.duckdb.Integrity;
import dev.weir.semantic.expression.Expression;
import dev.weir.semantic.plan.Plan;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A table, and what it holds.
///
/// @param dataset its name in the model
/// @param subject what one row is, by the table's name: `customer` for `dim_customers`
record Profile(String dataset, Words subject, Plan.Source source, long rows, List<Column> columns) {
  String name() {
    return source.table().name().name();
  }

  Integrity.Columns select(List<Column> some) {
    return new Integrity.Columns(source, some.stream().<Expression>map(Column::stored).toList());
  }

  boolean isAlwaysFilled(Column column) {
    return column.values().filled() == rows;
  }

  /// Whether a column is named as this table's own identifier: `id`, `customer_id` or `custkey`.
  boolean isOwnName(Column column) {
    return column.subject().isEmpty()
        ? column.isNamedAsKey()
        : Likeness.isSameThing(column.subject(), subject);
  }

  String label(List<Column> some) {
    String names = some.stream().map(Column::name).collect(Collectors.joining(", "));
    return name() + "." + (some.size() == 1 ? names : "(" + names + ")");
  }

  /// There is one profile of each table, and comparing all its columns would be slow.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Profile profile && dataset.equals(profile.dataset);
  }

  @Override
  public int hashCode() {
    return dataset.hashCode();
  }
}
