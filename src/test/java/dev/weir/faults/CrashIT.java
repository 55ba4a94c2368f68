package dev.weir.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import dev.weir.testing.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// A change is stored whole or not at all, and for good once it is acknowledged.
///
/// `-Dweir.kills=N` kills changes of every kind in turn, and `-Dweir.seed=N` picks other moments.
@DisabledIfSystemProperty(
    named = "weir.control",
    matches = ".+",
    disabledReason = "It is of SQLite")
@EnabledOnOs(value = OS.LINUX, disabledReason = "It needs strace")
@Timeout(value = 1, unit = TimeUnit.HOURS)
class CrashIT {
  private static final List<Kind> QUICK =
      List.of(Kind.LOAD_DATABASE, Kind.SHARE, Kind.BUILD, Kind.BACKUP, Kind.DELETE_DATABASE);
  private static final int KILLS_PER_SITE = 40;

  /// What a killed change left.
  private enum Left {
    NONE,
    ALL,
    ALL_AS_ACKNOWLEDGED,
    /// Upkeep changes no row.
    THE_SAME_ROWS
  }

  private static Rehearsal rehearsal;

  private final Multiset<Left> tally = ConcurrentHashMultiset.create();

  @BeforeAll
  static void rehearse(@TempDir Path folder) throws Exception {
    WeirProcess.Finished trial =
        WeirProcess.finish(new ProcessBuilder("sh", "-c", "strace -qq --trace=none true"));
    assumeTrue(trial.status() == 0, "strace does not work here: " + trial.err());
    rehearsal = Rehearsal.in(folder.toRealPath());
  }

  @Test
  void everyChangeIsSyncedBeforeItIsCommittedOrAcknowledged() {
    assertThat(rehearsal.steps()).containsOnlyKeys(Kind.ALL).doesNotContainValue(0);
    assertThat(rehearsal.faults()).allSatisfy((_, faults) -> assertThat(faults).isEmpty());
  }

  @Test
  void aKillLeavesAllOfAChangeOrNoneAndItsLitterIsClearedLater(@TempDir Path folder)
      throws Exception {
    Integer asked = Integer.getInteger("weir.kills");
    List<Kind> kinds =
        asked == null
            ? QUICK
            : IntStream.range(0, asked).mapToObj(n -> Kind.ALL.get(n % Kind.ALL.size())).toList();
    Random seeds = new Random(Long.getLong("weir.seed", 1));

    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<Future<Path>> sites = new ArrayList<>();
      for (List<Kind> some : Lists.partition(kinds, KILLS_PER_SITE)) {
        Path place = folder.toRealPath().resolve("site" + sites.size());
        Random random = new Random(seeds.nextLong());
        sites.add(threads.submit(() -> killEach(some, place, random)));
      }
      for (Future<Path> site : sites) {
        assertThat(site.get().resolve("aside/temp")).isEmptyDirectory();
      }
    }

    System.out.println(tally);
  }

  /// The first sync of the log is of its header, and the second is the commit's.
  @Test
  void aLoadWhoseCommitCannotBeSyncedKeepsItsFiles(@TempDir Path folder) throws Exception {
    try (Site site = new Site(folder.toRealPath().resolve("disk"), folder.resolve("aside"))) {
      Change append = new Changes(site, new Random(1)).next(Kind.APPEND);
      List<String> failing =
          List.of(
              "--trace-path=" + site.workspace.resolve(".weir/control.db-wal"),
              "--inject=fsync:error=EIO:when=2+");
      List<String> load = WeirProcess.command(site.wordsOf((Request.Command) append.request()));
      site.letGo();

      WeirProcess.Finished run =
          WeirProcess.finish(
              new ProcessBuilder(SystemCall.tracing(folder.resolve("trace"), failing, load)));

      assertThat(run.err()).contains("did not say whether it took the load");
      assertThat(site.observe()).isIn(site.acknowledged(), append.appliedTo(site.acknowledged()));
    }
  }

  private Path killEach(List<Kind> kinds, Path place, Random random) throws Exception {
    try (Site site = new Site(place.resolve("disk"), place.resolve("aside"))) {
      Changes changes = new Changes(site, random);
      for (Kind kind : kinds) {
        boolean wasKilled = false;
        while (!wasKilled) {
          wasKilled =
              kill(site, kind, changes.next(kind), 1 + random.nextInt(rehearsal.steps().get(kind)));
        }
      }
      for (Kind kind : List.of(Kind.BUILD, Kind.EXPORT, Kind.RESTORE)) {
        if (kinds.contains(kind)) {
          site.make(changes.next(kind));
        }
      }
      site.make(Changes.upkeep());
      site.make(changes.next(Kind.BACKUP));
      assertThat(site.observe()).isEqualTo(site.acknowledged());
      assertNoLitter(site);
    }
    return place;
  }

  private boolean kill(Site site, Kind kind, Change change, int step) throws Exception {
    Map<String, String> before = site.acknowledged();
    Map<String, String> after = change.appliedTo(before);
    String moment = kind + ", killed at step " + step;

    site.letGo();
    Victim.Fate fate = Victim.kill(site, change.request(), step);

    Map<String, String> found = site.observe();
    boolean isNone = fate == Victim.Fate.INTERRUPTED && found.equals(before);
    if (isNone) {
      site.make(change);
      found = site.observe();
    }
    assertThat(found).as(moment).isEqualTo(after);
    site.acknowledge(change);
    if (fate == Victim.Fate.SPARED) {
      return false;
    }
    Left whole = fate == Victim.Fate.ACKNOWLEDGED ? Left.ALL_AS_ACKNOWLEDGED : Left.ALL;
    Left left = before.equals(after) ? Left.THE_SAME_ROWS : isNone ? Left.NONE : whole;
    tally.add(left);
    System.out.printf("%s of about %d: %s%n", moment, rehearsal.steps().get(kind), left);
    return true;
  }

  /// A backup holds just the files that some table needs.
  private static void assertNoLitter(Site site) throws IOException {
    try (ZipFile backup = new ZipFile(site.backup.toFile());
        Stream<Path> paths = Files.walk(site.disk)) {
      List<Path> all = paths.toList();
      assertThat(all)
          .filteredOn(path -> path.getFileName().toString().matches("(\\.?weir|next)-.*"))
          .isEmpty();
      assertThat(all)
          .filteredOn(path -> path.startsWith(site.workspace.resolve(".weir/warehouse")))
          .filteredOn(Files::isRegularFile)
          .isSubsetOf(backup.stream().map(ZipEntry::getName).map(site.workspace::resolve).toList());
    }
    assertThat(site.owner().ask("list_databases", "{}").findValuesAsString("status"))
        .containsOnly("ready");
  }
}
