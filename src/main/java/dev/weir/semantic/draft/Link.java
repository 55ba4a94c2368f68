package dev.weir.semantic.draft;

import dev.weir.semantic.duckdb.Integrity;
import java.util.List;
import java.util.Set;

/// A relationship from `columns` onto a `key` that has no duplicates, and how the data bears it
/// out.
record Link(
    Profile from,
    List<Column> columns,
    Profile to,
    List<Column> key,
    Likeness likeness,
    Integrity.Tally orphans) {
  boolean startsAt(End end) {
    return from.equals(end.table()) && columns.contains(end.column());
  }

  boolean isReverseOf(Link other) {
    return from.equals(other.to)
        && to.equals(other.from)
        && Set.copyOf(columns).equals(Set.copyOf(other.key))
        && Set.copyOf(key).equals(Set.copyOf(other.columns));
  }
}
