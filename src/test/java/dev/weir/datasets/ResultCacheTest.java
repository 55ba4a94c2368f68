package dev.weir.datasets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.datasets.project.Environment;
import dev.weir.engine.EngineCode;
import dev.weir.table.Column;
import dev.weir.table.Rows;
import dev.weir.table.Table;
import dev.weir.table.Value;
import dev.weir.tool.CommonCode;
import dev.weir.tool.Refusal;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResultCacheTest {
  private static final Table TABLE =
      new Rows(List.of(new Column("n", "BIGINT")), List.of(List.of(Value.of(1))));

  private final AtomicInteger runs = new AtomicInteger();
  private final CountDownLatch finish = new CountDownLatch(1);

  private static ResultCache cache(int size, long bytes) {
    return new ResultCache(
        new Environment.CacheLimits(size, Duration.ofHours(1)), bytes, InstantSource.system());
  }

  private int runsFor(ResultCache cache, String keys) throws Exception {
    for (String key : keys.split("", 0)) {
      ResultCache.Entry _ = cache.get(key, this::counted);
    }
    return runs.getAndSet(0);
  }

  private Table counted() {
    runs.incrementAndGet();
    return TABLE;
  }

  @Test
  void theLeastRecentlyUsedGoesFirst() throws Exception {
    assertThat(runsFor(cache(2, Long.MAX_VALUE), "abacab")).isEqualTo(4);
    assertThat(runsFor(cache(9, 2 * TABLE.bytes()), "abacab")).isEqualTo(4);
    assertThat(runsFor(cache(9, 1), "aaba")).isEqualTo(3);
    assertThat(runsFor(cache(0, Long.MAX_VALUE), "aa")).isEqualTo(2);
  }

  @Test
  void identicalCallsInFlightRunOnce() throws Exception {
    ResultCache cache = cache(0, 0);
    List<Asker> askers = Stream.generate(() -> waiting(cache)).limit(8).toList();

    finish.countDown();

    for (Asker asker : askers) {
      assertThat(asker.answer().get()).isSameAs(TABLE);
    }
    assertThat(runs).hasValue(1);
  }

  @Test
  void whenTheFirstCallerCancelsAnotherTakesOver() throws Exception {
    ResultCache cache = cache(1, Long.MAX_VALUE);
    Asker first = waiting(cache);
    Asker second = waiting(cache);

    first.thread().interrupt();
    assertThatThrownBy(first.answer()::get).hasCauseInstanceOf(InterruptedException.class);
    finish.countDown();

    assertThat(second.answer().get()).isSameAs(TABLE);
    assertThat(runs).hasValue(2);
  }

  @Test
  void aLostWorkerCostsOnlyTheFirstCaller() throws Exception {
    ResultCache cache = cache(1, Long.MAX_VALUE);
    Asker first =
        waiting(
            cache,
            () -> {
              finish.await();
              throw Refusal.of(EngineCode.WORKER_LOST, "Lost.");
            });
    Asker second = waiting(cache);

    finish.countDown();

    assertThatThrownBy(first.answer()::get).hasRootCauseMessage("Lost.");
    assertThat(second.answer().get()).isSameAs(TABLE);
  }

  @Test
  void aFailureIsNotRemembered() throws Exception {
    ResultCache cache = cache(1, Long.MAX_VALUE);

    assertThatThrownBy(
            () ->
                cache.get(
                    "a",
                    () -> {
                      throw Refusal.of(CommonCode.TIMEOUT, "Too slow.");
                    }))
        .hasMessage("Too slow.");

    assertThat(runsFor(cache, "aa")).isEqualTo(1);
  }

  private record Asker(Thread thread, Future<Table> answer) {}

  /// A caller that has got as far as waiting, in the work or for it.
  private Asker waiting(ResultCache cache) {
    return waiting(
        cache,
        () -> {
          Table table = counted();
          finish.await();
          return table;
        });
  }

  private static Asker waiting(ResultCache cache, ResultCache.Work work) {
    FutureTask<Table> answer = new FutureTask<>(() -> cache.get("key", work).table());
    Thread thread = Thread.ofPlatform().daemon().start(answer);
    await()
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofMinutes(1))
        .until(() -> thread.getState() == Thread.State.WAITING);
    return new Asker(thread, answer);
  }
}
