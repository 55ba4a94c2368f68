/// Runs queries on a Trino cluster, over its client protocol.
@NullMarked
package dev.weir.engine.trino;

import org.jspecify.annotations.NullMarked;
