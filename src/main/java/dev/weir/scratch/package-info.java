/// Scratch tables: each caller's earlier answers, and the SQL that it may run over them.
@NullMarked
package dev.weir.scratch;

import org.jspecify.annotations.NullMarked;
