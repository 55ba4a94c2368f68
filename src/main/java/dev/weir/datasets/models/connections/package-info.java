/// The databases that a project names, and reading those outside DuckDB over JDBC.
@NullMarked
package dev.weir.datasets.models.connections;

import org.jspecify.annotations.NullMarked;
