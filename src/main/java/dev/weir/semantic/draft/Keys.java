package dev.weir.semantic.draft;

import java.util.List;
import java.util.Optional;

/// A table's keys, each of which is unique on every row.
///
/// @param primary empty if none was found
/// @param unique every single column without duplicates that could be referred to
/// @param spoilt the column that is named as the key and would be one, but for a few duplicates
record Keys(Profile table, List<Column> primary, List<Column> unique, Optional<Column> spoilt) {
  boolean isPrimary(Column column) {
    return primary.equals(List.of(column));
  }
}
