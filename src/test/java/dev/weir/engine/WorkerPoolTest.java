package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.config.TempFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerPoolTest {
  @Test
  void callsGetWorkersWhileAnotherIsBeingStopped(@TempDir Path folder) throws Exception {
    CountDownLatch isStopping = new CountDownLatch(1);
    CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
    Consumer<Worker> slowStop =
        worker -> {
          isStopping.countDown();
          boolean _ = mayEnd.join();
          worker.stop();
        };
    try (TempFolder temp = new TempFolder(folder);
        WorkerPool pool =
            new WorkerPool(List.of(), temp, -1, Workload.QUERY.budget(1L << 30, 1), slowStop);
        ExecutorService threads = Executors.newCachedThreadPool()) {
      try {
        Worker bloated = pool.take(Sandbox.EMPTY);
        threads.execute(() -> pool.giveBack(bloated));
        isStopping.await();

        assertThat(threads.submit(() -> pool.take(Sandbox.EMPTY)).get(1, TimeUnit.MINUTES))
            .isNotSameAs(bloated);
      } finally {
        mayEnd.complete(true);
      }
    }
  }
}
