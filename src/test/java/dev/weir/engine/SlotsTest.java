package dev.weir.engine;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.tool.CallThreads;
import dev.weir.tool.Caller;
import dev.weir.tool.Refusal;
import dev.weir.tool.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// A call is named by its caller's letter and a number, and holds its slot until it is finished.
@Timeout(60)
class SlotsTest {
  private static final Duration HOUR = Duration.ofHours(1);

  private record Running(CountDownLatch end, CompletableFuture<String> outcome) {
    String finish() {
      end.countDown();
      return outcome.join();
    }
  }

  private final CallThreads threads = new CallThreads();
  private final BlockingQueue<String> started = new LinkedBlockingQueue<>();
  private Slots slots;

  @AfterEach
  void stop() throws InterruptedException {
    threads.stop();
  }

  @Test
  void aFreeSlotGoesToWhoeverHoldsTheFewest() throws Exception {
    slots = new Slots(2, HOUR);
    Running first = hold("a1");
    Running _ = hold("a2");
    Running _ = queue("a3");
    Running other = queue("b1");

    assertThat(first.finish()).isEqualTo("done");
    assertThat(started.take()).isEqualTo("b1");
    assertThat(other.finish()).isEqualTo("done");
    assertThat(started.take()).isEqualTo("a3");
  }

  @Test
  void callersWithEqualSharesTakeTurns() throws Exception {
    slots = new Slots(1, HOUR);
    Running first = hold("z1");
    List.of("a1", "a2", "a3", "b1", "b2", "c1").forEach(name -> queue(name).end().countDown());

    assertThat(first.finish()).isEqualTo("done");

    for (String name : List.of("a1", "b1", "c1", "a2", "b2", "a3")) {
      assertThat(started.take()).isEqualTo(name);
    }
  }

  @Test
  void aCallerWithEverySlotLosesItsNewestAndCannotTakeItBack() throws Exception {
    slots = new Slots(2, Duration.ofMillis(300));
    Running oldest = hold("a1");
    Running newest = hold("a2");

    String _ = start("b1").finish();

    assertThat(newest.outcome().join()).startsWith("busy").contains("more than their share");
    await().atMost(HOUR).until(() -> slots.busy() == 1);
    assertThat(start("a3").finish()).startsWith("busy").contains("your share of the 2");
    assertThat(start("b2").finish()).isEqualTo("done");
    assertThat(oldest.finish()).isEqualTo("done");
  }

  @Test
  void nobodyLosesASlotToItselfOrItsOnlyOne() throws Exception {
    slots = new Slots(2, Duration.ofMillis(30));
    Running first = hold("a1");
    Running second = hold("a2");
    assertThat(start("a3").finish()).contains("all 2 stayed taken");
    assertThat(second.finish()).isEqualTo("done");

    Running other = hold("b1");
    assertThat(start("c1").finish()).contains("all 2 stayed taken");

    assertThat(List.of(first.finish(), other.finish())).containsOnly("done");
    assertThat(List.of(slots.busy(), slots.waiting())).containsOnly(0);
  }

  private Running hold(String name) throws InterruptedException {
    Running running = start(name);
    assertThat(started.take()).isEqualTo(name);
    return running;
  }

  private Running queue(String name) {
    int before = slots.waiting();
    Running running = start(name);
    await().pollInterval(Duration.ofMillis(5)).atMost(HOUR).until(() -> slots.waiting() > before);
    return running;
  }

  private Running start(String name) {
    CountDownLatch end = new CountDownLatch(1);
    TimeLimit.Work<String> work =
        () -> {
          try (Slots.Slot _ = slots.take(Workload.QUERY)) {
            started.add(name);
            end.await();
            return "done";
          }
        };
    return new Running(end, supplyAsync(() -> run(name, work), Thread::startVirtualThread));
  }

  private String run(String name, TimeLimit.Work<String> work) {
    try {
      return threads
          .prepare(new Caller.User(name.substring(0, 1), name), Map.of(), () -> false)
          .run(_ -> new TimeLimit(HOUR).run(name, work), _ -> {});
    } catch (Refusal refusal) {
      return refusal.code().label() + ": " + refusal.getMessage();
    }
  }
}
