/// The one place that knows DuckDB's dialect: it writes plans as SQL, and runs them.
@NullMarked
package dev.weir.semantic.duckdb;

import org.jspecify.annotations.NullMarked;
