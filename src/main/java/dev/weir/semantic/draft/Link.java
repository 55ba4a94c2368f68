package dev.weir.semantic.draft;

import dev.weir.semantic.duckdb.Integrity;
import java.util.List;

/// A relationship that the data bears out, from `columns` onto a `key` that has no duplicates.
record Link(
    Profile from,
    List<Column> columns,
    Profile to,
    List<Column> key,
    Likeness likeness,
    Integrity.Tally orphans) {}
