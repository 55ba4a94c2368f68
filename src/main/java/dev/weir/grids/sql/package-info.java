/// The `ST_` functions of `run_sql`, on JTS.
@NullMarked
package dev.weir.grids.sql;

import org.jspecify.annotations.NullMarked;
