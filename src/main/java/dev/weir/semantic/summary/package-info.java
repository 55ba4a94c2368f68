/// Facts aggregated part of the way, and the proof that a question gets the same answer from them.
@NullMarked
package dev.weir.semantic.summary;

import org.jspecify.annotations.NullMarked;
