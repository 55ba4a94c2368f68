/// Apache Ossie documents: reading one, and what is wrong with it.
@NullMarked
package dev.weir.semantic.ossie;

import org.jspecify.annotations.NullMarked;
