package dev.weir.access.audit;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Running totals of the calls since this process started.
public final class CallCounts {
  /// The upper bounds by which durations are counted.
  public static final List<Duration> BOUNDS =
      Stream.of(1, 5, 25, 100, 500, 2_500, 10_000, 60_000).map(Duration::ofMillis).toList();

  public record Key(String door, String action, String outcome) {}

  /// All the calls of one kind.
  ///
  /// @param within for each of [#BOUNDS], how many calls took no longer
  public record Total(Key key, long calls, long rows, long micros, List<Long> within) {}

  private final Map<Key, Total> totals = new ConcurrentHashMap<>();

  void add(AuditRecord record) {
    Key key = new Key(record.door(), record.action(), record.outcome());
    List<Long> within =
        BOUNDS.stream().map(bound -> record.micros() * 1000 <= bound.toNanos() ? 1L : 0L).toList();
    totals.merge(
        key, new Total(key, 1, record.rows().orElse(0), record.micros(), within), CallCounts::sum);
  }

  public List<Total> totals() {
    return totals.values().stream()
        .sorted(Comparator.comparing(total -> total.key().toString()))
        .toList();
  }

  private static Total sum(Total a, Total b) {
    return new Total(
        a.key(),
        a.calls() + b.calls(),
        a.rows() + b.rows(),
        a.micros() + b.micros(),
        IntStream.range(0, BOUNDS.size())
            .mapToObj(index -> a.within().get(index) + b.within().get(index))
            .toList());
  }
}
