package dev.weir.scratch;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.weir.config.TempFolder;
import dev.weir.table.Table;
import dev.weir.tool.Refusal;
import dev.weir.tool.Spelling;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One caller's scratch tables, views and variables. When the quota is full, the least recently
/// used go first. Among replicas this is a copy of what is on the [Shelf].
final class Space {
  private static final Logger LOG = LoggerFactory.getLogger(Space.class);
  private static final int MOST_REMEMBERED_ENDS = 10_000;

  private record Kept(Entry entry, long memory, Instant lastUse) {}

  private final Quota quota;
  private final HandleNumbers numbers;
  private final Optional<SharedEntries> shared;
  private final TempFolder temp;
  private final InstantSource clock;

  /// The least recently used first.
  private final SequencedMap<Entry.Name, Kept> kept = new LinkedHashMap<>();

  /// What to say to SQL that names something which is gone.
  private final SequencedMap<Entry.Name, String> ends = new LinkedHashMap<>();

  private final Set<Long> serials = new HashSet<>();
  private final AtomicLong fileNumbers = new AtomicLong();
  private @Nullable Path folder;
  private long memory;
  private long disk;

  Space(
      Quota quota,
      HandleNumbers numbers,
      Optional<SharedEntries> shared,
      TempFolder temp,
      InstantSource clock) {
    this.quota = quota;
    this.numbers = numbers;
    this.shared = shared;
    this.temp = temp;
    this.clock = clock;
  }

  boolean isShared() {
    return shared.isPresent();
  }

  Quota quota() {
    return quota;
  }

