/// Writes plans for Trino, and runs them there.
///
/// A formula means what DuckDB makes of it. So DuckDB is asked for the type of each part and the
/// value of each constant, and Trino is given SQL that leaves it no choice. What cannot be written
/// that way is refused.
@NullMarked
package dev.weir.semantic.trino;

import org.jspecify.annotations.NullMarked;
