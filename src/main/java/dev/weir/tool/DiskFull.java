package dev.weir.tool;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.List;

/// Tells a full disk from other failures, so that every door names it alike. Java and DuckDB pass
/// on only the system's words for it, which the launcher keeps in English.
public final class DiskFull {
  /// `ENOSPC`, and then `EDQUOT` on Linux and on macOS.
  private static final List<String> WORDS =
      List.of("No space left on device", "Disk quota exceeded", "Disc quota exceeded");

  private DiskFull() {}

  public static boolean isToldBy(String message) {
    return WORDS.stream().anyMatch(message::contains);
  }

  public static boolean isCauseOf(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(
            cause -> cause instanceof IOException && isToldBy(String.valueOf(cause.getMessage())));
  }

  /// For a library that has words of its own.
  public static IOException behind(Exception failure) {
    return new IOException(WORDS.getFirst(), failure);
  }

  public static Refusal refusal() {
    return Refusal.of(CommonCode.DISK_FULL, "Weir could not write, as the disk is full.")
        .next(
            "Try again once there is room in the workspace, in temp_folder, and for any file that"
                + " you named.");
  }
}
