package dev.weir.scratch;

import dev.weir.config.TempFolder;
import dev.weir.store.Store;
import dev.weir.tool.Caller;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/// Where every caller's scratch tables are kept: in this process, and its temporary folder.
final class Spaces {
  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);

  private final Map<String, Space> byCaller = new ConcurrentHashMap<>();
  private final Quota quota;
  private final Store store;
  private final Optional<Shelf> shelf;
  private final TempFolder temp;
  private final InstantSource clock;
  private volatile Instant nextSweep = Instant.MIN;

  Spaces(Quota quota, Store store, Optional<Shelf> shelf, TempFolder temp, InstantSource clock) {
    this.quota = quota;
    this.store = store;
    this.shelf = shelf;
    this.temp = temp;
    this.clock = clock;
  }

  Space of(Caller caller) {
    if (clock.instant().isAfter(nextSweep)) {
      nextSweep = clock.instant().plus(SWEEP_INTERVAL);
      sweep();
    }
    return byCaller.computeIfAbsent(
        caller.id(),
        _ -> new Space(quota, new HandleNumbers(caller, store), shared(caller), temp, clock));
  }

  /// The owner's tables are this process's, and a guest has no tool to read one with.
  private Optional<SharedEntries> shared(Caller caller) {
    return shelf
        .filter(_ -> caller instanceof Caller.User || caller instanceof Caller.Outsider)
        .map(found -> new SharedEntries(found, caller, quota.expiry()));
  }

  /// Ends what has expired. If the heap is still too full, whoever holds the most gives way.
  private void sweep() {
    List<Holdings> all = byCaller.values().stream().map(Space::holdings).toList();
    all.forEach(Holdings::expire);
    while (all.stream().mapToLong(Holdings::memory).sum() > Quota.SHARED_MEMORY) {
      all.stream().max(Comparator.comparingLong(Holdings::memory)).ifPresent(Holdings::shed);
    }
  }
}
