/// The tools that browse, manage and share databases.
@NullMarked
package dev.weir.lakehouse.tools;

import org.jspecify.annotations.NullMarked;
