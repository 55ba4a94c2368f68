/// NetCDF-4. jHDF reads the HDF5 metadata, and the chunks are fetched and decoded here.
@NullMarked
package dev.weir.grids.netcdf;

import org.jspecify.annotations.NullMarked;
