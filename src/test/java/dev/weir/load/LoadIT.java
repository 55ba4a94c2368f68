package dev.weir.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Stopwatch;
import com.google.common.collect.TreeMultiset;
import dev.weir.load.Server.Footprint;
import dev.weir.mcp.Era;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/// A real server under load. `-Dload.minutes=10` gives the long form, and `-Dload.seed` another
/// run.
@EnabledOnOs(OS.LINUX)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LoadIT {
  private static final int MINUTES = Integer.getInteger("load.minutes", 0);
  private static final int MINUTES_A_ROUND = 5;
  private static final int FEWEST_CALLS = 300;
  private static final int SCRATCH_TABLES = 64;

  @TempDir private static Path folder;
  @AutoClose private static Organisation organisation;
  @AutoClose private static Server server;

  @BeforeAll
  static void start() throws Exception {
    Path workspace = folder.resolve("workspace");
    organisation = new Organisation(workspace);
    server =
        new Server(
            workspace,
            folder,
            organisation.monitorsKey(),
            Map.of("scratch_tables", "" + SCRATCH_TABLES));
  }

  @Test
  @Order(1)
  void aCrowdGetsRightAnswersAndLeavesNothingBehind() throws Exception {
    Crowd crowd = new Crowd(organisation, server, Long.getLong("load.seed", 1));

    Footprint warm = run(crowd, Duration.ZERO);
    Footprint last;
    int minutesLeft = MINUTES;
    do {
      last = run(crowd, Duration.ofMinutes(Math.min(minutesLeft, MINUTES_A_ROUND)));
      minutesLeft -= MINUTES_A_ROUND;
    } while (minutesLeft > 0);

    System.out.print(server.log());
    assertThat(server.log()).doesNotContain("ERROR");
    assertThat(crowd.counts().count("worker_lost"))
        .isLessThanOrEqualTo(crowd.counts().count(Crowd.KILLED));
    hasNotGrown(warm, last);
  }

  /// For so long, and until enough calls have been made and everything has happened.
  private static Footprint run(Crowd crowd, Duration length) throws Exception {
    List<String> mustHappen =
        Stream.concat(
                Stream.of(Errands.Kind.values()).map(Enum::name),
                Stream.of(Crowd.KILLED, Crowd.APPENDED, Crowd.CANCELLED, Crowd.HUNG_UP))
            .toList();
    Instant end = Instant.now().plus(length);
    int calls = crowd.counts().count("calls") + FEWEST_CALLS;
    crowd.runUntil(
        () ->
            Instant.now().isAfter(end)
                && crowd.counts().count("calls") >= calls
                && crowd.counts().containsAll(mustHappen));
    assertThat(crowd.faults()).as(server.log()).isEmpty();
    pushOutScratchTables();
    Footprint footprint = server.footprint();
    System.out.println(footprint + " " + TreeMultiset.create(crowd.counts()));
    return footprint;
  }

  /// With small answers from the cache, so that any file that stays is a leak.
  private static void pushOutScratchTables() throws Exception {
    server.awaitRest();
    for (Organisation.User user : organisation.users()) {
      try (Line line = server.connect(user, Era.STATELESS)) {
        for (int table = 0; table < SCRATCH_TABLES; table++) {
          JsonNode _ =
              line.ask(
                  "query_semantic_model",
                  Errands.in(user.ledger(), "model: 'trade', metrics: ['revenue']"));
        }
      }
    }
  }

  /// The margins allow for caches that fill, pools that idle, and how many workers happen to be up.
  private static void hasNotGrown(Footprint first, Footprint later) {
    assertThat(later.heapMegabytes()).isLessThan(first.heapMegabytes() + 32);
    assertThat(later.megabytesOutsideTheHeap()).isLessThan(first.megabytesOutsideTheHeap() + 128);
    assertThat(later.threads()).as("with idle ones").isLessThan(6L * Crowd.AGENTS);
    assertThat(later.threadsAtWork()).isLessThan(10);
    assertThat(later.descriptors()).isLessThan(first.descriptors() + 64);
    assertThat(later.workers()).as("for two slots, parsing and a spare").isLessThanOrEqualTo(4);
    assertThat(later.exports()).isLessThanOrEqualTo(16L * organisation.users().size());
    assertThat(later.rollups()).isLessThanOrEqualTo(130);
    assertThat(later.otherTemporaryFiles()).isLessThan(48);
  }

  /// The time is reported, as a busy machine would make any bound on it flaky.
  @Test
  @Order(2)
  void aCancelStopsEachKindOfWork() throws Exception {
    Organisation.User user = organisation.users().getFirst();
    organisation.publish(user.ledger(), Endless.MODEL);
    try (Line line = server.connect(user, Era.STATELESS)) {
      JsonNode _ = line.ask("run_sql", "{sql: %s}", Endless.VIEW);
      for (Endless work : Endless.all(folder.resolve("workspace"), user.ledger())) {
        List<Long> millis = new ArrayList<>();
        for (int attempt = 0; attempt < (MINUTES == 0 ? 1 : 3); attempt++) {
          millis.add(timeToStop(line, work).toMillis());
        }
        System.out.println("Cancelled " + work.kind() + " in " + millis + " ms");
      }
    }
  }

  /// The greedy caller fills the slots, its threads and its queue.
  @Test
  @Order(3)
  void aGreedyCallerStarvesNobody() throws Exception {
    List<Organisation.User> users = organisation.users();
    try (Line greedy = server.connect(users.get(0), Era.STATELESS);
        Line modest = server.connect(users.get(1), Era.STATELESS)) {
      List<Line.Pending> flood =
          Stream.generate(() -> Endless.SQL.sendOn(greedy)).limit(200).toList();
      Server.awaitThat(() -> server.metric("weir_query_slots_waiting") >= 62);

      Errands errands = new Errands(organisation, users.get(1), modest, modest::ask, new Random(1));
      for (Errands.Kind kind : Errands.Kind.values()) {
        Stopwatch watch = Stopwatch.createStarted();
        errands.run(kind);
        System.out.println("Beside a greedy caller, " + kind + " took " + watch);
      }

      flood.forEach(Line.Pending::hangUp);
      server.awaitRest();
    }
  }

  /// From the notification until the call's thread has ended, which is when it is counted.
  private static Duration timeToStop(Line line, Endless work) throws Exception {
    String cancelled = "weir_call_duration_seconds_count.*\"cancelled\".*";
    JsonNode _ = line.ask("run_sql", "{sql: 'SELECT 1'}");
    long before = server.metric(cancelled);
    Line.Pending call = work.sendOn(line);
    Server.awaitThat(() -> call.answer().isDone() || server.metric("weir_query_slots_busy") > 0);
    Duration underWay = server.processorTime().plusMillis(MINUTES == 0 ? 300 : 1500);
    Server.awaitThat(
        () -> call.answer().isDone() || server.processorTime().compareTo(underWay) > 0);

    Stopwatch watch = Stopwatch.createStarted();
    line.cancel(call);
    assertThatThrownBy(call.answer()::get, work.kind()).cause().hasMessageStartingWith("cancelled");
    Server.awaitThat(() -> server.metric(cancelled) > before);
    return watch.elapsed();
  }
}
