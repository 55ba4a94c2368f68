/// Where a database's files are: a folder of the workspace, or S3.
@NullMarked
package dev.weir.lakehouse.storage;

import org.jspecify.annotations.NullMarked;
