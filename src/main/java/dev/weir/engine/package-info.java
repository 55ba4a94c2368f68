/// Runs SQL in a pool of confined DuckDB processes, within slots and limits.
@NullMarked
package dev.weir.engine;

import org.jspecify.annotations.NullMarked;
