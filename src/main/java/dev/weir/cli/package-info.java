/// The commands, and the one place where Weir's parts are wired together.
@NullMarked
package dev.weir.cli;

import org.jspecify.annotations.NullMarked;
