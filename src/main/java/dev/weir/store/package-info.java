/// The control database and its migrations.
@NullMarked
package dev.weir.store;

import org.jspecify.annotations.NullMarked;
