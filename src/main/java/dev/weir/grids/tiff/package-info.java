/// GeoTIFF, with Cloud Optimized GeoTIFF as its best case.
@NullMarked
package dev.weir.grids.tiff;

import org.jspecify.annotations.NullMarked;
