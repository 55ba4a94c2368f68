package dev.weir.grids.codec;

import dev.weir.grids.io.FileCode;
import dev.weir.tool.Refusal;

/// Bytes that are not what their format says. Whoever knows the file and the chunk adds those.
public final class Damaged extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Damaged(String reason) {
    super(reason, null, false, false);
  }

  public Refusal in(String file) {
    return Refusal.of(FileCode.CORRUPT_FILE, "'%s' is damaged: %s.", file, getMessage());
  }

  public static void unless(boolean isSound, String reason) {
    if (!isSound) {
      throw new Damaged(reason);
    }
  }
}
