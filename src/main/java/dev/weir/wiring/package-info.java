/// The one place where Weir's parts are put together, by constructors.
@NullMarked
package dev.weir.wiring;

import org.jspecify.annotations.NullMarked;
