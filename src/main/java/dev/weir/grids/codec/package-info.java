/// Undoes the compression and filters that several formats share.
@NullMarked
package dev.weir.grids.codec;

import org.jspecify.annotations.NullMarked;
