/// What Weir has to know of a model's SQL without parsing it: its tokens, and where dialects
/// differ.
@NullMarked
package dev.weir.datasets.models.dialect;

import org.jspecify.annotations.NullMarked;
