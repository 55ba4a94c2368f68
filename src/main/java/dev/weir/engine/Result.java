package dev.weir.engine;

import dev.weir.table.Rows;

/// The leading rows of a query, and whether it has more.
public record Result(Rows rows, boolean hasMore) {}
