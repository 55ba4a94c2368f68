/// Databases, their Iceberg catalogs, and the tools that browse and manage them.
@NullMarked
package dev.weir.lakehouse;

import org.jspecify.annotations.NullMarked;
