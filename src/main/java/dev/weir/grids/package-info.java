/// Arrays of values over space and time, whatever their format, and the work over their chunks.
@NullMarked
package dev.weir.grids;

import org.jspecify.annotations.NullMarked;
