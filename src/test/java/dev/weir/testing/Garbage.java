package dev.weir.testing;

import static org.awaitility.Awaitility.await;

import java.lang.ref.WeakReference;
import java.time.Duration;

/// Shows that nothing keeps an object alive.
public final class Garbage {
  private Garbage() {}

  public static void awaitCollection(WeakReference<?> reference) {
    await()
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              System.gc();
              return reference.refersTo(null);
            });
  }
}
