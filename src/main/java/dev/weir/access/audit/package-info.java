/// The record of who called what, and how it ended.
@NullMarked
package dev.weir.access.audit;

import org.jspecify.annotations.NullMarked;
