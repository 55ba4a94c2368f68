package dev.weir.lakehouse;

import dev.weir.config.TempFolder;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/// Puts a rival's commit between the moment that upkeep plans a table and the moment that it
/// commits.
final class Race {
  private Race() {}

  /// Upkeep asks for its temporary folder once it has planned, and waits here for that folder's
  /// lock.
  static <T> T run(Lake lake, Callable<?> rival, Callable<T> upkeep) throws Exception {
    FutureTask<T> result = new FutureTask<>(upkeep);
    synchronized (lake.weir.weir().temp()) {
      Thread thread = Thread.ofPlatform().start(result);
      org.awaitility.Awaitility.await()
          .pollInterval(Duration.ofMillis(5))
          .atMost(Duration.ofMinutes(2))
          .until(
              () ->
                  Stream.of(thread.getStackTrace())
                      .anyMatch(frame -> frame.getClassName().equals(TempFolder.class.getName())));
      rival.call();
    }
    return result.get();
  }
}
