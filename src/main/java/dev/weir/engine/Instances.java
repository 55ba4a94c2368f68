package dev.weir.engine;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The DuckDB instances that are open in one worker, as the server knows them.
final class Instances {
  private static final int MOST_OPEN = 6;

  /// An instance, with what has been set up in it.
  static final class Instance {
    private final int id;
    private final Set<Class<?>> extensions = new HashSet<>();
    private final Map<Long, Sql> installed = new HashMap<>();
    private final Map<String, Fixture> fixtures = new HashMap<>();
    private boolean isSpoilt;

    /// When a fixture that stays only while in use was last asked for, by [System#nanoTime].
    private long borrowedAt;

    private Instance(int id) {
      this.id = id;
    }

    int id() {
      return id;
    }

    Set<Class<?>> extensions() {
      return extensions;
    }

    Map<Long, Sql> installed() {
      return installed;
    }

    @Nullable Fixture fixture(String name) {
      return fixtures.get(name);
    }

    void remember(Fixture fixture) {
      fixtures.put(fixture.name(), fixture);
      if (fixture.tenure() == Fixture.Tenure.WHILE_IN_USE) {
        borrowedAt = System.nanoTime();
      }
    }

    void forget(Fixture fixture) {
      fixtures.remove(fixture.name());
    }

    List<Fixture> borrowed() {
      return fixtures.values().stream()
          .filter(fixture -> fixture.tenure() == Fixture.Tenure.WHILE_IN_USE)
          .toList();
    }

    boolean isSpoilt() {
      return isSpoilt;
    }

    void spoil() {
      isSpoilt = true;
    }
  }

  /// The least recently used first.
  private final SequencedMap<Sandbox, Instance> open = new LinkedHashMap<>();

  private int nextId;

  boolean has(Sandbox sandbox) {
    return open.containsKey(sandbox);
  }

  /// Makes the sandbox's instance the active one, giving it an id if it is new.
  Instance activate(Sandbox sandbox) {
    Instance instance = open.computeIfAbsent(sandbox, _ -> new Instance(nextId++));
    open.putLast(sandbox, instance);
    return instance;
  }

  /// The instances that hold what was borrowed, and have not used it for so long.
  List<Instance> borrowing(Duration unusedFor) {
    return open.values().stream()
        .filter(
            each ->
                System.nanoTime() - each.borrowedAt >= unusedFor.toNanos()
                    && !each.borrowed().isEmpty())
        .toList();
  }

  void remove(Instance instance) {
    open.values().remove(instance);
  }

  void spoilActive() {
    if (!open.isEmpty()) {
      open.lastEntry().getValue().spoil();
    }
  }

  /// Forgets one instance that must be closed before `next` is used, and returns its id.
  OptionalInt evict(Sandbox next, long resident, long mostResident) {
    boolean isCrowded = resident > mostResident || (open.size() >= MOST_OPEN && !has(next));
    for (Map.Entry<Sandbox, Instance> entry : open.entrySet()) {
      Instance instance = entry.getValue();
      if (instance.isSpoilt || (isCrowded && !entry.getKey().equals(next))) {
        open.remove(entry.getKey());
        return OptionalInt.of(instance.id);
      }
    }
    return OptionalInt.empty();
  }
}
