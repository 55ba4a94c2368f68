/// Outside Iceberg REST catalogs, which an operator attaches as databases.
@NullMarked
package dev.weir.lakehouse.attached;

import org.jspecify.annotations.NullMarked;
