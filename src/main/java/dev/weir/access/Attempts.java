package dev.weir.access;

import dev.weir.tool.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/// Slows the guessing of passwords: a name may be tried ten times at once, and then once a minute.
/// Names that no user has are treated alike, so a refusal does not tell which exist.
///
/// Each attempt adds a minute to the name's debt, which time pays off. Only names in debt are held.
final class Attempts {
  private static final int BURST = 10;
  private static final Duration COST = Duration.ofMinutes(1);

  private final Map<String, Instant> paidOffAt = new HashMap<>();
  private final InstantSource clock;

  Attempts(InstantSource clock) {
    this.clock = clock;
  }

  /// Counts an attempt before it is judged, so that guesses sent together count too.
  synchronized void count(String name) {
    Instant now = clock.instant();
    paidOffAt.values().removeIf(time -> !time.isAfter(now));
    Instant paidOff = paidOffAt.getOrDefault(name, now).plus(COST);
    if (paidOff.isAfter(now.plus(COST.multipliedBy(BURST)))) {
      throw Refusal.of(
              AccountCode.TOO_MANY_ATTEMPTS, "Too many wrong passwords were given for this name.")
          .next("Try again in a minute. API keys still work.");
    }
    paidOffAt.put(name, paidOff);
  }

  /// Takes back one attempt, which was right. The others stand, or a user who often logs in would
  /// clear the way for someone guessing.
  synchronized void forgive(String name) {
    paidOffAt.computeIfPresent(name, (_, paidOff) -> paidOff.minus(COST));
  }
}
