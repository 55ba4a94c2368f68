package dev.weir.datasets.parameters;

import dev.weir.datasets.models.Models;
import dev.weir.tool.Call;
import dev.weir.tool.Refusal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Options from data. They are read when first needed, and again after a build or once they are
/// old. If reading them again fails, the last good ones serve on.
final class SourcedOptions {
  private static final Logger LOG = LoggerFactory.getLogger(SourcedOptions.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);

  private record Read(Options options, Object build, Instant expiry) {}

  private final DataSource source;
  private final Models models;
  private final Duration lifetime;
  private final InstantSource clock;
  private final Lock reading = new ReentrantLock();
  private volatile @Nullable Read last;

  SourcedOptions(DataSource source, Models models, Duration lifetime, InstantSource clock) {
    this.source = source;
    this.models = models;
    this.lifetime = lifetime;
    this.clock = clock;
  }

  Options get(Call call) throws IOException, InterruptedException {
    Read known = last;
    if (known != null && isCurrent(known)) {
      return known.options();
    }
    if (known == null || !known.build().equals(models.buildStamp())) {
      reading.lockInterruptibly();
    } else if (!reading.tryLock()) {
      // They are only old, and a slow database should hold up one caller rather than all.
      return known.options();
    }
    try {
      known = last;
      if (known == null || !isCurrent(known)) {
        known = read(call, known);
        last = known;
      }
      return known.options();
    } finally {
      reading.unlock();
    }
  }

  private boolean isCurrent(Read read) throws IOException {
    return clock.instant().isBefore(read.expiry()) && read.build().equals(models.buildStamp());
  }

  private Read read(Call call, @Nullable Read previous) throws IOException, InterruptedException {
    Object build = models.buildStamp();
    try {
      return new Read(
          source.read(models, call),
          build,
          lifetime.isZero() ? Instant.MAX : clock.instant().plus(lifetime));
    } catch (Refusal refusal) {
      if (previous == null || Thread.currentThread().isInterrupted()) {
        throw refusal;
      }
      LOG.warn("Keeping a parameter's earlier options. {}", refusal.getMessage());
      return new Read(previous.options(), build, clock.instant().plus(PAUSE_AFTER_FAILURE));
    }
  }
}
