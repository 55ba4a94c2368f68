/// Keeps a workspace small and recoverable: compaction, expiry, the removal of orphans, and
/// backups.
@NullMarked
package dev.weir.lakehouse.upkeep;

import org.jspecify.annotations.NullMarked;
