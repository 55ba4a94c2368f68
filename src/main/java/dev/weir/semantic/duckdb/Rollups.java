package dev.weir.semantic.duckdb;

import static java.util.Objects.requireNonNull;

import dev.weir.config.TempFolder;
import dev.weir.engine.Sandbox;
import dev.weir.engine.Session;
import dev.weir.engine.Sql;
import dev.weir.lakehouse.scan.LastCommit;
import dev.weir.semantic.plan.Plan;
import dev.weir.semantic.summary.Summary;
import dev.weir.table.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/// The roll-ups that have been built: summaries in DuckDB files of the temporary folder, which any
/// worker can attach. Each is tied to the states of its tables, so none is ever stale, and goes
/// when one is built from later states.
final class Rollups {
  private static final int MOST = 128;
  private static final long MOST_BYTES = 256L << 20;
  private static final int MOST_ATTACHED = 16;

  record Rollup(long number, Summary summary, Path file, long rows, long bytes) {
    Sql name() {
      return Sql.of("rollup_" + number);
    }

    Sql relation() {
      return Sql.of("%s.groups", name());
    }
  }

  private final TempFolder temp;
  private final AtomicLong numbers = new AtomicLong();

  /// The least recently used first.
  private final SequencedMap<Long, Rollup> kept = new LinkedHashMap<>();

  Rollups(TempFolder temp) {
    this.temp = temp;
  }

  /// The sandbox, with the roll-ups of its tables.
  Sandbox within(Sandbox tables, String purpose) throws IOException {
    return new Sandbox(
        Stream.concat(tables.folders().stream(), Stream.of(folder(tables))).toList(),
        tables.files(),
        purpose);
  }

  /// The smallest that serves a [Canonical] side.
  Optional<Rollup> serving(Plan.Side side) {
    Optional<Rollup> found =
        of(side.home()).stream()
            .filter(rollup -> rollup.summary().serves(side, Set.of()))
            .findFirst();
    found.ifPresent(this::touch);
    return found;
  }

  /// Whether one of them holds all that the summary would.
  boolean has(Summary summary) {
    return of(summary.home()).stream()
        .map(Rollup::summary)
        .anyMatch(
            other ->
                other.conditions().equals(summary.conditions())
                    && other.keys().containsAll(summary.keys())
                    && other.parts().containsAll(summary.parts()));
  }

  /// Makes them readable in the session.
  static void attach(Session session, Collection<Rollup> wanted) throws InterruptedException {
    Map<Long, Sql> attached = session.installed();
    for (Rollup rollup : wanted) {
      if (!attached.containsKey(rollup.number())) {
        session.execute(
            Sql.of(
                "ATTACH %s AS %s (READ_ONLY)",
                Sql.literal(rollup.file().toString()), rollup.name()));
        attached.put(rollup.number(), Sql.of("DETACH %s", rollup.name()));
      }
    }
    Set<Long> spare = new TreeSet<>(attached.keySet());
    wanted.forEach(rollup -> spare.remove(rollup.number()));
    for (long oldest :
        spare.stream().limit(Math.max(0, attached.size() - MOST_ATTACHED)).toList()) {
      session.execute(requireNonNull(attached.remove(oldest)));
    }
  }

  /// Builds one, and keeps it unless it turns out to have more than `mostRows`.
  Optional<Rollup> build(Session session, Sandbox tables, Summary summary, long mostRows)
      throws IOException, InterruptedException {
    long number = numbers.incrementAndGet();
    Path file = Files.createDirectories(folder(tables)).resolve(number + ".duckdb");
    boolean isKept = false;
    try {
      session.execute(
          Sql.of(
              "ATTACH %s AS built (RECOVERY_MODE no_wal_writes, STORAGE_VERSION 'latest')",
              Sql.literal(file.toString())));
      session.execute(
          Sql.of(
              "CREATE TABLE built.groups AS %s LIMIT %s",
              Summarised.computing(summary), Sql.number(mostRows + 1)));
      long rows =
          ((Value.Int)
                  session.query(Sql.of("SELECT count(*) FROM built.groups"), 1).rows().cell(0, 0))
              .value();
      session.execute(Sql.of("CHECKPOINT built; DETACH built"));
      if (rows > mostRows) {
        return Optional.empty();
      }
      Rollup rollup = new Rollup(number, summary, file, rows, Files.size(file));
      add(rollup);
      isKept = true;
      return Optional.of(rollup);
    } finally {
      if (!isKept) {
        Files.deleteIfExists(file);
      }
    }
  }

  /// A query that was about to read one that goes is run on its tables instead.
  private synchronized void add(Rollup rollup) throws IOException {
    List<LastCommit> commits = rollup.summary().asSide().lastCommits();
    for (Rollup other : List.copyOf(kept.values())) {
      if (LastCommit.outdate(commits, other.summary().asSide().lastCommits())) {
        drop(other);
      }
    }
    kept.put(rollup.number(), rollup);
    while (kept.size() > MOST
        || kept.values().stream().mapToLong(Rollup::bytes).sum() > MOST_BYTES) {
      drop(kept.firstEntry().getValue());
    }
  }

  private void drop(Rollup rollup) throws IOException {
    kept.remove(rollup.number());
    Files.deleteIfExists(rollup.file());
  }

  private synchronized void touch(Rollup rollup) {
    if (kept.containsKey(rollup.number())) {
      kept.putLast(rollup.number(), rollup);
    }
  }

  private synchronized List<Rollup> of(Plan.Source home) {
    return kept.values().stream()
        .filter(rollup -> rollup.summary().home().equals(home))
        .sorted(Comparator.comparingLong(Rollup::rows))
        .toList();
  }

  private Path folder(Sandbox tables) throws IOException {
    return temp.path().resolve("rollups").resolve(tables.folders().getFirst().getFileName());
  }
}
