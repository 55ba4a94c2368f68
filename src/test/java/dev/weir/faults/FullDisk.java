package dev.weir.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testing.Agent;
import dev.weir.testing.TestWeir;
import dev.weir.tool.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.assertj.core.api.SoftAssertions;

/// What [FullDiskIT] runs where it has a small disk. Each request is tried with no room, and then
/// with more and more, until it succeeds.
final class FullDisk {
  private static final String CAUSE = "disk is full";
  private static final int BLOCK = 4096;

  private final Path disk;
  private final Path aside;
  private final boolean isThorough;
  private final SoftAssertions softly = new SoftAssertions();
  private int refusals;

  private FullDisk(Path disk, Path aside, boolean isThorough) {
    this.disk = disk;
    this.aside = aside;
    this.isThorough = isThorough;
  }

  public static void main(String[] arguments) throws Exception {
    FullDisk test =
        new FullDisk(
            Path.of(arguments[0]), Path.of(arguments[1]), Boolean.parseBoolean(arguments[2]));
    test.asTemporaryFolder();
    test.underTheWorkspace();
    test.softly.assertAll();
    System.out.println(test.refusals + " requests met a full disk.");
    System.exit(0);
  }

  private void underTheWorkspace() throws Exception {
    List<Kind> kinds =
        isThorough
            ? Kind.ALL
            : List.of(Kind.APPEND, Kind.SHARE, Kind.ENGINE_COMMIT, Kind.BACKUP, Kind.EXPORT);
    try (Site site = new Site(disk, aside)) {
      Changes changes = new Changes(site, new Random(1));
      for (Kind kind : kinds) {
        Change change = changes.next(kind);
        long room = 0;
        while (isRefused(site, change, kind + " with " + room + " bytes free", room)) {
          room = more(room);
        }
        site.acknowledge(change);
        assertThat(room).as("the room that %s needs", kind).isPositive();
        assertThat(site.observe()).as("after %s", kind).isEqualTo(site.acknowledged());
      }
    }
  }

  private boolean isRefused(Site site, Change change, String moment, long room) throws Exception {
    site.standBy(change.request());
    fill(room);
    Optional<String> refusal = site.attempt(change.request());
    // A server that has the workspace open goes on answering on a full disk.
    if (refusal.isEmpty() || change.request() instanceof Request.Command) {
      makeRoom();
    }
    if (refusal.isPresent()) {
      note(moment, refusal.get());
      assertThat(site.observe()).as(moment).isEqualTo(site.acknowledged());
      makeRoom();
    }
    return refusal.isPresent();
  }

  private void asTemporaryFolder() throws IOException {
    try (TestWeir weir =
        new TestWeir(
            Files.createDirectories(aside.resolve("scratch")),
            Map.of("temp_folder", disk.toString(), "query_memory", "64MB"))) {
      Agent agent = weir.owner();
      fill(0);
      note("the first query", agent.attempt("run_sql", "{sql: 'FROM range(9000)'}").toString());
      makeRoom();
      untilAnswered(
          agent,
          "run_sql",
          "{sql: 'CREATE TEMP TABLE kept AS SELECT hash(range) FROM range(9000)'}");
      untilAnswered(agent, "run_sql", "{sql: 'SELECT hash(range) FROM range(30000)', limit: 1}");
      for (String format : List.of("csv", "jsonl", "parquet")) {
        untilAnswered(agent, "export_table", "{name: 'kept', format: '" + format + "'}");
      }
      String spilling =
          "{sql: 'SELECT count(*) AS n FROM (SELECT DISTINCT hash(range) FROM range(9000000))'}";
      fill(1 << 20);
      note("a spill", agent.attempt("run_sql", spilling).toString());
      makeRoom();
      assertThat(
              agent
                  .ask("run_sql", "{sql: 'SELECT count(*) AS n FROM kept'}")
                  .at("/rows/0/n")
                  .asInt())
          .isEqualTo(9000);
      assertThat(aside.resolve("scratch/exports/kept.csv")).content().hasLineCount(9001);
      assertThat(aside.resolve("scratch/exports/kept.jsonl")).content().hasLineCount(9000);
      assertThat(aside.resolve("scratch/exports").toFile().list()).hasSize(3);
    }
  }

  private void untilAnswered(Agent agent, String tool, String arguments) throws IOException {
    for (long room = 0; ; room = more(room)) {
      fill(room);
      Outcome outcome = agent.attempt(tool, arguments);
      makeRoom();
      if (!(outcome instanceof Outcome.Refused refused)) {
        assertThat(room).as("the room that %s needs", arguments).isPositive();
        return;
      }
      note(arguments + " with " + room + " bytes free", refused.text());
    }
  }

  private void note(String moment, String refusal) {
    refusals++;
    softly.assertThat(refusal).as(moment).contains(CAUSE).doesNotContain("Exception");
  }

  private long more(long room) {
    return isThorough ? room + BLOCK * (1 + room / (4 * BLOCK)) : 3 * room + 6 * BLOCK;
  }

  private void fill(long room) throws IOException {
    long free = Files.getFileStore(disk).getUsableSpace();
    assertThat(free).as("the room that there is").isGreaterThan(room);
    Files.write(disk.resolve("filler"), new byte[Math.toIntExact(free - room)]);
  }

  private void makeRoom() throws IOException {
    Files.deleteIfExists(disk.resolve("filler"));
  }
}
