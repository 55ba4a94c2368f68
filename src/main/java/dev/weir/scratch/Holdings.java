package dev.weir.scratch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.table.Table;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// What this process holds of one caller's scratch tables, views and variables. When the quota is
/// full, the least recently used go first.
final class Holdings {
  private static final Logger LOG = LoggerFactory.getLogger(Holdings.class);

  /// An older handle is still known by its number to have expired, but not why.
  private static final int MOST_REMEMBERED_ENDS = 1000;

  private record Kept(Entry entry, long memory, Instant lastUse) {}

  private final Quota quota;
  private final InstantSource clock;

  /// The least recently used first.
  private final SequencedMap<Entry.Name, Kept> kept = new LinkedHashMap<>();

  /// What to say to SQL that names something which is gone.
  private final SequencedMap<Entry.Name, String> ends = new LinkedHashMap<>();

  private final Set<Long> serials = new HashSet<>();
  private long memory;
  private long disk;

  Holdings(Quota quota, InstantSource clock) {
    this.quota = quota;
    this.clock = clock;
  }

  /// False if the name is taken.
  synchronized boolean holdIfAbsent(Entry entry) {
    if (has(entry.name())) {
      release(entry);
      return false;
    }
    hold(entry);
    return true;
  }

  /// Where another call has just fetched the same version, that copy stands, as it may be in use.
  synchronized Entry holdCopy(Entry copy) {
    Kept found = kept.get(copy.name().folded());
    if (found == null || !found.entry().version().equals(copy.version())) {
      return hold(copy);
    }
    release(copy);
    return found.entry();
  }

  @SuppressWarnings("ReferenceEquality") // Comparing rows would cost more than a new handle.
  synchronized Optional<Entry> holding(Table table, Origin origin) {
    expire();
    return kept.sequencedValues().reversed().stream()
        .map(Kept::entry)
        .filter(
            entry ->
                entry.content() instanceof Content.Held(Table held)
                    && held == table
                    && entry.origin().equals(origin))
        .findFirst();
  }

  @CanIgnoreReturnValue
  synchronized Entry hold(Entry entry) {
    long bytes = entry.memory();
    quota.requireMemory(bytes);
    Entry.Name key = entry.name().folded();
    remove(key);
    ends.remove(key);
    evictWhile(other -> other.memory() > 0, () -> memory + bytes > quota.memory());
    evictWhile(other -> other.entry().disk() > 0, () -> disk + entry.disk() > quota.disk());
    evictWhile(_ -> true, () -> kept.size() >= quota.tables());
    kept.put(key, new Kept(entry, bytes, clock.instant()));
    serials.add(entry.serial());
    memory += bytes;
    disk += entry.disk();
    return entry;
  }

  synchronized Entry replace(Entry planned, Entry settled) {
    Kept current = kept.get(planned.name().folded());
    if (current != null && current.entry().serial() != planned.serial()) {
      release(settled);
      return current.entry();
    }
    return hold(settled);
  }

  synchronized boolean holds(long serial) {
    return serials.contains(serial);
  }

  synchronized boolean has(Entry.Name name) {
    expire();
    return kept.containsKey(name.folded());
  }

  synchronized void drop(Entry entry) {
    remove(entry.name().folded());
  }

  synchronized long memory() {
    return memory;
  }

  /// Frees memory for other callers.
  synchronized void shed() {
    long before = memory;
    evictWhile(other -> other.memory() > 0, () -> memory == before);
  }

  synchronized void expire() {
    Instant oldest = clock.instant().minus(quota.expiry());
    while (!kept.isEmpty() && kept.firstEntry().getValue().lastUse().isBefore(oldest)) {
      end(
          kept.firstEntry().getValue().entry(),
          "has expired, unused for " + quota.expiry().toSeconds() + " s");
    }
  }

  synchronized List<SharedEntries.Named> tables() {
    expire();
    return kept.values().stream()
        .map(Kept::entry)
        .filter(entry -> !entry.name().isVariable())
        .map(entry -> new SharedEntries.Named(entry.name(), entry.origin().grants()))
        .toList();
  }

  /// A copy of any other version is dropped. A plan or a hidden table need not be on the shelf.
  synchronized Optional<Entry> copyOf(Entry.Name key, Optional<String> version) {
    expire();
    Kept found = kept.get(key);
    if (found == null
        || !(version.equals(Optional.of(found.entry().version()))
            || found.entry().content() instanceof Content.Planned
            || SourceCalls.isHidden(key))) {
      remove(key);
      return version.isPresent() ? Optional.empty() : touch(key);
    }
    return touch(key);
  }

  synchronized Optional<Entry> touch(Entry.Name key) {
    expire();
    Kept found = kept.get(key);
    if (found != null) {
      kept.putLast(key, new Kept(found.entry(), found.memory(), clock.instant()));
      return Optional.of(found.entry());
    }
    String end = ends.get(key);
    if (end != null) {
      throw Refusal.of(ScratchCode.EXPIRED, "%s", end);
    }
    return Optional.empty();
  }

  synchronized void revoke(Entry entry) {
    if (holds(entry.serial())) {
      end(entry, "has ended with the access under which it was made");
    }
  }

  static void release(Entry entry) {
    try {
      if (entry.content() instanceof Content.Stored stored) {
        Files.deleteIfExists(stored.file());
      }
    } catch (IOException e) {
      LOG.warn("Could not remove a scratch table: {}", e.toString());
    }
  }

  private void evictWhile(Predicate<Kept> frees, BooleanSupplier isOver) {
    while (isOver.getAsBoolean()) {
      Optional<Kept> oldest = kept.values().stream().filter(frees).findFirst();
      if (oldest.isEmpty()) {
        return;
      }
      end(oldest.get().entry(), "has expired, to make room for newer tables");
    }
  }

  private void end(Entry entry, String how) {
    Entry.Name key = entry.name().folded();
    remove(key);
    ends.putLast(
        key,
        "'%s' %s. Repeat the %s call that made it."
            .formatted(entry.name().spelling(), how, entry.origin().tool()));
    if (ends.size() > MOST_REMEMBERED_ENDS) {
      ends.pollFirstEntry();
    }
  }

  private void remove(Entry.Name key) {
    Kept removed = kept.remove(key);
    if (removed != null) {
      serials.remove(removed.entry().serial());
      memory -= removed.memory();
      disk -= removed.entry().disk();
      release(removed.entry());
    }
  }
}
