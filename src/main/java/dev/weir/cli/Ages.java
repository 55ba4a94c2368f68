package dev.weir.cli;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/// Spans of time as people type them: `30m`, `12h` or `7d`.
final class Ages {
  private static final Pattern AGE = Pattern.compile("\\d{1,6}[mhd]");

  private Ages() {}

  static Optional<Duration> parse(String text) {
    return Optional.of(text)
        .filter(AGE.asMatchPredicate())
        .map(age -> Duration.parse((age.endsWith("d") ? "P" : "PT") + age));
  }
}
