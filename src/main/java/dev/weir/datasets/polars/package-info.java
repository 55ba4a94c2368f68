/// The SQL that callers write over a dataset's result or a project's models.
@NullMarked
package dev.weir.datasets.polars;

import org.jspecify.annotations.NullMarked;
