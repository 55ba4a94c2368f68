/// The Iceberg REST catalog, through which other engines read and write Weir's databases. Only the
/// protocol is here: the rules are in `lakehouse`.
@NullMarked
package dev.weir.catalog;

import org.jspecify.annotations.NullMarked;
