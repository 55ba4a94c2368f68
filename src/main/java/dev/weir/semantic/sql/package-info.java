/// The structure of a plan's SQL, and the checks around it, for any engine.
@NullMarked
package dev.weir.semantic.sql;

import org.jspecify.annotations.NullMarked;
