/// Reads people's data files as typed rows, and writes rows as Iceberg data files. The reading
/// half, behind [dev.weir.lakehouse.load.Source], knows nothing of catalogs.
@NullMarked
package dev.weir.lakehouse.load;

import org.jspecify.annotations.NullMarked;
