package dev.weir.table;

/// A column of a result. Its type is spelt as DuckDB spells it: `BIGINT`, `DECIMAL(12,2)`,
/// `VARCHAR[]`. The cells of a `GEOMETRY` column are well-known text.
public record Column(String name, String type) {}
