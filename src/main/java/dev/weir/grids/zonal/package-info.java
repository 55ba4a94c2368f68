/// Exact zonal statistics: which cells each polygon covers, and what those cells hold.
@NullMarked
package dev.weir.grids.zonal;

import org.jspecify.annotations.NullMarked;
