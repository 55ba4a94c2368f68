/// Reads features, which are geometries with attributes, from the common vector formats.
@NullMarked
package dev.weir.grids.vector;

import org.jspecify.annotations.NullMarked;
