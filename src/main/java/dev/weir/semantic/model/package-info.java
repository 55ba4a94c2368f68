/// A published model, ready for questions: its names, formulas and join paths.
@NullMarked
package dev.weir.semantic.model;

import org.jspecify.annotations.NullMarked;
