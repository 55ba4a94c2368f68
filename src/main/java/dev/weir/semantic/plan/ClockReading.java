package dev.weir.semantic.plan;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// The time at which a question is asked. It notes for how long the plan that read it stays right.
public final class ClockReading {
  private final Instant now;
  private Instant holdsFrom = Instant.MIN;
  private Instant holdsUntil = Instant.MAX;

  public ClockReading(Instant now) {
    this.now = now.truncatedTo(ChronoUnit.MICROS);
  }

  /// Reading it this way notes nothing.
  Instant now() {
    return now;
  }

  Instant instant() {
    holdsFrom = now;
    holdsUntil = now;
    return now;
  }

  LocalDate date(ZoneId zone) {
    LocalDate today = LocalDate.ofInstant(now, zone);
    // A few zones have set their clocks back across midnight.
    Instant shift =
        Optional.ofNullable(zone.getRules().nextTransition(now))
            .map(ZoneOffsetTransition::getInstant)
            .orElse(Instant.MAX);
    holdsFrom = now;
    holdsUntil =
        Collections.min(
            List.of(holdsUntil, shift, today.plusDays(1).atStartOfDay(zone).toInstant()));
    return today;
  }

  /// Whether all that was read from this would be the same at the other's time.
  public boolean holdsAt(ClockReading other) {
    return !other.now.isBefore(holdsFrom)
        && (other.now.isBefore(holdsUntil) || other.now.equals(now));
  }
}
