package dev.weir.semantic.duckdb;

import dev.weir.config.Setting;
import dev.weir.config.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/// Which ways of doing less work are in use, and how often each was taken. None changes an answer.
public final class Shortcuts {
  public static final Setting<List<Kind>> DISABLED =
      Setting.list(
          "disabled_shortcuts",
          "To measure their effect, any of cache, rollups and early_aggregation.",
          "",
          Kind::labelled);

  /// A way of doing less work.
  public enum Kind {
    CACHE,
    ROLLUPS,
    EARLY_AGGREGATION;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    private static Kind labelled(String label) {
      return Stream.of(values())
          .filter(kind -> kind.label().equalsIgnoreCase(label))
          .findFirst()
          .orElseThrow(
              () -> new IllegalArgumentException("any of cache, rollups and early_aggregation"));
    }
  }

  private final List<Kind> disabled;
  private final Map<Kind, LongAdder> taken = new ConcurrentHashMap<>();

  public Shortcuts(Settings settings) {
    disabled = settings.get(DISABLED);
  }

  public boolean allow(Kind kind) {
    return !disabled.contains(kind);
  }

  public void count(Kind kind) {
    taken.computeIfAbsent(kind, _ -> new LongAdder()).increment();
  }

  /// How many answers it has served.
  public long taken(Kind kind) {
    return taken.getOrDefault(kind, new LongAdder()).sum();
  }
}
