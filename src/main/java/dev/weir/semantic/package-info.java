/// The semantic toolset: governed metrics over lakehouse tables.
///
/// A document (`ossie`) is compiled into a `model`, whose formulas are `expression` trees. A
/// question becomes a `plan`, and `duckdb` alone turns that into SQL.
@NullMarked
package dev.weir.semantic;

import org.jspecify.annotations.NullMarked;
