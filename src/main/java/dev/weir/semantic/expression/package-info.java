/// The formulas of fields and metrics, as trees that belong to no SQL dialect.
@NullMarked
package dev.weir.semantic.expression;

import org.jspecify.annotations.NullMarked;
