package dev.weir.engine;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SequencedMap;
import java.util.Set;

/// The DuckDB instances that are open in one worker, as the server knows them.
final class Instances {
  private static final int MOST_OPEN = 6;

  /// An instance, with what has been set up in it.
  static final class Instance {
    private final int id;
    private final Set<Class<?>> extensions = new HashSet<>();
    private final Map<Long, Sql> installed = new HashMap<>();
    private boolean isSpoilt;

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
