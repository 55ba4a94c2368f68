package dev.weir.semantic;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Suppliers;
import dev.weir.access.share.Governance;
import dev.weir.engine.Pauses;
import dev.weir.lakehouse.TableName;
import dev.weir.lakehouse.scan.LastCommit;
import dev.weir.semantic.duckdb.Shortcuts;
import dev.weir.semantic.plan.ClockReading;
import dev.weir.semantic.plan.Context;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.sql.Ran;
import dev.weir.tool.Caller;
import dev.weir.tool.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/// Remembers answers, and gives one again only when working it out anew would give the same: the
/// same arguments, the same publication of the model, the same terms of a share, every table in the
/// same state and still readable by this caller, and the clock not moved for any formula that read
/// it.
final class AnswerCache<A> {
  private static final long MOST_BYTES = 32L << 20;

  /// An entry also keeps its tables' metadata, which is not weighed, so those that a commit has
  /// outdated are dropped.
  private static final Duration UNUSED_LIFE = Duration.ofHours(1);

  private static final int BYTES_BESIDE_ROWS = 8 << 10;

  /// A plan that has been run, and the answer that lacks only what differs from call to call.
  record Worked<A>(Plan plan, Ran ran, Set<String> notAdditive, A answer) {}

  /// Works an answer out.
  @FunctionalInterface
  interface Work<A> {
    Worked<A> run() throws IOException, InterruptedException;
  }

  /// @param reader where a plan holds one user's credentials for an outside catalog
  private record Key(
      String revision, Optional<Governance> terms, Optional<String> reader, String request) {}

  private record Entry<A>(
      Worked<A> worked,
      Map<TableName, Optional<String>> tables,
      ClockReading clock,
      List<LastCommit> commits) {
    int bytes() {
      return Math.toIntExact(BYTES_BESIDE_ROWS + 2 * worked.ran().result().rows().bytes());
    }
  }

  private final Shortcuts shortcuts;
  private final Pauses pauses;
  private final Supplier<Cache<Key, Entry<A>>> entries =
      Suppliers.memoize(
          () ->
              Caffeine.newBuilder()
                  .maximumWeight(MOST_BYTES)
                  .expireAfterAccess(UNUSED_LIFE)
                  .weigher((Key key, Entry<A> entry) -> entry.bytes() + key.request().length())
                  .build());

  AnswerCache(Shortcuts shortcuts, Pauses pauses) {
    this.pauses = pauses;
    this.shortcuts = shortcuts;
  }

  Worked<A> get(Caller caller, Models.Opened opened, Context context, Record request, Work<A> work)
      throws IOException, InterruptedException {
    if (!shortcuts.allow(Shortcuts.Kind.CACHE)) {
      return work.run();
    }
    Key key =
        new Key(
            opened.stored().version().revision(),
            opened.terms().flatMap(terms -> terms.share().governance()),
            Optional.of(caller.id()).filter(_ -> opened.database().isAttached()),
            Json.MAPPER.writeValueAsString(request));
    Entry<A> entry = entries.get().getIfPresent(key);
    if (entry != null
        && entry.clock().holdsAt(context.clock())
        && context.tables().areAt(entry.tables())) {
      shortcuts.count(Shortcuts.Kind.CACHE);
      pauses.postpone();
      return entry.worked();
    }
    Worked<A> worked = work.run();
    // The rest of a long answer is read later, when an outside catalog's credentials may have
    // ended.
    if (!opened.database().isAttached() || !worked.ran().result().hasMore()) {
      Entry<A> fresh =
          new Entry<>(
              worked,
              context.tables().versions(),
              context.clock(),
              worked.plan().sides().flatMap(side -> side.lastCommits().stream()).toList());
      entries
          .get()
          .asMap()
          .values()
          .removeIf(kept -> LastCommit.outdate(fresh.commits(), kept.commits()));
      entries.get().put(key, fresh);
    }
    return worked;
  }
}
