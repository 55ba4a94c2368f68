/// Turns a snapshot of an Iceberg table into SQL over its Parquet files.
@NullMarked
package dev.weir.lakehouse.scan;

import org.jspecify.annotations.NullMarked;
