package dev.weir.semantic.draft;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A column in its table, as one end of a possible relationship.
record End(Keys keys, Column column) {
  Profile table() {
    return keys.table();
  }

  boolean isPrimary() {
    return keys.isPrimary(column);
  }

  boolean isUnique() {
    return keys.unique().contains(column);
  }

  boolean hasOwnName() {
    return table().isOwnName(column);
  }

  /// Whether it identifies its own table's rows, and so refers to no others.
  boolean isOwnKey() {
    return hasOwnName() && (isUnique() || keys.spoilt().equals(Optional.of(column)));
  }

  String label() {
    return table().label(List.of(column));
  }

  @Override
  public int hashCode() {
    return Objects.hash(table(), column.field());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof End end
        && table().equals(end.table())
        && column.field().equals(end.column.field());
  }
}
