/// Runs every part of a model on the real data, and reports what is wrong with either.
@NullMarked
package dev.weir.semantic.check;

import org.jspecify.annotations.NullMarked;
