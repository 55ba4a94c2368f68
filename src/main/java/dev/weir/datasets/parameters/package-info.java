/// Parameters: their options, the cascade from parent to child, the checking of what a caller
/// selects, and what templates may ask of it.
@NullMarked
package dev.weir.datasets.parameters;

import org.jspecify.annotations.NullMarked;
