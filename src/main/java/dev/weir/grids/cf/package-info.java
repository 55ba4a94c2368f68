/// Makes grids of the self-describing arrays of Zarr and NetCDF, by the CF and GeoZarr conventions.
@NullMarked
package dev.weir.grids.cf;

import org.jspecify.annotations.NullMarked;
