/// The bytes of local files, web servers and S3, all reached through the gate.
@NullMarked
package dev.weir.grids.io;

import org.jspecify.annotations.NullMarked;
