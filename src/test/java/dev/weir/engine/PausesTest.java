package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class PausesTest {
  @Test
  @Timeout(10)
  void aChoreThatIgnoresItsInterruptionDoesNotHoldUpCalls() throws InterruptedException {
    Pauses pauses = new Pauses();
    CountDownLatch started = new CountDownLatch(1);
    CountDownLatch answered = new CountDownLatch(1);
    pauses.offer(
        () -> {
          started.countDown();
          Uninterruptibles.awaitUninterruptibly(answered);
        });
    started.await();
    try {
      pauses.makeWay().run();

      assertThat(pauses.isDone()).isFalse();
    } finally {
      answered.countDown();
      pauses.close();
    }
  }
}
