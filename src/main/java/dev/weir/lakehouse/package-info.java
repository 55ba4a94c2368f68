/// Databases as a caller may see them, their Iceberg catalogs, and the commits of loads.
@NullMarked
package dev.weir.lakehouse;

import org.jspecify.annotations.NullMarked;
