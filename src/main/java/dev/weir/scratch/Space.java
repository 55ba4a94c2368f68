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
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// One caller's scratch tables, views and variables: this process's [Holdings], which among
/// replicas are copies of what is on the [Shelf].
final class Space {

  private final Quota quota;
  private final HandleNumbers numbers;
  private final Optional<SharedEntries> shared;
  private final TempFolder temp;
  private final Holdings holdings;
  private final AtomicLong fileNumbers = new AtomicLong();
  private @Nullable Path folder;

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
    this.holdings = new Holdings(quota, clock);
  }

  boolean isShared() {
    return shared.isPresent();
  }

  Holdings holdings() {
    return holdings;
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
    return holdings
        .holding(table, origin)
        .flatMap(entry -> current(entry.name()))
        .map(entry -> entry.name().spelling());
  }

  /// Keeps an entry, in place of any of the same name.
  @CanIgnoreReturnValue
  Entry put(Entry entry) {
    quota.requireMemory(entry.memory());
    share(entry, Statement.IfTaken.REPLACE);
    return holdings.hold(entry);
  }

  /// False if another call has taken the name meanwhile.
  boolean putIfAbsent(Entry entry) {
    quota.requireMemory(entry.memory());
    if (shared.isEmpty()) {
      return holdings.holdIfAbsent(entry);
    }
    if (!share(entry, Statement.IfTaken.REFUSE)) {
      Holdings.release(entry);
      return false;
    }
    holdings.hold(entry);
    return true;
  }

  /// False if another replica has the name. A plan is shared once it has its rows.
  @CanIgnoreReturnValue
  private boolean share(Entry entry, Statement.IfTaken ifTaken) {
    try {
      return shared.isEmpty()
          || entry.content() instanceof Content.Planned
          || shared.get().put(entry, ifTaken, newFile("rows"));
    } catch (IOException e) {
      Holdings.release(entry);
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      Holdings.release(entry);
      throw e;
    }
  }

  /// Gives a planned entry its rows, unless another call has just done so. Returns the entry that
  /// stands.
  Entry settle(Entry planned, Content rows) {
    Entry settled = Entry.of(planned.name(), rows, planned.origin());
    share(settled, Statement.IfTaken.REPLACE);
    return holdings.replace(planned, settled);
  }

  /// The entry, which counts as used. Empty if there never was one, and a refusal if it has ended.
  Optional<Entry> find(Entry.Name name) {
    Optional<Entry> found = current(name);
    if (found.isPresent() && !found.get().origin().isStillGranted()) {
      shared.ifPresent(entries -> entries.remove(found.get()));
      holdings.revoke(found.get());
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
    return shared.map(SharedEntries::tables).orElseGet(holdings::tables).stream()
        .filter(table -> !SourceCalls.isHidden(table.name()))
        .filter(
            table ->
                table.grants().stream()
                    .allMatch(grant -> holds.computeIfAbsent(grant, Grant::holds)))
        .sorted(Comparator.comparing(table -> table.name().spelling()))
        .toList();
  }

  boolean has(Entry.Name name) {
    return shared.isPresent() ? shared.get().use(name).isPresent() : holdings.has(name);
  }

  /// What has the name now, in any replica. It counts as used.
  private Optional<Entry> current(Entry.Name name) {
    if (shared.isEmpty()) {
      return holdings.touch(name.folded());
    }
    Optional<Shelf.Item> item = shared.get().use(name);
    Optional<Entry> own = holdings.copyOf(name.folded(), item.map(Shelf.Item::version));
    if (own.isPresent() || item.isEmpty()) {
      return own;
    }
    try {
      return shared
          .get()
          .fetch(item.get(), newFile("duckdb"))
          .map(holdings::holdCopy)
          .or(() -> current(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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
}
