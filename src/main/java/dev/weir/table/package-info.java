/// Typed results, and the one encoder that writes their values.
@NullMarked
package dev.weir.table;

import org.jspecify.annotations.NullMarked;
