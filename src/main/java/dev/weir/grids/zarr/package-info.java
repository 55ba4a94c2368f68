/// Zarr, in versions 2 and 3.
@NullMarked
package dev.weir.grids.zarr;

import org.jspecify.annotations.NullMarked;