  /// All that this caller's SQL can open.
  synchronized Path folder() throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory(temp.path(), "scratch-");
    }
    return folder;
  }

  Path newFile(String extension) throws IOException {
    return folder().resolve(fileNumbers.incrementAndGet() + "." + extension);
  }

  Entry addHandle(Content content, Origin origin) {
    return put(Entry.of(Entry.Name.table(numbers.take()), content, origin));
  }

  /// The handle that stands for this very table, which counts as used.
  Optional<String> handleOf(Table table, Origin origin) {
    return holding(table, origin)
        .flatMap(entry -> current(entry.name()))
        .map(entry -> entry.name().spelling());
  }

  @SuppressWarnings("ReferenceEquality") // Comparing rows would cost more than a new handle.
  private synchronized Optional<Entry> holding(Table table, Origin origin) {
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

  /// Keeps an entry, in place of any of the same name.
  @CanIgnoreReturnValue
  Entry put(Entry entry) {
    quota.requireMemory(entry.memory());
    share(entry, Statement.IfTaken.REPLACE);
    return hold(entry);
  }

  /// False if another call has taken the name meanwhile.
  boolean putIfAbsent(Entry entry) {
    quota.requireMemory(entry.memory());
    return holdIf(entry, share(entry, Statement.IfTaken.REFUSE));
  }

  private synchronized boolean holdIf(Entry entry, boolean isFreeElsewhere) {
    boolean isFree = isFreeElsewhere && (isShared() || !has(entry.name()));
    if (isFree) {
      hold(entry);
    } else {
      release(entry);
    }
    return isFree;
  }

  /// False if another replica has the name. A plan is shared once it has its rows.
  @CanIgnoreReturnValue
  private boolean share(Entry entry, Statement.IfTaken ifTaken) {
    try {
      return shared.isEmpty()
          || SourceCalls.isHidden(entry.name())
          || entry.content() instanceof Content.Planned
          || shared.get().put(entry, ifTaken, newFile("rows"));
    } catch (IOException e) {
      release(entry);
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      release(entry);
      throw e;
    }
  }

  @CanIgnoreReturnValue
  private synchronized Entry hold(Entry entry) {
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

  /// Gives a planned entry its rows, unless another call has just done so. Returns the entry that
  /// stands.
  Entry settle(Entry planned, Content rows) {
    Entry settled = Entry.of(planned.name(), rows, planned.origin());
    share(settled, Statement.IfTaken.REPLACE);
    return replace(planned, settled);
  }

  private synchronized Entry replace(Entry planned, Entry settled) {
    Kept current = kept.get(planned.name().folded());
    if (current != null && current.entry().serial() != planned.serial()) {
      release(settled);
      return current.entry();
    }
    return hold(settled);
  }

  /// The entry, which counts as used. Empty if there never was one, and a refusal if it has ended.
  Optional<Entry> find(Entry.Name name) {
    Optional<Entry> found = current(name);
    if (found.isPresent() && !found.get().origin().isStillGranted()) {
      shared.ifPresent(entries -> entries.remove(found.get()));
      revoke(found.get());
      return find(name);
    }
    return found;
  }

  Entry table(String name) {
    return find(Entry.Name.table(name)).orElseThrow(() -> unknown(name));
  }

  /// The tables and views, by name.
  List<SharedEntries.Named> tables() {
    Map<Grant, Boolean> holds = new HashMap<>();
    return shared.map(SharedEntries::tables).orElseGet(this::ownTables).stream()
        .filter(
            table ->
                table.grants().stream()
                    .allMatch(grant -> holds.computeIfAbsent(grant, Grant::holds)))
        .sorted(Comparator.comparing(table -> table.name().spelling()))
        .toList();
  }

  synchronized boolean holds(long serial) {
    return serials.contains(serial);
  }

  boolean has(Entry.Name name) {
    return shared.isPresent() ? shared.get().use(name).isPresent() : hasOwn(name);
  }

  private synchronized boolean hasOwn(Entry.Name name) {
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

  private synchronized List<SharedEntries.Named> ownTables() {
    expire();
    return kept.values().stream()
        .map(Kept::entry)
        .filter(entry -> !entry.name().isVariable() && !SourceCalls.isHidden(entry.name()))
        .map(entry -> new SharedEntries.Named(entry.name(), entry.origin().grants()))
        .toList();
  }

  /// What has the name now, in any replica. It counts as used.
  private Optional<Entry> current(Entry.Name name) {
    if (shared.isEmpty() || SourceCalls.isHidden(name)) {
      return touch(name.folded());
    }
    Optional<Shelf.Item> item = shared.get().use(name);
    Optional<Entry> own = ownCopy(name.folded(), item.map(Shelf.Item::version));
    if (own.isPresent() || item.isEmpty()) {
      return own;
    }
    try {
      return shared
          .get()
          .fetch(item.get(), newFile("duckdb"))
          .map(this::hold)
          .or(() -> current(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// A copy of any other version is dropped.
  private synchronized Optional<Entry> ownCopy(Entry.Name key, Optional<String> version) {
    expire();
    Kept found = kept.get(key);
    if (found == null
        || !(version.equals(Optional.of(found.entry().version()))
            || found.entry().content() instanceof Content.Planned)) {
      remove(key);
      return version.isPresent() ? Optional.empty() : touch(key);
    }
    return touch(key);
  }

  private synchronized Optional<Entry> touch(Entry.Name key) {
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

  private synchronized void revoke(Entry entry) {
    if (holds(entry.serial())) {
      end(entry, "has ended with the access under which it was made");
    }
  }

  private Refusal unknown(String name) {
    if (numbers.wasTaken(name)) {
      return Refusal.of(ScratchCode.EXPIRED, "'%s' has expired.", name)
          .next("Repeat the call that made it, and use the new table_handle.");
    }
    List<String> names = tables().stream().map(table -> table.name().spelling()).toList();
    return Refusal.of(ScratchCode.UNKNOWN_TABLE, "You have no scratch table '%s'.", name)
        .suggesting(Spelling.closest(name, names))
        .next(
            "SQL reads only the table_handle of an earlier answer, or a temporary table or view of"
                + " yours: list_tables, with no arguments, shows them.");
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

  private static void release(Entry entry) {
    try {
      if (entry.content() instanceof Content.Stored stored) {
        Files.deleteIfExists(stored.file());
      }
    } catch (IOException e) {
      LOG.warn("Could not remove a scratch table: {}", e.toString());
    }
  }
}
