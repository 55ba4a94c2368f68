package dev.weir.scratch;

import dev.weir.config.Settings;
import dev.weir.tool.Refusal;
import java.time.Duration;

/// What one caller may keep.
record Quota(long memory, long disk, int tables, Duration expiry) {
  /// All callers together never take more than this share of the heap.
  static final long SHARED_MEMORY = Runtime.getRuntime().maxMemory() / 3;

  static Quota of(Settings settings) {
    return new Quota(
        Math.min(settings.get(ScratchSettings.MEMORY), SHARED_MEMORY),
        settings.get(ScratchSettings.DISK),
        settings.get(ScratchSettings.TABLES),
        settings.get(ScratchSettings.EXPIRY));
  }

  void requireMemory(long bytes) {
    if (bytes > memory) {
      throw Refusal.of(
              ScratchCode.QUOTA_EXCEEDED,
              "The result would take about %,d MB, and a caller's scratch tables may take %,d MB of"
                  + " memory.",
              Math.ceilDiv(bytes, 1 << 20),
              memory >> 20)
          .next("Ask for less.");
    }
  }

  void requireDisk(long bytes) {
    if (bytes > disk) {
      throw Refusal.of(
              ScratchCode.QUOTA_EXCEEDED,
              "The result is larger than the %,d MB of disk that a caller's scratch tables may"
                  + " take.",
              disk >> 20)
          .next("Filter or aggregate it.");
    }
  }
}
