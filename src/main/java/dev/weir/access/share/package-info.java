/// Shares as they are stored: what they grant, to whom, and the secrets of outside parties.
@NullMarked
package dev.weir.access.share;

import org.jspecify.annotations.NullMarked;
