/// NetCDF. jHDF reads the metadata of version 4, which is HDF5. All else is read here.
@NullMarked
package dev.weir.grids.netcdf;

import org.jspecify.annotations.NullMarked;
