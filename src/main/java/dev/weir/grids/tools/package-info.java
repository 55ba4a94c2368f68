/// The tools and SQL functions that describe grids and read their cells.
@NullMarked
package dev.weir.grids.tools;

import org.jspecify.annotations.NullMarked;
