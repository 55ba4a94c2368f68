package dev.weir.grids.io;

import dev.weir.tool.Code;

/// Why a file could not be read.
public enum FileCode implements Code {
  CORRUPT_FILE,
  READ_FAILED
}
