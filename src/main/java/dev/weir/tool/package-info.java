/// Tools declared from records, the calls made to them, and refusals.
@NullMarked
package dev.weir.tool;

import org.jspecify.annotations.NullMarked;
