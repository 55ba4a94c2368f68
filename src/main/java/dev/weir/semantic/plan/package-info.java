/// Turns a question into a typed plan that any SQL engine could run.
@NullMarked
package dev.weir.semantic.plan;

import org.jspecify.annotations.NullMarked;
