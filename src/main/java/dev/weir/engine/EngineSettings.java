package dev.weir.engine;

import dev.weir.config.Setting;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/// The settings of slots and workers.
public final class EngineSettings {
  public static final Setting<Integer> SLOTS =
      Setting.integer(
              "query_slots", "How many queries run at once, for all callers together.", 2, 1, 256)
          .alsoFrom("USER_QUERY_SLOTS");
  public static final Setting<Duration> WAIT =
      Setting.seconds("query_wait_seconds", "How long a query waits for a slot.", 15)
          .alsoFrom("USER_QUERY_WAIT_SECONDS");
  public static final Setting<Integer> THREADS =
      Setting.integer("query_threads", "Threads for one query.", 2, 1, 256);
  public static final Setting<Long> MEMORY =
      Setting.bytes("query_memory", "Memory for one query, beyond which it spills to disk.", "1GB");
  public static final Setting<Long> SPILL =
      Setting.bytes("query_spill", "Disk that one query may spill to.", "8GB");

  public static final Setting<Long> SCAN_ROWS =
      Setting.rows(
          "query_scan_rows", "Rows that one semantic question may read on DuckDB.", 5_000_000_000L);

  public static final List<Setting<?>> ALL =
      Stream.concat(
              Stream.of(SLOTS, WAIT, THREADS, MEMORY, SPILL, SCAN_ROWS), Routing.SETTINGS.stream())
          .toList();

  private EngineSettings() {}
}
