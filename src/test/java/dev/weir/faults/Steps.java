package dev.weir.faults;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Counts the steps that a change takes on a disk. A run of writes to one file is one step.
final class Steps {
  private final Path disk;
  private @Nullable SystemCall previous;
  private int count;

  Steps(Path disk) {
    this.disk = disk;
  }

  void follow(SystemCall call) {
    if (call.isWorkIn(disk) && call.effect() != SystemCall.Effect.CREATE) {
      if (previous == null
          || previous.effect() != call.effect()
          || !previous.path().equals(call.path())) {
        count++;
      }
      previous = call;
    }
  }

  int count() {
    return count;
  }
}
