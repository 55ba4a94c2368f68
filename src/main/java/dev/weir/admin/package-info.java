/// The tools with which platform administrators manage teams and users.
@NullMarked
package dev.weir.admin;

import org.jspecify.annotations.NullMarked;
