/// STAC items, collections and APIs, whose assets are stacked in time or joined in a mosaic.
@NullMarked
package dev.weir.grids.stac;

import org.jspecify.annotations.NullMarked;
