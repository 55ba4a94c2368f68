package dev.weir.scratch;

import dev.weir.config.Setting;
import java.time.Duration;
import java.util.List;

/// How much each caller may keep, and for how long.
public final class ScratchSettings {
  static final Setting<Long> DISK =
      Setting.bytes("scratch_disk", "Disk for one caller's scratch tables.", "4GB");
  static final Setting<Long> MEMORY =
      Setting.bytes("scratch_memory", "Memory for one caller's scratch tables.", "512MB");
  static final Setting<Integer> TABLES =
      Setting.integer(
          "scratch_tables",
          "How many scratch tables, views and variables one caller keeps.",
          1000,
          1,
          100_000);
  static final Setting<Duration> EXPIRY =
      Setting.seconds(
          "scratch_expiry_seconds", "How long a scratch table outlives its last use.", 4 * 3600);
  static final Setting<Duration> LINK_EXPIRY =
      Setting.seconds("export_link_seconds", "How long the link to an export works.", 600);

  public static final List<Setting<?>> ALL = List.of(DISK, MEMORY, TABLES, EXPIRY, LINK_EXPIRY);

  private ScratchSettings() {}
}
