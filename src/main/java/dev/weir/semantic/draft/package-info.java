/// Drafts a starter model from tables. Names propose, and the data decides: no key or relationship
/// is drafted that was not held against every row.
@NullMarked
package dev.weir.semantic.draft;

import org.jspecify.annotations.NullMarked;
