package dev.weir.lakehouse.upkeep;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/// How long upkeep keeps things.
///
/// @param history the age at which a snapshot expires, unless its table or branch sets another
/// @param grace how long anything stays after it was last written or current. Work in progress is
///   safe for this long: a load, a query, a handle that is still a plan.
public record Policy(InstantSource clock, Duration history, Duration grace, boolean isDryRun) {
  Instant now() {
    return clock.instant();
  }

  boolean isPastGrace(Instant lastUse) {
    return !lastUse.isAfter(now().minus(grace));
  }
}
